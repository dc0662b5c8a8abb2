"""Contact-rich puzzles of metal, wood, rope and cloth, in which the way has to be reasoned out. The seed draws the
geometry, so each instance has its own solution. Pieces are held by friction alone. Dropping one off the table scores 0,
as does forcing one into another.

The sensor solutions cover `free-ring.short` and `steer-loop.wide`, and no other level.
"""
