"""Slippery beads, which stand for a liquid."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from efe_sim.kit import geometry, looks
from efe_sim.kit.scene import Scene
from efe_sim.kit.things import Prop, Thing
from efe_sim.kit.world import KitWorld
from efe_sim.world import Array

RADIUS = 0.009


@dataclass
class Bead(Prop):
    """Its origin is its centre. It has no friction, and a little drag to bring it to rest."""

    name: str = "bead"
    mass: float | None = 0.003

    def build(self) -> None:
        ball = self.ball(RADIUS, look=looks.plastic("orange"))
        ball.condim, ball.priority = 1, 1
        self.body.joints[0].damping[0] = 0.006


@dataclass
class MarkedCup(Prop):
    """A clear cup with a ring at each of two heights above its underside."""

    name: str = "cup"
    marks: tuple[float, float] = (0.04, 0.06)
    colour: str = "red"
    mass: float | None = 0.15
    bottom, top, height = 0.026, 0.036, 0.095

    def build(self) -> None:
        self.vessel(self.bottom, self.top, self.height, looks.GLASS)
        for z in self.marks:
            r, low, high = self.bottom + (self.top - self.bottom) * z / self.height, z - 0.0007, z + 0.0007
            ring = [(r, low), (r + 0.0006, low), (r + 0.0006, high), (r, high), (r, low)]
            self.lathe(ring, look=looks.plastic(self.colour), solid=False)


class Beads:
    """So many beads, stacked in sevens in an upright vessel whose inner radius is over three times theirs."""

    def __init__(self, scene: Scene, count: int, vessel: Thing) -> None:
        self.each: Sequence[Bead] = [Bead(f"bead {index}") for index in range(count)]
        for index, bead in enumerate(self.each):
            layer, place = divmod(index, 7)
            angle, out = math.tau * (place + layer / 2) / 6, 2.2 * RADIUS * bool(place) + 0.001
            at = out * math.cos(angle + layer), out * math.sin(angle + layer), 0.006 + RADIUS * (1 + 2.02 * layer)
            scene.add(bead, geometry.apply(vessel.start, at))
        self._bounds = cache(lambda name: (scene.things[name].outline.min(0), scene.things[name].outline.max(0)))
        parts = ("robot", *(arm.thing for arm in scene.robot.arms))
        self._by_robot = {(min(bead.name, part), max(bead.name, part)) for bead in self.each for part in parts}

    def heights(self, world: KitWorld, vessel: Thing) -> Array:
        """The tops of those whose centres are within a vessel's bounds, above its underside."""
        body, (low, high) = world.bodies[vessel.name], self._bounds(vessel.name)
        places = (self._centres(world) - world.data.xpos[body]) @ world.data.xmat[body].reshape(3, 3)
        return places[((places > low) & (places < high)).all(axis=1), 2] + RADIUS

    def level(self, world: KitWorld, cup: Thing) -> float:
        """The top of the highest of the pile in a cup. One that is still falling onto the pile does not count."""
        tops = sorted(self.heights(world, cup).tolist())
        for below, top in pairwise([0.006, *tops]):
            if top - below > 2 * RADIUS:
                return below
        return tops[-1] if tops else 0.0

    def lying(self, world: KitWorld, height: float) -> int:
        """How many are down on a surface at this height, or lower."""
        return int(np.count_nonzero(self._centres(world)[:, 2] < height + RADIUS + 0.002))

    def touched(self, world: KitWorld) -> int:
        """How many the robot is touching."""
        return len(self._by_robot & world.contacts())

    def _centres(self, world: KitWorld) -> Array:
        first = world.bodies[self.each[0].name]
        return world.data.xpos[first : first + len(self.each)]
