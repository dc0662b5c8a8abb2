"""What the rigid puzzles share: their bench, their metals, and the tray for a freed piece."""

import itertools
import math
from collections import deque
from collections.abc import Callable, Iterable, Mapping

import numpy as np

from efe_sim.kit import Draw, Region, Scene, Thing, degrees, looks, workbench
from efe_sim.kit.containers import Bin
from efe_sim.kit.furniture import Table
from efe_sim.kit.looks import Look
from efe_sim.world import Array

BRASS = Look((0.82, 0.64, 0.22), gloss=0.7)
IRON = Look((0.2, 0.21, 0.23), gloss=0.4)
RED, BLUE, BLACK = looks.plastic("red"), looks.plastic("blue"), looks.plastic("black")
METAL = 0.25  # Friction, of metal on metal.


def bench(scene: Scene, x: float, height: float, views: Mapping[str, tuple[float, float]], away: float = 0.5) -> Table:
    """A workbench with cameras close to a puzzle that is at `x`, and `height` above the table.

    `views` gives each one's bearing from +x and its elevation, in degrees.
    """
    table = workbench(scene, looks.Look((0.62, 0.64, 0.66), "stone", 0.6))
    focus = np.array([x, 0, table.height + height])
    for name, (bearing, elevation) in views.items():
        eye = focus + around(degrees(bearing), away * math.cos(degrees(elevation)), away * math.sin(degrees(elevation)))
        scene.camera(name, "at ({:.2f}, {:.2f}, {:.2f}), close to the puzzle".format(*eye.round(2) + 0), eye, focus, 42)
    return table


def tray(scene: Scene, draw: Draw, table: Table, x: float, size: float = 0.2) -> Region:
    """To one side of the puzzle. What lies in it may stick out above its rim."""
    at = draw.around(x - 0.08, 0.03), draw.choice(-1, 1) * draw.uniform(0.17, 0.2) * (1 + size / 0.4)
    inside = scene.add(Bin("tray", (size, size, 0.025), mass=0.6), at, on=table.top).inside
    return inside.thing.region(inside.name, inside.low, (*inside.high[:2], 0.22))


def around(angle: float, radius: float, z: float = 0.0) -> Array:
    return np.array([radius * math.cos(angle), radius * math.sin(angle), z])


def tube(thing: Thing, radius: float, points: Iterable[Array], look: Look) -> None:
    """Bent wire."""
    for start, end in itertools.pairwise(points):
        thing.rod(radius, start, end, look)


def hoop(radius: float, z: float = 0.0, sides: int = 16) -> list[Array]:
    return [around(n * math.tau / sides, radius, z) for n in range(sides + 1)]


def route[State](start: State, moves: Callable[[State], Iterable[State]], ends: Callable[[State], bool]) -> list[State]:
    """The states on a shortest way to an end, or none if there is no way."""
    found, waiting = {start: [start]}, deque([start])
    while waiting:
        here = waiting.popleft()
        if ends(here):
            return found[here]
        for there in moves(here):
            if there not in found:
                found[there] = [*found[here], there]
                waiting.append(there)
    return []
