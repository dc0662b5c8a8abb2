"""References and sensor solutions for the puzzles suite."""
