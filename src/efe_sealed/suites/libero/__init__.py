"""References for LIBERO."""
