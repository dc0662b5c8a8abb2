"""ManiSkill 3, on SAPIEN with CPU physics."""
