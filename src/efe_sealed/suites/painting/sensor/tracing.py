"""Find the paper by camera, thin the target to lines, and follow them with the pen."""

import itertools
import re
from pathlib import Path

import numpy as np
from PIL import Image

from efe_client import connect
from efe_client.robot import Array, Robot

PEN = 0.14
RING = (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)
BETWEEN_DIPS = 0.3  # Metres of line.

type Pixel = tuple[int, int]


def thinned(ink: Array) -> Array:
    """Zhang and Suen's method."""
    ink, before = ink.copy(), -1
    while before != (before := ink.sum()):
        for first, second in ((2, 4), (0, 6)):
            ring = np.array([np.roll(ink, (-down, -right), (0, 1)) for down, right in RING])
            count, changes = ring.sum(axis=0), (~ring & np.roll(ring, -1, axis=0)).sum(axis=0)
            exposed = ~(ring[first] & ring[second] & (ring[6 - second] | ring[6 - first]))
            ink &= ~((count >= 3) & (count <= 6) & (changes == 1) & exposed)
    return ink


def lines(skeleton: Array) -> list[Array]:
    """Walks that go straight on at crossings, each from a loose end while there is one."""
    left = {(row, column) for row, column in np.argwhere(skeleton).tolist()}

    def near(pixel: Pixel, reach: int) -> list[Pixel]:
        around = itertools.product(*(range(at - reach, at + reach + 1) for at in pixel))
        return [(row, column) for row, column in around if (row, column) in left]

    def lopsided(pixel: Pixel) -> float:
        return float(np.abs(np.subtract(near(pixel, 3), pixel).mean(axis=0)).max())

    found = []
    while left:
        walk = [max(sorted(left), key=lopsided)]
        while True:
            left.discard(walk[-1])
            ahead = np.subtract(walk[-1], walk[max(len(walk) - 7, 0)])
            if not (steps := near(walk[-1], 1) or near(walk[-1], 3)):
                break
            ways = np.subtract(steps, walk[-1])
            lengths = np.linalg.norm(ways, axis=1)
            walk.append(steps[(ways @ ahead / lengths - lengths).argmax()])
        left.difference_update(pixel for step in walk for pixel in near(step, 1))
        found += [np.array(walk)] if len(walk) > 4 else []
    return found


def survey(robot: Robot) -> tuple[Array, Array, Array]:
    """The paper's middle, the directions in which a picture's rows and columns go on it, and the ink's place."""
    views = robot.observe(["paper", "desk"], depth=True).cameras
    paper, desk = (view.point(*np.indices(view.rgb.shape[1::-1])).swapaxes(0, 1) for view in views.values())
    bright = paper[(views["paper"].rgb.min(axis=2) > 200) & (paper[..., 0] > 0.42)]
    bright = bright[np.abs(bright[:, 2] - np.median(bright[:, 2])) < 0.001]
    angles = np.radians(np.arange(-15, 15, 0.05))
    angle = angles[np.ptp(bright[::7, :2] @ [np.cos(angles), np.sin(angles)], axis=0).argmin()]
    axes = np.array([(np.cos(angle), np.sin(angle), 0), (-np.sin(angle), np.cos(angle), 0)])
    spans = bright @ axes.T
    middle = (spans.min(axis=0) + spans.max(axis=0)) / 2 @ axes
    middle[2] = np.median(bright[:, 2])
    rim = desk[(np.abs(desk[..., 2] - 0.775) < 0.002) & (np.abs(desk[..., 0] - 0.35) < 0.05) & (desk[..., 1] < -0.02)]
    return middle, axes, (rim.min(axis=0) + rim.max(axis=0)) / 2 if len(rim) else middle


def main() -> None:
    robot, dips = connect(), bool(re.search("starts dry", Path("/app/instruction.md").read_text()))
    middle, axes, well = survey(robot)
    ink = np.array(Image.open("/app/target.png").convert("L")) < 128
    up = np.array([0, 0, 0.01])

    def move(places: Array, seconds: float) -> None:
        robot.act([[x, y, z + PEN, 0, 1, 0, 0] for x, y, z in np.atleast_2d(places)], duration=seconds)
        robot.wait(0.15)

    def width(line: Array) -> float:
        """The ink in a square round each of its pixels, over the line's length in that square."""
        inside = np.median([ink[row - 5 : row + 6, column - 5 : column + 6].sum() for row, column in line])
        steps = np.diff(line, axis=0)
        return float(inside / 11 / np.linalg.norm(steps, axis=1).mean() * 0.0005)

    drawn, here = np.inf, middle + 6 * up
    for line in lines(thinned(ink)):
        thinnest, thickest = (0.001, 0.003) if dips else (0.0012, 0.0026)
        press = np.interp(width(line), (thinnest, thickest), (0.0008, 0.008))
        path = middle + (line - np.array(ink.shape) / 2 + 0.5) * 0.0005 @ axes - (0, 0, press)
        for part in np.array_split(path, len(path) // 500 + 1):
            if dips and (drawn := drawn + len(part) * 0.0006) > BETWEEN_DIPS:
                for place in (here + 4 * up, well + 3 * up, well - 1.4 * up, well + 3 * up):
                    move(place, 0.6)
                drawn = len(part) * 0.0006
            move(part[0] + 2 * up, 0.8)
            move(part[0], 0.4)
            move(part, len(part) * 0.02)
            move(here := part[-1] + 2 * up, 0.3)
    move(here + 4 * up, 0.5)
    print(robot.finish())
