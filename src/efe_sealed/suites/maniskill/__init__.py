"""References for ManiSkill."""
