"""A coloured point cloud from the fixed cameras, and a hand that points down."""

import math

import numpy as np

from efe_client import connect
from efe_client.robot import Array

TABLE = 0.75

robot = connect()


def cloud(*cameras: str) -> tuple[Array, Array, Array, Array]:
    """The places over the table that pixels show; and their red, green and blue."""
    points, colours = [], []
    for picture in robot.observe(cameras, depth=True).cameras.values():
        v, u = np.indices(picture.rgb.shape[:2]).reshape(2, -1)
        points.append(picture.point(u, v))
        colours.append(picture.rgb[v, u].astype(int))
    places = np.vstack(points)
    kept = ((places > (0.25, -0.6, TABLE - 0.01)) & (places < (0.85, 0.6, TABLE + 0.15))).all(axis=1)
    red, green, blue = np.vstack(colours)[kept].T
    return places[kept], red, green, blue


def middle(points: Array) -> Array:
    return np.percentile(points[:, :2], [1, 99], axis=0).mean(axis=0)


def move(place: Array, height: float, heading: float, gripper: float, seconds: float = 1.5) -> None:
    """The fingers close across `heading`."""
    robot.act([*place, TABLE + height, 0, math.cos(heading / 2), math.sin(heading / 2), 0, gripper], duration=seconds)
    robot.wait(0.3 + seconds * (robot.spec["setting"] == "realtime"))
