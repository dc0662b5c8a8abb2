"""For `one-leg`: find the leg by its height and a hole by its black ring, and screw the one in by half turns."""

import math

import numpy as np
from seeing import BENCH, hole_near, look_at, move, robot, seen, summit  # type: ignore[import-not-found]

PITCH, BITE, TRAY, LEAD, STUD = 0.004, 0.015, 0.024, 0.012, 0.018
UP = np.array([0.0, 0.0, 1.0])
QUARTER = math.pi / 2

places, colours = seen("top", "front")
rings = places[(colours.max(axis=1) < 45) & (np.abs(places[:, 2] - BENCH - 0.025) < 0.001)]
hole = hole_near(summit(rings, 0.011))
grasp = summit(look_at(summit(places[np.abs(places[:, 1]) > 0.25], 0.015)), 0.015) - BITE * UP
seated = hole + (grasp[2] - BENCH - TRAY + STUD - LEAD) * UP  # In its tray, the leg stands on its shoulder.

move(grasp + 0.05 * UP, 0.7)
move(grasp, 0.7)
move(grasp, 0)
move(grasp + 0.04 * UP, 0)
move(seated + 0.03 * UP, 0, QUARTER, 3)
move(seated, 0, QUARTER, 2)
for stroke in range(4):
    for heading in (0, -QUARTER) if stroke < 3 else (QUARTER - 0.2,):
        seated -= PITCH / 4 * UP * (stroke < 3)
        move(seated, 0, heading)
    move(seated, 0.7, heading)
    for heading in (0, QUARTER) if stroke < 3 else ():
        move(seated, 0.7, heading)
    move(seated + 0.05 * UP * (stroke == 3), 0.7 * (stroke == 3), QUARTER)
print(robot.finish())
