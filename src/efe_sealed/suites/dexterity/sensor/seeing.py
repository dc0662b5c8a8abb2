"""What both sensor solutions do: find things in depth pictures, and move the palm. Poses are 4x4."""

import math

import numpy as np
from numpy.typing import ArrayLike

from efe_client import connect
from efe_client.robot import Array, Status

TABLE = 0.75
robot = connect()


def seen(*cameras: str) -> tuple[Array, Array]:
    """The places and colours of what is on the table, ahead of where the hand starts."""
    points, colours = [], []
    for picture in robot.observe(list(cameras), depth=True, size=(1280, 960)).cameras.values():
        v, u = np.indices(picture.rgb.shape[:2]).reshape(2, -1)
        points.append(picture.point(u, v))
        colours.append(picture.rgb[v, u].astype(int))
    places = np.vstack(points)
    x, y, z = places.T
    near = (z > TABLE + 0.002) & (z < TABLE + np.where(x > 0.45, 0.2, 0.06)) & (abs(x - 0.5) < 0.3) & (abs(y) < 0.4)
    return places[near], np.vstack(colours)[near]


def at(x: float, y: float, z: float) -> Array:
    pose = np.eye(4)
    pose[:3, 3] = x, y, z
    return pose


def about(axis: str, angle: float) -> Array:
    pose, a, b = np.eye(4), *{"x": (1, 2), "y": (2, 0), "z": (0, 1)}[axis]
    pose[[a, a, b, b], [a, b, a, b]] = math.cos(angle), -math.sin(angle), math.sin(angle), math.cos(angle)
    return pose


def rectangle(points: Array) -> tuple[Array, Array]:
    """The pose on the table and the sides of the smallest rectangle round points. It is turned by at most 45°."""
    some = points[:: len(points) // 4000 + 1]
    turns = [about("z", angle) for angle in np.radians(np.arange(-45, 45, 0.25))]
    turn = min(turns, key=lambda turn: np.ptp(some @ turn[:3, :2], axis=0).prod())
    flat = points @ turn[:3, :2]
    x, y = (flat.min(axis=0) + flat.max(axis=0)) / 2
    return turn @ at(x, y, TABLE), np.ptp(flat, axis=0)


def move(palm: Array, fingers: ArrayLike, seconds: float) -> Status:
    """The stage is mounted on the table, and turns by yaw, pitch and roll."""
    yaw, roll = math.atan2(palm[1, 0], palm[0, 0]), math.atan2(palm[2, 1], palm[2, 2]) % math.tau
    row = np.concatenate([palm[:3, 3] - (0, 0, TABLE), (yaw, -math.asin(palm[2, 0]), roll), np.asarray(fingers)])
    status = robot.act([row], mode="joint_position", duration=seconds)
    if status.done:
        raise SystemExit(0)
    return status
