"""References for the dexterity suite."""
