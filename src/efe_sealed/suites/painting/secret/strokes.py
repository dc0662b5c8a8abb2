"""A target is a list of strokes, in the paper's coordinates."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.interpolate import CubicSpline

from efe_sim.suites.painting import tools
from efe_sim.suites.painting.paper import Paper, Touch, sweep
from efe_sim.suites.painting.tools import Tool
from efe_sim.world import Array

type Line = Sequence[Sequence[float]] | Array


@dataclass(frozen=True)
class Stroke:
    points: Array  # (n, 2)
    widths: Array  # (n,)
    paints: tuple[str, ...] = ("ink",)  # The pots that a clean tip is dipped in, in turn.
    nib: float | None = None  # A broad nib's angle, anticlockwise from the paper's x.

    @classmethod
    def along(
        cls, line: Line, widths: float | Array, paints: tuple[str, ...] = ("ink",), nib: float | None = None
    ) -> "Stroke":
        """With a point every 3 mm at least, and at every corner."""
        points = np.column_stack([line, np.broadcast_to(widths, len(line))])
        legs = [np.linspace(a, b, math.ceil(math.dist(a[:2], b[:2]) / 0.003) + 1)[1:] for a, b in pairwise(points)]
        dense = np.vstack([points[:1], *legs]).round(6)
        return cls(dense[:, :2], dense[:, 2], paints, nib)

    @cached_property
    def touches(self) -> list[Touch]:
        reach = 0 if self.nib is None else tools.BROAD_NIB.nib / 2
        nib = reach * math.cos(self.nib or 0), reach * math.sin(self.nib or 0)
        return [Touch(x, y, width / 2, *nib) for (x, y), width in zip(self.points.tolist(), self.widths, strict=True)]

    @cached_property
    def length(self) -> float:
        return sum(sweep(a, b)[0] for a, b in pairwise(self.touches))

    @cached_property
    def area(self) -> float:
        return sum(sweep(a, b)[1] for a, b in pairwise(self.touches))


def painted(strokes: Sequence[Stroke], tool: Tool) -> Paper:
    paper = Paper()
    for stroke in strokes:
        colour = np.zeros(3)
        for dips, name in enumerate(stroke.paints):
            colour = tools.mixed(colour, min(dips, 1), (tool.wells or tools.INK)[name])
        paper.lift()
        for start, end in pairwise(stroke.touches):
            paper.mark(start, end, colour, tool.opacity)
    return paper


def arc(x: float, y: float, across: float, up: float, start: float = 90, end: float = 450) -> list[tuple[float, float]]:
    """Part of an ellipse with these radii, between angles in degrees."""
    angles = np.radians(np.linspace(start, end, math.ceil(abs(end - start) / 12) + 1))
    return [(x + across * math.cos(angle), y + up * math.sin(angle)) for angle in angles]


def curve(*points: Sequence[float]) -> Array:
    """A smooth line through points. Any columns after x and y are carried along."""
    knots = np.cumsum([0, *(math.dist(a[:2], b[:2]) for a, b in pairwise(points))])
    return CubicSpline(knots, points)(np.linspace(0, knots[-1], 6 * len(points)))
