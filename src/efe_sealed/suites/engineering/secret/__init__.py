"""The hidden plants: for each family, the figures in which its real robot differs, by level."""
