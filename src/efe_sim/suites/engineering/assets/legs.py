"""The kinematics of a quadruped's legs, in the order FR, FL, RR, RL."""

import numpy as np

from efe_client.robot import Array

LINK = 0.213
HIPS = {"go1": (0.1881, 0.04675, 0.08), "go2": (0.1934, 0.0465, 0.0955)}  # x, y, and on to the thigh.
SIGNS = np.array([(1, -1), (1, 1), (-1, -1), (-1, 1)])


def stance(name: str, height: float) -> Array:
    """The feet in the body's frame, each this far below its thigh's joint."""
    x, y, out = HIPS[name]
    return np.column_stack([SIGNS * (x, y + out), np.full(4, -height)])


def joints(name: str, feet: Array) -> Array:
    """The twelve angles that put the feet at four points of the body's frame."""
    x, y, z = (feet - np.column_stack([SIGNS * HIPS[name][:2], np.zeros(4)])).T
    out = SIGNS[:, 1] * HIPS[name][2]
    down = np.sqrt(y * y + z * z - out * out)
    bend = np.arccos(np.minimum(np.hypot(x, down) / (2 * LINK), 1))
    return np.column_stack([np.arctan2(y, -z) - np.arctan2(out, down), np.arctan2(-x, down) + bend, -2 * bend]).ravel()
