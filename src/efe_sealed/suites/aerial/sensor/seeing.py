"""Things by their colour."""

import numpy as np
from PIL import Image

from efe_client.robot import Array, Picture

HUES = {"red": 1, "orange": 20, "yellow": 35, "green": 85, "blue": 158, "purple": 197}  # Of 255.


def coloured(view: Picture, colour: str) -> Array:
    """The points of the world that show in a colour."""
    hue, saturation, _ = np.array(Image.fromarray(view.rgb).convert("HSV"), int).transpose(2, 0, 1)
    v, u = np.nonzero((abs((hue - HUES[colour] + 128) % 255 - 128) < 6) & (saturation > 110))
    return view.point(u, v)


def flattest(points: Array) -> Array:
    """The level direction in which some points spread least."""
    return np.append(np.linalg.eigh(np.cov(points[:, :2].T))[1][:, 0], 0)


def middle(points: Array, normal: Array) -> Array:
    """Of the upright box around some points."""
    axes = np.array([normal, (-normal[1], normal[0], 0), (0, 0, 1)])
    return np.percentile(points @ axes.T, [0.5, 99.5], axis=0).mean(axis=0) @ axes
