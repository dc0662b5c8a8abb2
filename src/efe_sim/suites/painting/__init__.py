"""An arm with a pen or a brush copies `/app/target.png` on to paper, which the cameras show as it is marked. Success is
hidden, and the strokes that made the target are secret in every setting.

Ink is a proxy. The tip rides on a spring, and a mark's width follows the spring's travel. A dip loads enough for a
fixed area, mixes with whatever colour is left on the tip, and is washed out by water. Marks are kept at 2 pixels a
millimetre, and do not run.

The copy is judged after its best shift of up to 2 mm. So is the way in which it was made: the number of strokes, their
length and their width are bounded, so that colouring in, scribbling and retracing fail.
"""
