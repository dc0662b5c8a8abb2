"""Contact-rich puzzles of metal, wood, rope and cloth, in which the way has to be reasoned out."""
