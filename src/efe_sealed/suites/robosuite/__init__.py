"""References for robosuite."""
