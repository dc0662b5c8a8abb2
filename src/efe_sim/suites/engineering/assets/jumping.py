"""Crouch, push the body along a straight line with a force through its centre of mass, and reach for the floor."""

from collections.abc import Sequence

import numpy as np
from legs import LINK, joints, stance

from efe_client.robot import Array, Robot

MASS = 16.2  # With the crate.
EFFORTS = -1.53, 11.6  # The square of the take-off speed is a line in the length of the jump.
STIFFNESS, DAMPING = np.tile([60, 60, 80], 4), np.tile([1.65, 1.75, 2.15], 4)
CROUCH, STROKE = np.array([-0.02, 0.16]), np.array([0.1, 0.15])  # The body over its feet: ahead and up.


def pose(ahead: float, up: float) -> Array:
    return joints("go2", stance("go2", up) - (ahead, 0, 0))


def pushing(body: Array, force: Array) -> Array:
    """The joints' torques for a force on the body, shared between front and rear so that it does not pitch."""
    front = 0.5 + (body[0] - (body[1] + 0.01) * force[0] / force[1]) / (2 * 0.1934)
    _, thigh, calf = pose(*body)[:3]
    knee = LINK * (force[0] * np.cos(thigh + calf) - force[1] * np.sin(thigh + calf))
    leg = np.array([0, knee + LINK * (force[0] * np.cos(thigh) - force[1] * np.sin(thigh)), knee])
    return np.outer([front, front, 1 - front, 1 - front], leg / 2).ravel()


def run(robot: Robot, efforts: Sequence[float] = EFFORTS) -> None:
    effort, length = efforts[0] + efforts[1] * robot.status().proprio["mark"][0], np.linalg.norm(STROKE)
    seconds, weight = 2 * length / np.sqrt(effort), np.array([0, 9.81 * MASS])
    force, landing = weight + MASS * 2 * STROKE / seconds**2, pose(-0.05, 0.27)
    robot.act(np.linspace(pose(0.015, 0.297), pose(*CROUCH) + pushing(CROUCH, weight) / STIFFNESS, 25))
    robot.wait(0.3)
    for step in range(int(seconds / 0.02) + 1):
        now, then = (CROUCH + STROKE * (0.02 * each / seconds) ** 2 for each in (step, step + 1))
        torques = pushing(then, force) + DAMPING * (pose(*then) - pose(*now)) / 0.02
        share = min(seconds / 0.02 - step, 1)  # The push ends in the middle of a step.
        robot.act([pose(*then) + share * torques / STIFFNESS])
    robot.act(np.linspace(pose(*CROUCH + STROKE), landing, 8))
    robot.wait(0.4)
    robot.act(np.linspace(landing, pose(0.015, 0.28), 15))
    robot.wait(3)
