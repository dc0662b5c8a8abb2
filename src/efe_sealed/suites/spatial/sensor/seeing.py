"""Find a grey rectangle in a picture, and from its corners the camera that took the picture."""

import itertools

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from efe_client.robot import Array

HUES = {"red": 1, "orange": 20, "yellow": 35, "green": 85, "blue": 158, "purple": 197}  # Of 255.


def goal() -> Array:
    return np.array(Image.open("/app/goal.png").convert("RGB"))


def coloured(rgb: Array, colour: str) -> Array:
    """Pixels (u, v). Wood has orange's hue, but is paler."""
    hue, saturation, _ = np.array(Image.fromarray(rgb).convert("HSV"), int).transpose(2, 0, 1)
    least = 175 if colour in ("red", "orange", "yellow") else 90
    mask = (abs((hue - HUES[colour] + 128) % 255 - 128) < 7) & (saturation > least)
    return np.argwhere(mask)[:, ::-1]


def grey_patch(rgb: Array) -> Array:
    """The pixels (u, v) of the large patch of bluish grey."""
    red, green, blue = rgb.transpose(2, 0, 1) + 1.0
    mask = Image.fromarray(((abs(blue / red - 1.075) < 0.045) & (abs(green / red - 1.04) < 0.035)).astype(np.uint8))
    deep = np.argwhere(np.array(mask.filter(ImageFilter.MinFilter(9))))
    v, u = deep[np.abs(deep - np.median(deep, axis=0)).sum(axis=1).argmin()].tolist()
    ImageDraw.floodfill(mask := mask.copy(), (u, v), 2)
    return np.argwhere(np.array(mask) == 2)[:, ::-1]


def corners(pixels: Array) -> Array:
    """Of the largest quadrilateral among some pixels, clockwise as seen."""
    angles = np.arange(48) * np.pi / 24
    outermost = list(dict.fromkeys((pixels @ [np.cos(angles), np.sin(angles)]).argmax(axis=0).tolist()))
    quads = pixels[np.array(list(itertools.combinations(outermost, 4)))]
    (a, b), (c, d) = (quads[:, 2] - quads[:, 0]).T, (quads[:, 3] - quads[:, 1]).T
    return quads[(a * d - b * c).argmax()]


class Lens:
    """A camera, found from four points of a plane and their pixels. The plane is z = 0."""

    def __init__(self, intrinsics: Array, points: Array, pixels: Array) -> None:
        self._inverse = np.linalg.inv(intrinsics)
        rows = []
        for (x, y), (u, v, _) in zip(points, self._rays(pixels), strict=True):
            rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y, -u], [0, 0, 0, x, y, 1, -v * x, -v * y, -v]]
        h = np.linalg.svd(np.array(rows))[2][-1].reshape(3, 3)
        x, y, origin = (h / np.linalg.norm(h[:, :2], axis=0).mean() * np.sign(h[2, 2])).T
        self._back = np.linalg.inv(np.column_stack([x, y, np.cross(x, y)]))
        self.eye = -self._back @ origin

    def on_plane(self, pixels: Array, z: float) -> Array:
        rays = self._rays(pixels) @ self._back.T
        return (self.eye + rays * (z - self.eye[2]) / rays[:, 2:])[:, :2]

    def _rays(self, pixels: Array) -> Array:
        return np.column_stack([pixels, np.ones(len(pixels))]) @ self._inverse.T


def direction(points: Array) -> float:
    """Of the long axis of points in a plane, from -90 to 90 degrees, in radians."""
    (xx, xy), (_, yy) = np.cov(points.T)
    return float(np.arctan2(2 * xy, xx - yy) / 2)
