"""How lines cross, knot and link. A line is its vertices, (n, 3), and a place on it is a fractional vertex number."""

import math
from typing import NamedTuple

import numpy as np

from efe_sim.world import Array

_FAR = 100.0


class Crossing(NamedTuple):
    under: float
    over: float
    sign: int


def crossings(line: Array) -> list[Crossing]:
    """Where a line crosses itself as seen from above, in the order of the lower strand."""
    flat = line[:, 0] + 1j * line[:, 1]
    steps = np.diff(flat)
    sides = (steps.conj()[:, None] * (flat - flat[:-1, None])).imag  # Of each vertex, from each edge.
    spans = (sides[:, :-1] > 0) != (sides[:, 1:] > 0)
    found = []
    for i, j in np.argwhere(np.triu(spans & spans.T, 2)).tolist():
        places = [a + sides[b, a] / (sides[b, a] - sides[b, a + 1]) for a, b in ((i, j), (j, i))]
        heights = np.interp(places, np.arange(len(line)), line[:, 2])
        order = 1 if heights[0] < heights[1] else -1
        under, over = places[::order]
        found.append(Crossing(under, over, order if sides[i, j] > 0 else -order))
    return sorted(found)


def knotted(line: Array) -> bool:
    """Whether a line would keep a knot if it were pulled taut, its first end going straight down and its last up.

    It is so if Alexander's polynomial is not 1, which is true of every knot of ten crossings or fewer.
    """
    first, last = line[0], line[-1]
    below = [(first[0] - _FAR, first[1] + 1, -_FAR), (first[0] - 1e-6, first[1] + 2e-7, -_FAR)]
    above = [(last[0] + 1e-6, last[1] + 3e-7, _FAR), (last[0] + _FAR, last[1] + 1, _FAR)]
    found = crossings(np.vstack([below, line, above]))
    if len(found) < 3:
        return False
    ends = [crossing.under for crossing in found]  # Of the arcs, each of which runs from one underpass to the next.
    for t in (-1, 1j, np.exp(1j)):  # On the unit circle, where a factor of t changes no magnitude.
        matrix = np.zeros((len(found), len(found) + 1), complex)
        for arc, (_, over, sign) in enumerate(found):
            matrix[arc, arc : arc + 2] = (t, -1)[::sign]
            matrix[arc, np.searchsorted(ends, over)] += 1 - t
        if abs(abs(np.linalg.det(matrix[:, 1:])) - 1) > 1e-6:
            return True
    return False


def writhe(line: Array) -> float:
    """Gauss's integral of a line with itself. It changes smoothly, but by 2 when the line passes through itself."""
    i, j = np.triu_indices(len(line) - 1, 2)
    rays = [(line[j + b] - line[i + a]).T for a, b in ((0, 0), (0, 1), (1, 1), (1, 0))]
    p, q, r, s = (ray / np.sqrt(_dot(ray, ray) + 1e-18) for ray in rays)
    between = p[[1, 2, 0]] * r[[2, 0, 1]] - p[[2, 0, 1]] * r[[1, 2, 0]]
    base = 1 + _dot(p, r)
    halves = np.arctan2(_dot(between, q), base + _dot(p + r, q)) - np.arctan2(_dot(between, s), base + _dot(p + r, s))
    return float(halves.sum()) / math.pi


def piercings(line: Array, radius: float) -> list[tuple[float, int]]:
    """Where a line passes through the disc x = 0 around the origin, and whether toward +x (1) or -x (-1)."""
    found = []
    for i in np.flatnonzero((line[:-1, 0] > 0) != (line[1:, 0] > 0)).tolist():
        a, b = line[i], line[i + 1]
        share = a[0] / (a[0] - b[0])
        if math.hypot(*(a + share * (b - a))) < radius:
            found.append((i + float(share), 1 if b[0] > 0 else -1))
    return found


def _dot(a: Array, b: Array) -> Array:
    return np.einsum("ij,ij->j", a, b)
