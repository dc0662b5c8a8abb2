"""Hard, thin parts, for which the give that every scene allows would be a way through."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from efe_sim.conditions import Between
from efe_sim.kit.things import Thing
from efe_sim.kit.touch import listed
from efe_sim.stages import Foul
from efe_sim.world import Array, Reading

if TYPE_CHECKING:
    from efe_sim.kit.world import KitWorld


def forced(*parts: Thing, depth: float = 0.003) -> Foul:
    """Any two of some finished things overlap by `depth`, at any physics step. Their contacts are made hard to match.

    A 20 g part then gives about 0.1 mm under 100 N, and 2 mm for each m/s at which it strikes.
    """
    for geom in (geom for part in parts for geom in part.body.geoms):
        geom.solref, geom.solimp = (0.004, 1), (0.99, 0.999, 0.0005, 0.5, 2)
    return Foul("forced a part", Between(_deepest(parts, depth / 4), depth))


class Struck:
    """Two things have touched, if only for one physics step."""

    def __init__(self, thing: Thing, other: Thing) -> None:
        self.names, self._overlap = (thing.name, other.name), _deepest((thing, other), 0)
        self.text = f"the {thing.name} touches the {other.name}, however briefly"

    def margin(self, now: Reading, start: Reading) -> float:
        return 1.0 if now.quantities[self._overlap][0] > 0 else -1.0


def _deepest(parts: Sequence[Thing], least: float) -> str:
    """The name of a quantity: the deepest overlap between the parts so far. One under `least` may go unnoticed."""
    scene = parts[0].scene
    slot = scene.memory().start

    @cache
    def shapes(world: "KitWorld") -> Array:
        return np.isin(world.owners["geom"], [part.name for part in parts])

    def watch(world: "KitWorld") -> None:
        contact, kept = world.data.contact, world.data.userdata
        if min(contact.dist.tolist(), default=0) < -max(kept[slot], least):
            between = shapes(world)[contact.geom].all(axis=1)
            kept[slot] = -contact.dist[between].min(initial=-kept[slot])

    scene.every_tick(watch)
    name = f"overlap between {'any two of ' * (len(parts) > 2)}{listed([part.name for part in parts])}"
    return scene.measure(name, lambda world: world.data.userdata[slot])
