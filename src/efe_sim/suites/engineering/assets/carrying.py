"""Move in two halves, half a swing apart, so that the second cancels the swing that the first begins."""

from collections.abc import Sequence

import numpy as np
from arm import DT, forward, solve, targets

from efe_client.robot import Robot

RATE = 9.6  # At which the weight swings, in rad/s.


def run(robot: Robot, rates: Sequence[float] = (RATE,), seconds: float = 1.0) -> None:
    readings = robot.status().proprio
    start, times, delays = forward(readings["joint_pos"])[0], np.arange(201) * DT, [0.0]
    for rate in rates:
        delays += [delay + np.pi / rate for delay in delays]
    shares = np.clip((times[:, None] - delays) / seconds, 0, 1)
    done = (shares - np.sin(2 * np.pi * shares) / (2 * np.pi)).mean(axis=1)
    points = start + np.outer(done, np.append(readings["mark"] - start[:2], 0))
    robot.act(targets(solve(points, readings["joint_pos"])), mode="joint_position")
