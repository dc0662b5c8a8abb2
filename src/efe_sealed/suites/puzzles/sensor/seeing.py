"""What both sensor solutions do: sort what the close cameras see by colour, and move the hand."""

from dataclasses import dataclass

import numpy as np

from efe_client import connect
from efe_client.robot import Array

BENCH = 0.75
UP = np.array([0.0, 0.0, 1.0])
robot = connect()


@dataclass
class Cloud:
    """The places of what is on the workbench: all of them, and those of each colour."""

    places: Array
    red: Array
    green: Array
    blue: Array
    ruddy: Array  # Copper and brass.


def seen(*cameras: str) -> Cloud:
    points, colours = [], []
    for picture in robot.observe(list(cameras), depth=True, size=(960, 720)).cameras.values():
        v, u = np.indices(picture.rgb.shape[:2]).reshape(2, -1)
        points.append(picture.point(u, v))
        colours.append(picture.rgb[v, u].astype(int))
    places = np.vstack(points)
    near = (places[:, 2] > BENCH + 0.002) & (places[:, 2] < BENCH + 0.4) & (np.abs(places[:, 0] - 0.58) < 0.32)
    near &= np.abs(places[:, 1]) < 0.5
    places, (r, g, b) = places[near], np.vstack(colours)[near].T
    masks = r > 3 * g + 10, (g > 1.8 * r + 10) & (g > 1.5 * b), b > 2.2 * r + 10, r > 1.7 * b + 10
    return Cloud(places, *(places[mask] for mask in masks))


def middle(points: Array) -> Array:
    """Of the box around them."""
    return (points.min(axis=0) + points.max(axis=0)) / 2


def move(poses: Array | list[Array], gripper: float, seconds: float = 1.0) -> None:
    robot.act([[*pose, gripper] for pose in np.atleast_2d(poses)], duration=seconds)
    robot.wait(0.3)
