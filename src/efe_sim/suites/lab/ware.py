"""The bench, tubes, and the sleeves that they stand in."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from efe_sim.kit import Prop, Scene, Thing, geometry, looks, workbench
from efe_sim.kit.furniture import Table
from efe_sim.kit.geometry import Vector, X, Z
from efe_sim.world import Array

RULES: dict[str, Any] = {"settings": ("privileged", "standard")}
RADIUS, LENGTH, CAP, CAP_HEIGHT = 0.0145, 0.11, 0.0175, 0.016  # Of a 50 ml tube.
DEPTH = 0.05  # Of a sleeve.
CASING = looks.Look((0.86, 0.87, 0.88), gloss=0.3)


def bench(scene: Scene) -> Table:
    return workbench(scene, looks.Look((0.5, 0.53, 0.56), "stone", 0.5, gloss=0.1))


def overhead(scene: Scene, name: str, over: Vector, height: float, fovy: float) -> None:
    """A camera that looks straight down at a point."""
    scene.camera(name, f"above the {name}; +x is up and +y is left", np.add(over, (0, 0, height)), over, fovy, X)


def glass(tube: Thing, millilitres: float) -> None:
    """An open tube with a tapered end. It is felt as solid, and its liquid is only seen and weighed."""
    inner, level = RADIUS - 0.001, 0.012 + millilitres * 1e-6 / (math.pi * (RADIUS - 0.001) ** 2)
    tube.lathe([(0, 0), (0.004, 0), (RADIUS, 0.016), (RADIUS, LENGTH)], look=looks.GLASS, solid=False)
    tube.lathe([(0, 0.001), (0.003, 0.001), (inner, 0.016), (inner, level), (0, level)], look=_LIQUID, solid=False)
    tube.mass, tube.friction = 0.013 + millilitres / 1000, 0.2


_LIQUID = looks.Look((0.85, 0.25, 0.45), gloss=0.5)


@dataclass
class Tube(Prop):
    """Closed, with its contents in millilitres written on its cap."""

    name: str
    millilitres: int
    top = LENGTH + CAP_HEIGHT / 2

    def build(self) -> None:
        glass(self, self.millilitres)
        self.rod(RADIUS, (0, 0, RADIUS), (0, 0, LENGTH - RADIUS), seen=False)
        self.cylinder(CAP, (0, 0, self.top - CAP_HEIGHT), (0, 0, self.top), looks.plastic("blue"))
        self.label(str(self.millilitres), (0.024, 0.02), (0, 0, self.top), Z, X)


def sleeve(host: Thing, floor: Vector, look: looks.Look) -> Array:
    """A tube's place, on a floor that the host has, and felt as a hexagon. Returns its pose in the world."""
    inner = RADIUS + 0.0012
    outer = inner + 0.004
    host.lathe([(outer, 0), (outer, DEPTH), (inner, DEPTH), (inner, 0)], floor, look, solid=False)
    for angle in np.arange(6) * math.tau / 6:
        middle = np.add(floor, ((inner + 0.002) * math.cos(angle), (inner + 0.002) * math.sin(angle), DEPTH / 2))
        host.box((0.004, 1.2 * inner, DEPTH), middle, turn=geometry.turn(Z, angle), seen=False, friction=0.2)
    return host.start @ geometry.pose(floor)


@dataclass
class Rack(Prop):
    """A row of sleeves along its x, in these colours."""

    colours: list[str]
    name: str = "rack"
    loose = False

    def build(self) -> None:
        count = len(self.colours)
        self.box((0.06 * count, 0.06, 0.008), (0, 0, 0.004), CASING)
        self.places = [
            sleeve(self, (0.06 * (index - (count - 1) / 2), 0, 0.008), looks.plastic(colour))
            for index, colour in enumerate(self.colours)
        ]
