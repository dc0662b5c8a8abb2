"""For `wide`: trace the copper wire through the depth pictures, and roll the wrist to keep the loop across it."""

import math

import numpy as np
from seeing import BENCH, UP, middle, move, robot, seen  # type: ignore[import-not-found]

from efe_client.robot import Array

BLOCKS = BENCH + 0.16
LYING = BLOCKS + 0.007  # The height of the loop's middle while the wand lies on a block.
REACH = np.array([0.13, 0, 0])  # From the fingers to the loop.


def traced(wire: Array, start: Array) -> Array:
    """The middle of the wire, in steps of 5 mm."""
    line = [start, start + 0.005 * UP]
    while len(line) < 10 or line[-1][2] > BLOCKS + 0.012:
        ahead = line[-1] + 0.005 * (step := line[-1] - line[-2]) / np.linalg.norm(step)
        line.append(wire[np.linalg.norm(wire - ahead, axis=1) < 0.007].mean(axis=0))
    return np.array(line)


def hand(loop: Array, roll: float) -> Array:
    """It points along +x, and has rolled about that."""
    c, s = math.cos(roll / 2), math.sin(roll / 2)
    return np.append(loop - REACH, np.array([-s, c, -s, c]) / math.sqrt(2))


cloud = seen("front", "left", "right", "side")
wire = cloud.ruddy[cloud.ruddy[:, 2] > BLOCKS + 0.002]
feet = wire[wire[:, 2] < BLOCKS + 0.025]
side = np.median(cloud.blue[np.abs(cloud.blue[:, 2] - LYING) < 0.01, 1])
start = np.append(middle(feet[np.abs(feet[:, 1] - side) < 0.02])[:2], LYING)
line = traced(wire, start + 0.008 * UP)
steps = np.gradient(line, axis=0)
rolls = np.unwrap(np.arctan2(-steps[:, 1], steps[:, 2]))
rolls = np.convolve(np.pad(rolls, 2, "edge"), np.ones(5) / 5, "valid")

move(hand(np.array([start[0] - 0.07, 0, LYING + 0.1]), 0), 0.5, 5)
move(hand(start - (0.07, 0, 0), 0), 0.5, 3)
move(hand(start, 0), 0.5, 1.5)
move(hand(start, 0), 0)
move(hand(line[2], 0), 0)
move([hand(point, roll) for point, roll in zip(line[3:-2], rolls[3:-2], strict=True)], 0, len(line) * 0.2)
over = math.copysign(math.pi, rolls[-1])
move(hand(line[-3], over), 0)
move(end := hand(np.append(line[-1, :2], LYING + 0.001), over), 0)
move(end, 0.5)
print(robot.finish())
