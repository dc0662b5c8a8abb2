"""For `board`: measure the book from above, feel for the top leaf's edge with the index finger, and roll it over."""

import math
from pathlib import Path

import numpy as np
from seeing import TABLE, about, at, move, rectangle, robot, seen  # type: ignore[import-not-found]

from efe_client.robot import Status

POINTING = 0.1, 1.5, 1.5, 1.5, 0, 0
RADIUS, DIP, FOLLOWS = 0.007, 0.45, 0.55

side = -1 if "one page forward" in Path("/app/instruction.md").read_text() else 1
places, _ = seen("top")
places = places[places[:, 2] < TABLE + 0.06]
book, (_, span) = rectangle(places[places[:, 2] > TABLE + 0.008])
across, heights = ((places - book[:3, 3]) @ book[:3, 1:3]).T
top, other = (np.median(heights[sign * across > 0.02]) for sign in (side, -side))
hinge = (top + other) / 2

move(start := at(0.22, 0, TABLE + 0.2) @ about("x", math.pi), POINTING, 0.5)
tip = np.linalg.inv(start) @ (*robot.wait(0.3).proprio["fingertips"][3:6], 1)


def touch(angle: float, gap: float, seconds: float, up: float = 0.0) -> Status:
    """The fingertip at the leaf's edge, with the leaf at an angle. The finger turns with it, but by less."""
    corner = about("x", side * angle) @ (0, side * (span / 2 + gap), top - hinge, 0)
    out = about("x", side * FOLLOWS * angle) @ (0, side * RADIUS, 0, 0)
    turn = about("z", -side * math.pi / 2) @ about("y", DIP + FOLLOWS * angle) @ about("x", math.pi)
    return move(book @ at(0, 0, hinge + up) @ at(*(corner + out)[:3]) @ turn @ at(*-tip[:3]), POINTING, seconds)


touch(0, 0.03, 2, up=0.1)
touch(0, gap := 0.006, 1)
robot.wait(0.3)
while gap > -0.006 and math.hypot(*robot.wait(0.2).proprio["joint_effort"][:2]) < 0.3:
    touch(0, gap := gap - 0.0002, 0.04)
for angle in np.linspace(0, 1.85, 30):
    touch(angle, gap - 0.0006, 0.15)
touch(1.85, gap, 0.5, up=0.05)
print(robot.wait(3))
