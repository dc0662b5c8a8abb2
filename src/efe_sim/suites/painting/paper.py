"""A sheet of paper, and what a tip leaves on it. Places are in metres from its middle, x right and y up."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from efe_sim.world import Array

PIXEL = 0.0005
SIZE = 0.2, 0.15
WHITE = 250, 250, 247


class Touch(NamedTuple):
    """A tip on paper: a disc, drawn out along a nib that reaches from the middle to plus and minus a vector."""

    x: float
    y: float
    radius: float
    nib_x: float = 0.0
    nib_y: float = 0.0


class Patch(NamedTuple):
    top: int
    left: int
    pixels: Array


def sweep(start: Touch, end: Touch) -> tuple[float, float]:
    """The length of a move, and the area that it covers."""
    x, y = end.x - start.x, end.y - start.y
    length = math.hypot(x, y)
    return length, length * (start.radius + end.radius) + 2 * abs(x * end.nib_y - y * end.nib_x)


class Paper:
    def __init__(self, size: tuple[float, float] = SIZE, colour: Sequence[int] = WHITE) -> None:
        self.size = size
        self.pixels = np.full((round(size[1] / PIXEL), round(size[0] / PIXEL), 3), colour, np.uint8)
        self.wet = np.zeros(self.pixels.shape[:2], np.uint8)  # How far the present stroke has covered each pixel.

    def place(self, x: Array, y: Array) -> tuple[Array, Array]:
        """As rows and columns, whole numbers being the middles of pixels."""
        return (self.size[1] / 2 - y) / PIXEL - 0.5, (self.size[0] / 2 + x) / PIXEL - 0.5

    def lift(self) -> None:
        self.wet[:] = 0

    def mark(self, start: Touch, end: Touch, colour: Sequence[float] | Array, opacity: float) -> Patch | None:
        """Go on with the present stroke. Returns what has changed."""
        count = math.ceil(math.dist(start[:2], end[:2]) / (0.8 * PIXEL)) + 1
        x, y, radius, nib_x, nib_y = np.linspace(start, end, count).T[:, :, None, None]
        rows, columns = self.place(x, y)
        radius, right, down = radius / PIXEL, nib_x / PIXEL, -nib_y / PIXEL
        reach = float((radius + np.hypot(right, down)).max()) + 1
        top, left = max(int(rows.min() - reach), 0), max(int(columns.min() - reach), 0)
        window = np.s_[top : max(int(rows.max() + reach) + 1, 0), left : max(int(columns.max() + reach) + 1, 0)]
        wet = self.wet[window]

        v, u = np.arange(wet.shape[0])[:, None] + top - rows, np.arange(wet.shape[1]) + left - columns
        if end.nib_x or end.nib_y:
            along = np.clip((u * right + v * down) / np.maximum(right * right + down * down, 1e-9), -1, 1)
            u, v = u - along * right, v - along * down
        cover = np.rint(np.clip((radius - np.sqrt(u * u + v * v)).max(axis=0) + 0.5, 0, 1) * opacity * 255)
        share = np.maximum(cover - wet, 0) / np.maximum(255.0 - wet, 1)
        if not share.any():
            return None
        pixels = self.pixels[window]
        pixels[:] = np.rint(pixels + (np.asarray(colour, float) - pixels) * share[..., None])
        wet[:] = np.maximum(cover, wet)
        return Patch(top, left, pixels.copy())
