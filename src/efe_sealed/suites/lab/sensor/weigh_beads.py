"""Weighs one bead of each colour by the display's segments, and works out how many more make the target."""

import itertools
import re
from pathlib import Path

import numpy as np
from moves import move, to_pan

from efe_client import connect
from efe_client.robot import Array, Robot

_SIZE, _RADIUS = (1280, 960), 0.011
# Where each segment is in a digit's cell, down and across: top, middle, bottom, then upper and lower left and right.
_SEGMENTS = np.array([(5, 10), (17, 10), (30, 10), (11, 4), (11, 15), (24, 4), (24, 15)]) + 0.5
_DIGITS = "1011111", "0000101", "1110110", "1110101", "0101101", "1111001", "1111011", "1000101", "1111111", "1111101"


def grams(robot: Robot) -> float:
    robot.wait(0.5)
    red, green, blue = np.moveaxis(robot.observe(["display"]).cameras["display"].rgb.astype(float), 2, 0)
    screen = np.argwhere(green > 1.5 * np.maximum(red, blue) + 3)
    corner, size = screen.min(axis=0), np.ptp(screen, axis=0) + 1
    number = 0
    for place in range(4):
        v, u = (corner + (_SEGMENTS + np.array([0, 22 * place])) / (36, 88) * size).astype(int).T
        lit = "".join(str(int(on)) for on in green[v, u] > 0.6 * green[tuple(screen.T)].max())
        number = 10 * number + (_DIGITS.index(lit) if "1" in lit else 0)
    return number / 10


def beads(points: Array) -> list[Array]:
    """The centres of those whose tops are among some points."""
    found = []
    while len(points) > 30:
        near = np.linalg.norm(points - points[points[:, 2].argmax()], axis=1) < 2.2 * _RADIUS
        cap = points[near & (points[:, 2] > points[near, 2].max() - 0.002)]
        found.append(np.append(cap[:, :2].mean(axis=0), cap[:, 2].max() - _RADIUS))
        points = points[~near]
    return found


def main() -> None:
    robot = connect()
    target = float(re.findall(r"Put ([\d.]+) g", Path("/app/instruction.md").read_text())[0])
    move(robot, (0.3, 0, 1.1), 0.45)  # Out of the view.
    view = robot.observe(["top"], depth=True, size=_SIZE).cameras["top"]
    points, rgb = view.point(*np.meshgrid(*map(np.arange, _SIZE))).reshape(-1, 3), view.rgb.reshape(-1, 3).astype(float)
    low = (points[:, 2] > 0.755) & (points[:, 2] < 0.78)
    piles = [beads(points[low & (rgb[:, c] > 1.7 * np.delete(rgb, c, axis=1).max(axis=1))]) for c in range(3)]
    piles = [pile for pile in piles if pile]
    yellow = points[(rgb[:, :2].min(axis=1) > 2.5 * rgb[:, 2]) & (points[:, 2] > 0.78)]
    pan = np.append((yellow.min(axis=0) + yellow.max(axis=0))[:2] / 2, np.median(yellow[:, 2]))

    places, shown = itertools.count(), [grams(robot)]
    for pile in piles:
        to_pan(robot, pile.pop(), pan, next(places))
        shown.append(grams(robot))
    options = itertools.product(*(range(len(pile) + 1) for pile in piles))
    more = min(options, key=lambda counts: abs(np.add(counts, 1) @ np.diff(shown) - target))
    for pile, count in zip(piles, more, strict=True):
        for bead in pile[:count]:
            to_pan(robot, bead, pan, next(places))
    robot.finish()


if __name__ == "__main__":
    main()
