"""The targets, which no agent may hold as strokes, and the rule that compares the paper with them."""
