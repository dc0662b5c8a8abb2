"""For `one-dowel`: find the dowel and a leg by colour, look at each from above, and press the one into the other."""

import numpy as np
from seeing import hole_near, look_at, move, robot, seen, summit  # type: ignore[import-not-found]

LENGTH, DEPTH, BITE = 0.05, 0.03, 0.004
UP = np.array([0.0, 0.0, 1.0])

places, colours = seen("top", "front")
red, green, blue = colours.T
orange = (red > 1.3 * green) & (green > 1.6 * blue)
painted = ~orange & (np.ptp(colours, axis=1) > 45)
hole = hole_near(summit(places[painted], 0.021))
grasp = summit(look_at(summit(places[orange], 0.007)), 0.007) - BITE * UP

move(grasp + 0.05 * UP, 0.5)
move(grasp, 0.5)
move(grasp, 0)
above = hole + (LENGTH - BITE + 0.01) * UP
move(np.append(grasp[:2], above[2]), 0)
move(above, 0, seconds=2)
move(home := above - (0.01 + DEPTH + 0.0005) * UP, 0, seconds=3)
move(home, 0.5)
move(above, 0.5)
print(robot.finish())
