"""Thread a cord through eyelets in a given order, each in the direction of its arrow, and leave the others empty.

The order is read from the cord's centre line, from its fixed end on. The cord is a proxy: a chain of 18 mm links
that bends but has no twist. Forcing it through itself or through an eyelet's metal scores 0.
"""

import math
from collections.abc import Sequence

import numpy as np

from efe_sim.kit import Draw, Goal, Scene, dropped, family, stage
from efe_sim.kit.rope import Eyelet, Rope, passed_through
from efe_sim.kit.soft import Holds, Lying, close_bench
from efe_sim.kit.touch import Gripped, listed
from efe_sim.kit.world import KitWorld
from efe_sim.world import Array

TIP = 0.085
_MIDDLE, _AROUND = 0.5, 0.135  # The eyelets stand on a circle.


@family(
    robot="panda",
    horizon=90,
    levels={
        "two-eyelets": {"count": 2, "bore": 0.03},
        "three-eyelets": {"count": 3, "bore": 0.022, "horizon": 120},
    },
)
def thread_cord(scene: Scene, draw: Draw, count: int, bore: float) -> Goal:
    table, side, way = close_bench(scene), draw.choice(-1, 1), draw.choice(-1, 1)
    colours, eyelets = draw.shuffled(["red", "green", "purple", "black"]), []
    first = side * math.pi / 2 + way * draw.uniform(0.7, 1.1)
    for index, colour in enumerate(colours[: count + 1]):
        bearing = first + way * (index + draw.around(0, 0.08)) * math.tau / (count + 1)
        radius, heading = draw.around(_AROUND, 0.012), bearing + way * math.pi / 2 + draw.around(0, 0.3)
        at = _MIDDLE + radius * math.cos(bearing), radius * math.sin(bearing)
        eyelets.append(scene.add(Eyelet(f"{colour} eyelet", colour, bore), at, heading, table.top))
    wanted = eyelets[:count]
    fixed = complex(_MIDDLE + way * side * 0.06, side * 0.22)
    stops = [fixed, *(complex(*eyelet.start[:2, 3]) for eyelet in wanted)]
    length = float(np.abs(np.diff(stops)).sum()) + 0.04 * count + 0.2
    cord = scene.add(Rope(_laid_out(fixed, side, way, length, draw), "cord", 0.004, tip=TIP), on=table.top)

    def threaded(name: str, through: Sequence[Eyelet], only: bool) -> str:
        def holds(world: KitWorld) -> bool:
            line, order = world.points(cord.name), [(eyelet.name, 1) for eyelet in through]
            found = passes(line, eyelets)
            return found == order == passes(line[:-1], eyelets) if only else found[: len(order)] == order

        return scene.measure(f"cord.{name}", holds)

    stages = [stage("take hold of the cord", "pick up", "relation", Gripped(cord), on=cord)]
    for done, eyelet in enumerate(wanted, 1):
        clause = f"the {('first', 'second', 'third')[done - 1]} eyelet that the cord runs through, from its fixed end, "
        clause += f"is the {eyelet.name}, in the direction of the arrow"
        holds = Holds(threaded(f"through {done}", wanted[:done], False), clause, [cord.name, eyelet.name])
        stages.append(stage(f"thread the {eyelet.name}", "thread", "material", holds, on=cord, after=stages[-1]))
    names = [eyelet.name for eyelet in wanted]
    clause = f"the cord runs through {listed(names)} in that order and direction, once each, and through no other, "
    clause += "with all of its tip out beyond the last"
    left = Holds(threaded("threaded", wanted, True), clause, [eyelet.name for eyelet in eyelets]), Lying(cord)
    stages.append(stage("leave it threaded", "place", "material", *left, on=cord, after=stages[-1], lasting=True))
    text = (
        f"Thread the blue cord through the {', then the '.join(names)}, each in the direction of the arrow at its "
        f"foot. The eyelets are upright rings, {bore * 1000:g} mm across inside, fixed to the table. The cord is 8 mm "
        f"thick. One end is fixed under a steel cap; the other is a stiff yellow tip, {TIP * 100:g} cm long. A loop "
        "that is pushed through an eyelet without the tip does not count as running through it."
    )
    return Goal(text, stages, [passed_through(cord, eyelets), dropped(cord)])


def passes(line: Array, eyelets: Sequence[Eyelet]) -> list[tuple[str, int]]:
    """The eyelets that a line runs through in turn, with the arrow (1) or against it. There and back cancels out."""
    kept: list[tuple[str, int]] = []
    for _, name, way in sorted((at, eyelet.name, way) for eyelet in eyelets for at, way in eyelet.passes(line)):
        kept = kept[:-1] if kept[-1:] == [(name, -way)] else [*kept, (name, way)]
    return kept


def _laid_out(fixed: complex, side: int, way: int, length: float, draw: Draw) -> Array:
    """Away from the eyelets, round a wide bend, and back toward the first of them."""
    run = np.linspace(0, length, 200)
    bent = np.clip((run / (length - TIP) - 0.2) / 0.7, 0, 1)
    headings = side * math.pi / 2 - way * 0.5 + way * draw.around(4.0, 0.15) * bent
    flat = fixed + np.cumsum(np.exp(1j * headings)) * run[1]
    return np.column_stack([flat.real, flat.imag, 0 * run])
