"""References for MuJoCo Playground."""
