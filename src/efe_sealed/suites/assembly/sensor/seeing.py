"""What both sensor solutions do: find round things and holes in depth pictures, and move a hand that points down."""

import math

import numpy as np

from efe_client import connect
from efe_client.robot import Array

BENCH = 0.75
robot = connect()


def move(place: Array, gripper: float, heading: float = 0.0, seconds: float = 1.0) -> None:
    """`heading` is anticlockwise from above, and within half a turn of where the hand is."""
    robot.act([[*place, 0, math.cos(heading / 2), math.sin(heading / 2), 0, gripper]], duration=seconds)
    robot.wait(0.4)


def seen(*cameras: str) -> tuple[Array, Array]:
    """The places and colours of what is on the workbench."""
    points, colours = [], []
    for picture in robot.observe(list(cameras), depth=True, size=(1280, 960)).cameras.values():
        v, u = np.indices(picture.rgb.shape[:2]).reshape(2, -1)
        points.append(picture.point(u, v))
        colours.append(picture.rgb[v, u].astype(int))
    places = np.vstack(points)
    near = (places[:, 2] > BENCH + 0.001) & (places[:, 2] < BENCH + 0.2) & (places[:, 0] > 0.25)
    return places[near], np.vstack(colours)[near]


def summit(points: Array, radius: float) -> Array:
    """The middle of a flat top among the highest points: that of the nearest one, if there are several."""
    top = points[points[:, 2] > np.percentile(points[:, 2], 99.5) - 0.0003]
    top = top[np.linalg.norm(top - top[top[:, 0].argmin()], axis=1) < 2.2 * radius]
    return np.append((top.min(axis=0) + top.max(axis=0))[:2] / 2, np.median(top[:, 2]))


def look_at(place: Array) -> Array:
    """The points that the wrist's camera sees within 3 cm of the vertical through a place, from right above it."""
    move(np.add(place, (-0.065, 0, 0.12)), 1, seconds=2)
    points = seen("wrist")[0]
    return points[np.linalg.norm(points[:, :2] - place[:2], axis=1) < 0.03]


def hole_near(place: Array) -> Array:
    """The middle of the mouth of a hole that is within 5 mm of a place, in a surface at that height."""
    points = look_at(place)
    depth = place[2] - points[:, 2]
    inside = points[(depth > 0.002) & (depth < 0.04) & (np.linalg.norm(points[:, :2] - place[:2], axis=1) < 0.013)]
    middle = (inside.min(axis=0) + inside.max(axis=0)) / 2
    return np.array([middle[0], middle[1], np.median(points[np.abs(depth) < 0.002, 2])])
