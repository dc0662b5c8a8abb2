"""Draws the free end back out of each underpass in turn, then pulls the rope out long."""

import math

import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills.pinching import Hands, Pinch
from efe_sim.kit import geometry, topology
from efe_sim.kit.soft import up
from efe_sim.kit.world import KitWorld
from efe_sim.world import Array

_WIDTH = 0.026


def solve(robot: Robot, world: KitWorld) -> None:
    hands, rope = Hands(robot, world), world["rope"]
    table = rope.start[2, 3]
    for _ in range(8):
        line = world.points("rope")
        found = topology.crossings(line)
        if topology.knotted(line):
            under = max(crossing.under for crossing in found if crossing.under > crossing.over)
            at, heading, edge = _clearest(line, int(under) - 7, int(under) - 1, table)
            away = geometry.unit((at - line[math.ceil(under)]) * (1, 1, 0))
            pull = rope.length - rope.along[int(under)] + 0.03
            out = _within(at + away * pull * 0.8)
            path = [at, at + up(0.015), out + up(pull * 0.6), _within(out + away * 0.08) + up(0.03)]
            hands.do(Pinch(path, heading, _WIDTH))
        elif found:
            at, heading, edge = _clearest(line, len(line) - 12, len(line) - 2, table)
            side, reach = -np.sign(line[0, 1]), 0.97 * rope.along[edge]
            far = np.array([0.5, side * min(0.52, reach * 0.95 - abs(line[0, 1])), table + 0.02])
            bend = far - (min(reach - math.dist(far, line[0]), 0.35), 0, 0)  # A long rope is laid round a corner.
            rise = math.sqrt(max(reach**2 - math.dist(bend, line[0]) ** 2, 0))
            hands.do(Pinch([at, at + up(0.12), bend + up(min(rise, 0.3)), far], heading, _WIDTH), speed=0.35)
        hands.wait(0.5 if found else 1.5)


def _clearest(line: Array, first: int, last: int, table: float) -> tuple[Array, float, int]:
    """Of some edges, the one with most room for the fingers: where to pinch it, the heading, and its number."""
    middles = (line[:-1] + line[1:]) / 2

    def room(edge: int) -> float:
        others = np.vstack([line[: max(edge - 2, 0)], line[edge + 4 :]])
        return min(float(np.linalg.norm((others - middles[edge])[:, :2], axis=1).min()), 0.035)

    edge = max(range(last, max(first, 0), -1), key=room)
    x, y, _ = line[edge + 1] - line[edge]
    at = middles[edge] - up(0.006)
    at[2] = max(at[2], table + 0.0015)
    return at, math.atan2(y, x) + math.pi / 2, edge


def _within(point: Array) -> Array:
    return np.clip(point, (0.25, -0.55, 0), (0.68, 0.55, 2))
