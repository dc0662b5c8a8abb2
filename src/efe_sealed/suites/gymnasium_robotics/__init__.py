"""References for Gymnasium-Robotics."""
