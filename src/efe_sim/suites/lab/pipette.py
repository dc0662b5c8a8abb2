"""Pipette stated volumes between named wells of a microplate, which may lie either way round. At `mixtures` each well
gets its own share of dye and water.

The liquid is a proxy: volumes that the plunger moves while the tip is under the surface. Nothing clings to the tip, and
a well shows its contents as a colour on its floor.
"""

import itertools
import math
import string

import numpy as np

from efe_sim.conditions import Between, amount
from efe_sim.kit import Draw, Foul, Goal, Scene, family, stage
from efe_sim.kit.touch import Hit
from efe_sim.kit.world import KitWorld
from efe_sim.stages import Stage
from efe_sim.suites.lab.plates import FLOOR, PIPETTOR, STROKE, TIP, Liquid, Plate
from efe_sim.suites.lab.ware import RULES, bench, overhead

type Well = tuple[int, int]

_LARGE = {"shape": (4, 6, 0.0193, 0.017), "capacity": 1000, "stock": 3000}
_SMALL = {"shape": (8, 12, 0.009, 0.011), "capacity": 200, "stock": 560}


def _named(well: Well) -> str:
    return f"{string.ascii_uppercase[well[0]]}{well[1] + 1}"


@family(
    robot=PIPETTOR,
    horizon=120,
    levels={
        "24-well": _LARGE | {"count": 1},
        "96-well": _SMALL | {"count": 3},
        "mixtures": _SMALL | {"count": 3, "mixed": True},
    },
    **RULES,
)
def pipette(
    scene: Scene,
    draw: Draw,
    shape: tuple[int, int, float, float],
    capacity: int,
    stock: int,
    count: int,
    mixed: bool = False,
) -> Goal:
    table, heading = bench(scene), draw.around(draw.choice(0, math.pi), 0.5)
    plate = scene.add(Plate(*shape), (draw.around(0.58, 0.03), draw.around(0, 0.04)), heading, table.top)
    overhead(scene, "plate", (0.58, 0, table.height), 0.55, 24)
    wells: list[Well] = draw.shuffled(list(itertools.product(range(plate.rows), range(plate.columns))))
    (dye, water), targets, filled = wells[:2], wells[2 : 2 + count], np.zeros((plate.rows, plate.columns, 2))
    filled[dye][1], filled[water][0] = stock, stock * mixed
    liquid, slack = Liquid(scene, plate, capacity, filled), capacity / 50

    def holding(well: Well, volume: float, share: float, after: Stage) -> Stage:
        name = f"well {_named(well)}"
        total = scene.measure(f"volume in {name}", lambda world: liquid.wells(world)[well].sum())
        conditions = [Between(total, volume - slack, volume + slack, "µl", plate.name)]
        if mixed:
            conditions.append(Between(dyed(well), share - 2, share + 2, "%"))
        return stage(f"fill {name}", "put in", "material", *conditions, after=after, lasting=True)

    def dyed(well: Well) -> str:
        def share(world: KitWorld) -> float:
            return 100 * liquid.wells(world)[well][1] / max(liquid.wells(world)[well].sum(), 1e-9)

        return scene.measure(f"share of dye in well {_named(well)}", share)

    others = np.ones(filled.shape[:2], bool)
    others[tuple(np.transpose([dye, *[water] * mixed, *targets]))] = False
    orders = [
        (well, round(capacity * draw.uniform(0.3, 0.7) / 5) * 5, round(draw.uniform(15, 85)) if mixed else 100)
        for well in targets
    ]
    scene.secret = dye, water, orders, capacity
    drawn = stage(
        "draw liquid",
        "take out",
        "material",
        Between(scene.measure("volume in the tip", liquid.held), slack, unit="µl"),
    )
    lost = scene.measure(
        "volume spilled or in other wells", lambda w: liquid.spilled(w) + liquid.wells(w)[others].sum()
    )
    fouls = [
        Foul("spilled", Between(lost, slack, unit="µl")),
        Foul("crashed the pipette", Hit([plate, table], [liquid.pipette])),
    ]
    if mixed:
        fouls += [
            Foul("tainted the water", Between(dyed(water), 1, unit="%")),
            Foul(
                "diluted the dye",
                Between(
                    scene.measure(f"water in well {_named(dye)}", lambda w: liquid.wells(w)[dye][0]), slack, unit="µl"
                ),
            ),
        ]
    wanted = [f"{volume} µl{f' with {share}% of dye' * mixed} in {_named(well)}" for well, volume, share in orders]
    text = (
        f"Use the pipette to put {', '.join(wanted)}. Well {_named(dye)} holds {stock} µl of purple dye"
        f"{f', and well {_named(water)} as much water' * mixed}. The plate has {plate.rows} lettered rows of "
        f"{plate.columns} square wells, {amount(plate.width)} wide and {amount(plate.depth)} deep, at a pitch of "
        f"{amount(plate.pitch)}; their floors are {amount(FLOOR)} above the table. The pipette's tip is {amount(TIP)} "
        f"along the tool frame's z. The joint `plunger` draws in {capacity} µl as it goes from 0 to {STROKE} m, and "
        "pushes that out on its way back. It draws liquid only while the tip is under the surface, and what it pushes "
        "out is spilled unless the tip is below a well's rim. Liquids mix at once."
    )
    return Goal(text, [drawn, *(holding(*order, drawn) for order in orders)], fouls)
