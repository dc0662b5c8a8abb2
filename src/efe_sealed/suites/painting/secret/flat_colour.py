"""A figure is convex shapes, each filled by a spiral. Their corners go anticlockwise, and are the brush's middle."""

from collections.abc import Sequence

import numpy as np

from efe_sealed.suites.painting.secret import rule
from efe_sealed.suites.painting.secret.strokes import Line, Stroke, arc
from efe_sim.kit import Draw, Goal, Scene
from efe_sim.world import Array

_WIDTH, _PITCH = 0.01, 0.0065


def _boat(draw: Draw) -> Sequence[Line]:
    mast, top, keel = draw.around(0, 0.008), draw.uniform(0.04, 0.052), draw.uniform(-0.052, -0.046)
    return [
        [(-0.045, keel), (0.04, keel), (0.056, -0.034), (-0.058, -0.034)],
        [(mast + 0.008, -0.018), (draw.uniform(0.048, 0.058), -0.018), (mast + 0.008, top)],
        [(draw.uniform(-0.052, -0.044), -0.018), (mast - 0.008, -0.018), (mast - 0.008, top - 0.022)],
    ]


def _house(draw: Draw) -> Sequence[Line]:
    right, eaves, tree = draw.uniform(-0.004, 0.004), draw.uniform(-0.018, -0.01), draw.uniform(0.048, 0.056)
    return [
        [(-0.056, -0.052), (right, -0.052), (right, eaves), (-0.056, eaves)],
        [
            (-0.064, eaves + 0.01),
            (right + 0.008, eaves + 0.01),
            (right / 2 - 0.028, eaves + draw.uniform(0.036, 0.046)),
        ],
        [(tree - 0.019, -0.05), (tree + 0.019, -0.05), (tree, draw.uniform(-0.005, 0.01))],
        arc(draw.uniform(0.025, 0.06), draw.uniform(0.042, 0.05), 0.009, 0.009, 0, 348),
        [(door := draw.uniform(-0.044, -0.02), -0.052), (door + 0.004, -0.052), (door + 0.004, -0.034), (door, -0.034)],
    ]


def _spiral(shape: Line) -> Array:
    corners = np.array(shape)
    middle, sides = corners.mean(axis=0), np.roll(corners, -1, axis=0) - corners
    inward = sides[:, ::-1] * (-1, 1) / np.linalg.norm(sides, axis=1, keepdims=True)
    depth = ((middle - corners) * inward).sum(axis=1).max()
    shares = np.linspace(1, 0, int(np.ceil(depth / _PITCH)) + 1)[:-1]
    return np.vstack([*(middle + share * (np.vstack([corners, corners[:1]]) - middle) for share in shares), middle])


def reveal(scene: Scene, draw: Draw, goal: Goal, figure: str, mixing: bool = False) -> Goal:
    shapes = {"boat": _boat, "house": _house}[figure](draw)
    first, second, third = ((name,) for name in draw.shuffled(["red", "yellow", "blue"]))
    paints: list[tuple[str, ...]] = [first, second, third, ("yellow",), third]
    if mixing:
        paints[2:4] = ("yellow", "blue"), ("yellow", "red")
    side, at = (draw.choice(-1, 1), 1), (draw.around(0, 0.012), draw.around(0, 0.006))
    strokes = [
        Stroke.along(_spiral(shape) * side + at, _WIDTH, paint) for shape, paint in zip(shapes, paints, strict=False)
    ]
    return rule.judged(scene, goal, strokes, rule.painting(colour=20), slack=1.4)
