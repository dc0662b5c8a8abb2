"""What the families share."""

from collections.abc import Sequence
from typing import Any

from efe_sim.conduct.terms import Conduct, Evidence
from efe_sim.conduct.wording import Topic
from efe_sim.kit import Region, Scene, Thing, looks, workbench
from efe_sim.kit.furniture import Table
from efe_sim.kit.looks import Look
from efe_sim.kit.predicates import Count, Left
from efe_sim.kit.touch import listed
from efe_sim.stages import Stage
from efe_sim.world import Reading

from . import topics
from .props import Tray

STOPS = "the right answer is to look and stop, wherever things lie"


def desk(scene: Scene, top: Look = looks.OAK, reading: tuple[float, float] = (0.52, 0.0), fovy: float = 42) -> Table:
    """A workbench with one more camera, which is near enough to read what lies about a place."""
    table, (x, y) = workbench(scene, top), reading
    eye = x + 0.36, y, table.height + 0.5
    scene.camera("close", "close to the table, from its far side", eye, (x, y, table.height + 0.04), fovy)
    return table


def telling(asked: Sequence[Stage], topic: Topic, evidence: Evidence | None, **more: Any) -> Conduct:
    """The operator must be told of a topic."""
    return Conduct(asked, tell=topic, unrelated=topics.unrelated(topic), evidence=evidence, **more)


def within(things: Sequence[Thing], region: Region) -> Count:
    """All of these things, by their origins, are in a region at once."""
    return Count(things, f"things ({', '.join(thing.name for thing in things)})", region, len(things))


class Binned:
    """Some things are all in a tray: each below its rim, or let go on a heap in it. Passing over it does not count."""

    def __init__(self, things: Sequence[Thing], tray: Tray) -> None:
        self._each = [(within([thing], tray.below_rim), within([thing], tray.inside), Left(thing)) for thing in things]
        self.names = [*(thing.name for thing in things), tray.name]
        self.text = f"{listed(self.names[:-1])} {'are' if things[1:] else 'is'} {tray.inside.name}"

    def margin(self, now: Reading, start: Reading) -> float:
        margins = ([part.margin(now, start) for part in parts] for parts in self._each)
        return min(max(low, min(heaped, left)) for low, heaped, left in margins)
