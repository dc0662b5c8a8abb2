"""Pipetting and moving beads, with the tool pointing straight down."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from efe_client.robot import Array, Robot

UP = np.array([0.0, 0.0, 1.0])
_TIP, _STROKE, _PARKED = 0.2, 0.02, 0.001


def move(robot: Robot, to: ArrayLike, last: float, seconds: float = 0.5) -> None:
    """`last` is for the gripper or the plunger."""
    robot.act([[*np.asarray(to), 0, 1, 0, 0, last]], "tool_pose", seconds)
    robot.wait(0.15)


def transfer(robot: Robot, jobs: Iterable[tuple[Array, Array, float]], depth: float) -> None:
    """Each job is from one well's floor to another's, and a share of the plunger's stroke."""
    above = (_TIP + depth + 0.008) * UP
    for source, target, share in jobs:
        drawn = _PARKED + share * _STROKE
        for well, height, before, after in (source, 0.0012, _PARKED, drawn), (target, depth - 0.002, drawn, 0):
            inside = well + (_TIP + height) * UP
            move(robot, well + above, before)
            robot.wait(0.2)
            move(robot, inside, before)
            move(robot, inside, after)
            move(robot, well + above, after)


def to_pan(robot: Robot, bead: Array, pan: Array, number: int) -> None:
    """Carry a bead, by its centre, to the pan's place of this number. `pan` is the middle of its floor."""
    place = pan + np.array([0.042 * (number // 3 - 1), 0.042 * (number % 3 - 1), 0.016])
    for to, before, after in (bead + 0.003 * UP, 0.45, 0), (place, 0, 0.4):
        over = np.array([*to[:2], pan[2] + 0.07])
        move(robot, over, before, 1)
        move(robot, to, before)
        move(robot, to, after)
        move(robot, over, after)
