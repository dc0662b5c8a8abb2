"""Plan the joints' path, add what their springs must give to accelerate the arm, and send it."""

from collections.abc import Callable

import numpy as np
from arm import DT, solve, targets

from efe_client.robot import Array, Robot

STYLUS = 0.15
GIVE = np.array([0.002, 0.003, 0.002, 0.0015, 0, 0, 0])  # Each joint's inertia over its stiffness.


def planned(path: Array, joints: Array) -> Array:
    times = np.maximum(np.arange(351)[:, None] * DT - 1, 0)
    return solve(path[:3] + path[3:6] * (1 - np.cos(path[6:] * times)) / 2, joints, STYLUS)


def give(plan: Array) -> Array:
    return GIVE * np.gradient(np.gradient(plan, DT, axis=0), DT, axis=0)


def run(robot: Robot, offsets: Callable[[Array], Array] = give) -> None:
    readings = robot.status().proprio
    plan = planned(readings["path"], readings["joint_pos"])
    robot.act(targets(plan + offsets(plan)), mode="joint_position")
