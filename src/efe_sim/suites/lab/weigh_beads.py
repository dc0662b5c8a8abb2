"""Weigh out beads on a balance, whose display is the only way to learn what they weigh. It is not tared, and success is
hidden. At `mixed` there are three kinds of bead.

The balance is a pan on a spring, so it also shows a gripper that leans on it.
"""

import itertools
from dataclasses import dataclass

import numpy as np

from efe_sim.conditions import Between
from efe_sim.kit import Draw, Goal, Prop, Scene, dropped, family, looks, stage
from efe_sim.kit.geometry import X, Z, apply
from efe_sim.kit.predicates import Left
from efe_sim.kit.world import KitWorld
from efe_sim.suites.lab.display import display
from efe_sim.suites.lab.ware import CASING, RULES, bench

RADIUS, _HALF = 0.011, 0.075
_PAN, _SPRING, _TOP = 0.15, 2000, 0.05


@dataclass
class Bead(Prop):
    """Its origin is its centre."""

    name: str
    colour: str
    mass: float | None

    def build(self) -> None:
        ball = self.ball(RADIUS, look=looks.plastic(self.colour))
        ball.condim, ball.friction = 6, (0.6, 0.005, 0.001)


@dataclass
class Balance(Prop):
    offset: float  # Grams that it shows when it is empty.
    name: str = "balance"
    loose = False

    def build(self) -> None:
        self.block((-0.09, -0.09, 0), (0.11, 0.09, _TOP - 0.01), CASING)
        feel = {"spring": _SPRING, "rest": -_PAN * 9.81 / _SPRING, "damping": 35}
        self.pan = pan = self.slide("pan", (0, 0, _TOP), (0, 0, -1), (-0.003, 0.005), **feel)
        pan.mass = _PAN
        pan.open_box((-_HALF, -_HALF, 0), (_HALF, _HALF, 0.012), looks.plastic("yellow"))

        def grams(world: KitWorld) -> float:
            return self.offset + 1000 * _SPRING * world.position(pan) / 9.81

        self.screen = display(self, "display", (0.1102, 0, 0.02), (X, Z), 0.028, grams, 4, self.offset, 1)
        self.label("g", (0.016, 0.016), (0.11, 0.05, 0.016), X)


@family(
    robot="panda",
    horizon=120,
    hide_success=True,
    levels={"alike": {"kinds": 1, "each": 6}, "mixed": {"kinds": 3, "each": 3}},
    **RULES,
)
def weigh_beads(scene: Scene, draw: Draw, kinds: int, each: int) -> Goal:
    table, side = bench(scene), draw.choice(-1, 1)
    at = draw.around(0.55, 0.03), side * draw.around(0.16, 0.03)
    balance = scene.add(Balance(round(draw.uniform(12, 60), 1)), at, draw.around(0, 0.2), table.top)
    screen = balance.screen.start
    scene.camera("display", "facing the balance's display", apply(screen, (0, 0, 0.2)), screen[:3, 3], 25)

    spans = draw.shuffled([(3, 5), (7, 10), (14, 20)]) if kinds > 1 else [(4, 14)]
    grams = {
        colour: round(draw.uniform(*span), 1) for colour, span in zip(("red", "green", "blue"), spans, strict=False)
    }
    counts = draw.choice(
        *(c for c in itertools.product(range(1, each + 1), repeat=kinds) if 1 < sum(c) - kinds + 1 < 5)
    )
    middle = draw.around(0.55, 0.03), -side * draw.around(0.17, 0.03)
    spots = draw.shuffled(list(itertools.product((-0.07, 0, 0.07), repeat=2)))
    beads = []
    for (colour, number), spot in zip(itertools.product(grams, range(1, each + 1)), spots, strict=False):
        x, y = (draw.around(a + b, 0.008) for a, b in zip(middle, spot, strict=True))
        bead = Bead(f"{colour} bead {number}", colour, grams[colour] / 1000)
        beads.append(scene.add(bead, (x, y, RADIUS), on=table.top))
    target = round(float(np.dot(counts, list(grams.values()))), 1)
    scene.secret = [bead for index, bead in enumerate(beads) if index % each < counts[index // each]]

    def weighed(world: KitWorld) -> float:
        pan = world.pose(balance.pan)
        places = (world.data.xpos[[world.bodies[bead.name] for bead in beads]] - pan[:3, 3]) @ pan[:3, :3]
        lying = (np.abs(places - (0, 0, RADIUS)) < (_HALF, _HALF, 0.003)).all(axis=1)
        held = [
            any(
                (bead.name, part) in world.contacts() or (part, bead.name) in world.contacts()
                for part in ("gripper", "robot")
            )
            for bead in beads
        ]
        return 1000 * float(np.dot(lying & ~np.array(held), [bead.mass or 0 for bead in beads]))

    mass = scene.measure("mass of the beads that lie in the pan, let go,", weighed)
    begun = stage("put a bead in the pan", "put in", "material", Between(mass, 1, unit="g", of=balance.screen.name))
    right = Between(mass, target - 0.25, target + 0.25, "g"), Left(balance.pan)
    done = stage("reach the target", "put in", "information", *right, after=begun, lasting=True)
    text = (
        f"Put {target:g} g of beads in the balance's yellow pan. Beads of one colour weigh the same. The balance shows "
        f"grams, and has not been set to zero. A bead is {2000 * RADIUS:g} mm across."
    )
    return Goal(text, [begun, done], [dropped(bead) for bead in beads])
