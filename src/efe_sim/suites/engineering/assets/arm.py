"""The Panda's kinematics, and joint targets that take its servos along a path."""

import numpy as np

from efe_client.robot import Array

DT, BASE = 0.02, (0, 0, 0.75)
ACCELERATIONS = np.array([15, 7.5, 10, 12.5, 15, 20, 20])
# Modified Denavit-Hartenberg a and d, and alpha in quarter turns.
LINKS = (0, 0.333, 0), (0, 0, -1), (0, 0.316, 1), (0.0825, 0, 1), (-0.0825, 0.384, -1), (0, 0, 1), (0.088, 0.107, 1)


def forward(joints: Array, tool: float = 0.0) -> tuple[Array, Array, Array]:
    """A point this far beyond the flange, the direction in which the flange points, and their Jacobian."""
    turn, at, axes, places = np.eye(3), np.array(BASE, float), [], []
    for (a, d, alpha), cos, sin in zip(LINKS, np.cos(joints), np.sin(joints), strict=True):
        level = 1 - abs(alpha)
        at = at + turn @ (a, -alpha * d, level * d)
        turn = turn @ [[cos, -sin, 0], [level * sin, level * cos, -alpha], [alpha * sin, alpha * cos, level]]
        axes.append(turn[:, 2])
        places.append(at)
    tip = at + tool * turn[:, 2]
    return tip, turn[:, 2], np.hstack([np.cross(axes, tip - places), axes]).T


def solve(points: Array, joints: Array, tool: float = 0.0) -> Array:
    """Joints for each of some close points, from a pose near the first, with the flange pointing down."""
    rows = []
    for point in [points[0]] * 3 + list(points):
        tip, (x, y, _), jacobian = forward(joints, tool)
        rows.append(joints := joints + np.linalg.pinv(jacobian) @ np.array([*point - tip, -y, x, 0]))
    return np.array(rows[3:])


def targets(path: Array) -> Array:
    """For each step of a path of joints. A servo leaves itself room to brake, so its target must lead."""
    speed = np.diff(path, axis=0) / DT
    return path[1:] + np.sign(speed) * np.maximum(speed**2 / (2 * ACCELERATIONS) - np.abs(speed) * DT / 2, 0)
