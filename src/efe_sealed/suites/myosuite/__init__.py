"""References for MyoSuite."""
