"""References for KinDER."""
