"""The goals, which only the pictures state."""
