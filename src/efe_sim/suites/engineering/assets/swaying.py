"""Turn the body over fixed feet, leading each joint by its lag and correcting from the IMU."""

from collections.abc import Callable

import numpy as np
from legs import joints, stance

from efe_client.robot import Array, Robot

HEIGHT, TRIMMING = 0.297, 0.01
# Measured on the simulator: what to add to the angles, for each angle, each rate and each acceleration.
GIVE = np.vstack(
    [
        [[-0.024, 0, 0.016], [0, -0.05, 0], [0.044, 0, -0.1]],
        [[0.022, 0, 0], [0, 0.022, 0], [-0.009, 0, 0.072]],
        [[0.002, 0, 0.002], [0, 0.002, 0], [0, 0, 0.004]],
    ]
)
LAGS = np.tile([0.05, 0.07, 0.06], 4)  # Each joint's damping over its stiffness, and half a step.


def rotation(angles: Array) -> Array:
    (a, b, c), (p, q, r) = np.cos(angles), np.sin(angles)
    return (
        np.array([[c, -r, 0], [r, c, 0], [0, 0, 1]])
        @ [[b, 0, q], [0, 1, 0], [-q, 0, b]]
        @ [[1, 0, 0], [0, a, -p], [0, p, a]]
    )


def attitude(quaternion: Array) -> Array:
    """Roll, pitch and yaw."""
    w, x, y, z = quaternion.T
    roll, yaw = np.arctan2(w * x + y * z, 0.5 - x * x - y * y), np.arctan2(w * z + x * y, 0.5 - y * y - z * z)
    return np.array([roll, np.arcsin(2 * (w * y - z * x)), yaw]).T


def wanted(sway: Array, time: float) -> Array:
    """The three angles, their rates and their accelerations, eased in over the first second."""
    eased = (1 - np.cos(np.pi * min(time, 1))) / 2
    return eased * np.array([sway[:3] * sway[3:] ** n * np.sin(sway[3:] * time + n * np.pi / 2) for n in range(3)])


def lead(aim: Array) -> Array:
    """What has to be added to the wanted angles, because the legs give."""
    return aim.ravel() @ GIVE


def run(robot: Robot, offset: Callable[[Array], Array] = lead) -> None:
    status, name, trim = robot.status(), robot.spec["robot"]["name"], np.zeros(3)
    feet = stance(name, HEIGHT) - (0.015, 0, 0)
    before = joints(name, feet)
    while not status.done:
        aim = wanted(status.proprio["sway"], status.time)
        trim += TRIMMING * (aim[0] - attitude(status.proprio["imu"][:4]))
        angles = joints(name, feet @ rotation(aim[0] + offset(aim) * min(status.time / 0.5, 1) + trim))
        status, before = robot.act(angles + LAGS * (angles - before) / 0.02), angles
