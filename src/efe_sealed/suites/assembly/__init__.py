"""References for the assembly suite."""
