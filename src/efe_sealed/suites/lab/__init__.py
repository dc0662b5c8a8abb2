"""References for the lab suite."""
