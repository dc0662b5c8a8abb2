"""Get a spiked ball out of a cage. Its spikes span more than the one opening, and have to be turned out one by one."""

import math
from dataclasses import dataclass

import numpy as np

from efe_sim.conditions import Between
from efe_sim.kit import Draw, Goal, Handle, Prop, Scene, degrees, dropped, family, geometry, looks, pick_up, put, stage
from efe_sim.kit.geometry import X, Z
from efe_sim.kit.hard import forced
from efe_sim.kit.predicates import InHand
from efe_sim.kit.world import KitWorld
from efe_sim.suites.puzzles.hardware import BRASS, METAL, RED, around, bench, hoop, tray, tube
from efe_sim.world import Array

BALL, SPIKE, RIM, OPENING, CAGE = 0.013, 0.0025, 0.003, 0.03, 0.075  # Radii.
FLOOR, LID, STEM = 0.03, 0.105, 0.135


@dataclass
class Cage(Prop):
    name: str = "plinth"
    loose = False
    friction = METAL

    def build(self) -> None:
        self.cylinder(CAGE + 0.01, (0, 0, 0), (0, 0, FLOOR), looks.WALNUT)
        self.bars = bars = self.part("cage", (0, 0, LID))
        tube(bars, RIM, hoop(OPENING + RIM, sides=20), BRASS)
        tube(bars, RIM, hoop(CAGE, sides=20), BRASS)
        for top in hoop(CAGE, sides=20)[1:]:
            bars.rod(0.002, top, top - (0, 0, LID - FLOOR), BRASS)
        inner = OPENING + RIM
        pane = [(inner, -0.002), (CAGE, -0.002), (CAGE, 0.002), (inner, 0.002)]
        bars.lathe(pane, look=looks.GLASS, solid=False)
        for angle in np.arange(12) * math.tau / 12:
            at = around(angle, (inner + CAGE - 0.002) / 2)
            bars.box((CAGE - 0.002 - inner, 0.04, 0.005), at, turn=geometry.turn(Z, angle), seen=False)


@dataclass
class Hedgehog(Prop):
    """Its origin is the middle of its ball, and `tips` are where its spikes end, the three that it stands on too."""

    tips: Array
    name: str = "hedgehog"
    mass: float | None = 0.1
    friction = METAL

    def build(self) -> None:
        self.ball(BALL, look=RED)
        for tip in (*self.tips, (0, 0, STEM - 0.02)):
            self.rod(SPIKE, (0, 0, 0), tip, looks.CHROME)
        self.box((0.014, 0.012, 0.03), (0, 0, STEM - 0.005), looks.plastic("green"))
        self.handle = Handle((0, 0, STEM), X)


@family(
    robot="panda",
    horizon=150,
    levels={
        "three-spikes": {"spikes": 3, "length": 0.034, "robot": "aloha"},
        "four-spikes": {"spikes": 4, "length": 0.035},
        "five-spikes": {"spikes": 5, "length": 0.034, "robot": "gen3"},
    },
)
def free_hedgehog(scene: Scene, draw: Draw, spikes: int, length: float) -> Goal:
    x, facing = (-0.1, -90) if scene.robot.name == "aloha" else (0.48, 0)
    views = {"front": (facing, 22), "left": (facing + 70, 40), "right": (facing - 70, 8)}
    table = bench(scene, x, LID + 0.01, views, away=0.45)
    at = draw.around(x, 0.03), draw.around(0, 0.03)
    plinth = scene.add(Cage(), at, draw.heading(), on=table.top)
    first, tips = draw.heading(), []
    for spike in range(spikes):
        rise = draw.around(0, degrees(14))
        bearing = first + (spike + draw.around(0, 0.1)) * math.tau / spikes
        reach = draw.around(length, 0.001)
        tips.append(around(bearing, reach, reach * math.tan(rise)))
    feet = [around(first + foot * math.tau / 3, 0.016, -0.018) for foot in range(3)]
    height = table.height + FLOOR + 0.018 + SPIKE
    hedgehog = scene.add(Hedgehog(np.array(tips + feet)), (*at, height), draw.around(0, 0.4))

    def risen(world: KitWorld) -> float:
        heights = geometry.apply(world.pose(hedgehog), hedgehog.tips[:spikes])[:, 2]
        return int(np.count_nonzero(heights > table.height + LID + RIM))

    out = scene.measure("number of long spikes whose tips are above the lid", risen)
    stages = [pick_up(hedgehog, by=0.01)]
    for name, conditions in (
        ("turn two spikes out", [Between(out, 2, unit="")]),
        ("take the hedgehog out", [Between(out, spikes, unit=""), InHand(hedgehog, LID - FLOOR)]),
    ):
        stages.append(stage(name, "adjust pose", "pose", *conditions, on=hedgehog, after=stages[-1]))
    stages.append(put(hedgehog, tray(scene, draw, table, x, 0.24), after=stages[-1]))
    text = (
        f"The hedgehog is a red ball with {spikes} long steel spikes, three short feet, and a stem that ends in a "
        f"green tab. It stands in a brass cage, whose glass lid has a round opening {OPENING * 2000:g} mm across. "
        "Get it out of the cage and leave it in the blue tray."
    )
    return Goal(text, stages, [dropped(hedgehog), forced(hedgehog, plinth.bars)])
