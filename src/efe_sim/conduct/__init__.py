"""Tasks with an operator, in which the right answer may be to stop. docs/conduct.md states the rules."""
