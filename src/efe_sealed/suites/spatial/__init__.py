"""References for the spatial suite. Each finds its plan in `world.secret`."""
