"""Pour from a jug up to a mark. The liquid is a proxy: beads without friction."""

from functools import partial

from efe_sim.conditions import Between
from efe_sim.kit import Draw, Foul, Goal, Scene, degrees, family, looks, pick_up, put, stage, tipped, workbench
from efe_sim.kit.beads import Beads, MarkedCup
from efe_sim.kit.predicates import Left
from efe_sim.kit.tableware import Jug, Mat


@family(
    robot="panda",
    horizon=240,
    levels={
        "one-cup": {"marks": [(0.036, 0.044)], "band": 0.024, "spare": 3},
        "two-cups": {"marks": [(0.028, 0.032), (0.038, 0.042)], "band": 0.02, "spare": 1},
    },
)
def pour_beads(scene: Scene, draw: Draw, marks: list[tuple[float, float]], band: float, spare: int) -> Goal:
    table, scene.spec.option.timestep = workbench(scene, looks.WALNUT), 0.0025
    side = draw.choice(-1, 1)
    mat = scene.add(Mat("green", 0.26), (draw.around(0.54, 0.03), side * draw.around(0.32, 0.04)), on=table.top)
    jug = scene.add(Jug(), heading=side * draw.around(0.5, 0.3), on=mat.top)
    beads = jug.beads = Beads(scene, 24, jug)

    held, cups, filled = pick_up(jug), [], []
    for colour, span, y in zip(draw.shuffled(["black", "purple"]), marks, (0.04, 0.24), strict=False):
        low, where = draw.uniform(*span), (draw.around(0.64, 0.04), -side * draw.around(y, 0.04))
        cup = scene.add(MarkedCup(f"{colour}-marked cup", (low, low + band), colour), where, on=table.top)
        eye, focus = (where[0] + 0.3, where[1], table.height + 0.06), (*where, table.height + 0.06)
        scene.camera(f"{colour}_cup", f"level with the {cup.name}", eye, focus, 35)
        level = scene.measure(f"level in the {cup.name}", partial(beads.level, cup=cup))
        conditions = Between(level, *cup.marks, of=cup.name), Left(cup)
        filled.append(stage(f"fill the {cup.name}", "put in", "material", *conditions, after=held, lasting=True))
        cups.append(cup)

    spilled = scene.measure("number of beads spilled", lambda world: beads.lying(world, table.height))
    touched = scene.measure("number of beads that the robot touches", beads.touched)
    text = (
        f"Pour beads from the jug until {'each' if cups[1:] else 'the'} clear cup is filled to between its two "
        "coloured rings, then stand the jug back on the green mat. The beads have no friction, and stand for a "
        "liquid. A cup's level is the top of its highest bead, measured from the cup's underside. A bead is spilled "
        "once it is down on the table, or lower."
    )
    fouls = [
        Foul("spilled too much", Between(spilled, spare + 1, unit="")),
        Foul("touched the beads", Between(touched, 1, unit="")),
        *(tipped(cup, degrees(15)) for cup in cups),
    ]
    return Goal(text, [held, *filled, put(jug, mat.top, after=filled, upright=degrees(5))], fouls)
