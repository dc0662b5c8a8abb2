"""Fold a napkin along the lines that are stitched on it, in a given order.

As a proxy for fabric, the napkin is an elastic sheet of 200 triangles, 4 mm thick. It bends only along their edges,
which are about 3 cm long.
"""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from efe_sim.conditions import Condition
from efe_sim.kit import Draw, Goal, Scene, dropped, family, stage
from efe_sim.kit.cloth import Cloth, Crease, Shaped, flat, folded
from efe_sim.kit.soft import Holds, Lying, close_bench
from efe_sim.kit.touch import Gripped, listed
from efe_sim.kit.world import KitWorld


@family(
    robot="panda",
    horizon=60,
    levels={
        "triangle": {"pattern": "triangle"},
        "envelope": {"pattern": "envelope", "horizon": 90},
    },
)
def fold_cloth(scene: Scene, draw: Draw, pattern: str) -> Goal:
    table, side = close_bench(scene), draw.uniform(0.26, 0.29)
    diagonal = draw.choice(1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j) / math.sqrt(2)
    flap = side * 0.4 / math.sqrt(2)
    creases, dot = {
        "triangle": ([Crease(diagonal, 0, "red")], -diagonal * side / 4),
        "envelope": ([Crease(diagonal, flap, "red"), Crease(-diagonal, flap, "blue")], 0j),
    }[pattern]
    at = draw.around(0.48, 0.03), draw.around(0, 0.06)
    cloth = scene.add(Cloth(side, "yellow", creases, dot), at, draw.around(0, 0.4), table.top)

    stages = [stage("take hold of the cloth", "pick up", "relation", Gripped(cloth), on=cloth)]
    for count, crease in enumerate(creases, 1):
        last = count == len(creases)
        conditions = _folded_along(cloth, creases[:count], 0.02 if last else 0.03)
        conditions += [flat(cloth, 0.04), Lying(cloth)] if last else []
        name = f"fold along the {crease.colour} line"
        stages.append(stage(name, "place", "material", *conditions, on=cloth, after=stages[-1], lasting=last))
    lines = ", then the ".join(f"{crease.colour} line" for crease in creases)
    text = (
        f"Fold the yellow cloth along its dashed lines: the {lines}. The part with the black dot stays at the bottom, "
        "face up: a fold lays all that is on the other side of its line over it. The cloth is 4 mm thick, is mostly "
        "white on its back, and may end up anywhere on the table."
    )
    return Goal(text, stages, [dropped(cloth)])


def _folded_along(cloth: Cloth, creases: Sequence[Crease], within: float) -> list[Condition]:
    pattern, layers = folded(cloth.places, creases)
    lines = listed([crease.colour + " line" for crease in creases])
    together = np.abs(pattern - pattern[:, None]) < 1e-6
    pairs = (together & np.outer(layers == low, layers == high) for low, high in combinations(np.unique(layers), 2))
    overlaps = [np.nonzero(pair) for pair in pairs if pair.sum() > 2]

    def stacked(world: KitWorld) -> bool:
        heights = cloth.points(world)[:, 2]
        return all(heights[lower].mean() < heights[upper].mean() for lower, upper in overlaps)

    order = "each part that was folded over is on top of the parts that it was to be laid on"
    return [
        Shaped(cloth, f"folded exactly along {lines}", [pattern], within),
        Holds(cloth.scene.measure(f"cloth.stacked {len(creases)}", stacked), order, [cloth.name]),
    ]
