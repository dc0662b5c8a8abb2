"""Takes the corner that is furthest from its place in a flat square, draws it there, and looks again."""

import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills.pinching import Hands, Pinch
from efe_sim.kit.cloth import Cloth, fitted
from efe_sim.kit.world import KitWorld

type Stops = list[tuple[complex, float]]  # Places, with heights above the table.

_WIDTH, _BEYOND = 0.05, 0.012
_MIDDLE, _ASTRAY = 0.5, 0.09  # Along x: where the arm reaches every corner, and how far from there it still does.


def solve(robot: Robot, world: KitWorld) -> None:
    hands, cloth = Hands(robot, world), world["cloth"]
    corners, last = np.array(cloth.corners), None
    for _ in range(14):
        points = world.points("cloth") - (0, 0, cloth.start[2, 3])
        seen, square = points[:, :2] @ (1, 1j), fitted(cloth.places, points)
        misses = np.abs(square - seen)
        if misses.max() < 0.018 and points[:, 2].max() < 0.012:
            hands.wait(1.5)
            continue
        worst = np.argsort(-misses)[:6]
        corner = corners[(misses[worst] / (0.03 + np.abs(square[corners, None] - square[worst]))).sum(axis=1).argmax()]
        if abs(back := _MIDDLE - seen.mean().real) > _ASTRAY:  # Each pinch drags the cloth, so drag it back.
            corner, square, last = corners[(back * seen[corners].real).argmax()], square + back, None
        out = np.exp(1j * np.angle(square[corner] - square.mean()))
        if corner == last and points[corner, 2] > 0.005:  # A pinch takes both layers of a dog-ear, so brush it open.
            stops = [(seen[corner] - 0.025 * out, 0.006), (square[corner] + 0.01 * out, 0.006)]
            hands.do(_pinch(cloth, stops, out, 0.004), 0.12)
            last = None
            continue
        near = np.abs(cloth.places - cloth.places[corner]) < 1.5 * cloth.side / cloth.cells
        start, end = seen[near].mean(), square[near].mean() + _BEYOND * out
        if corner == last:  # It is tucked under, and falls out if the cloth is lifted beside it.
            start = seen[corner] - 0.035 * out
            stops = [(start, 0.0015), (start, 0.09), (start + 0.02 * out, 0.06), (start - 0.02 * out, 0.01)]
        else:
            low, rise = max(points[near, 2].min() - 0.004, 0.0015), 0.01 + 0.3 * abs(end - start)
            way = end - start
            stops = [(start, low), (start + 0.2 * way, low + rise), (start + 0.75 * way, rise), (end, 0.006)]
        hands.do(_pinch(cloth, stops, seen[corner] - start, _WIDTH))
        last = None if corner == last else corner


def _pinch(cloth: Cloth, stops: Stops, closing: complex, width: float) -> Pinch:
    path = [np.array([at.real, at.imag, cloth.start[2, 3] + height]) for at, height in stops]
    return Pinch(path, float(np.angle(closing)), width)
