"""Carry a load on a chain over a fence, and set it down gently: on a crate, or at the bottom of a narrow shaft.

The chain is a proxy: four rigid links on ball joints.
"""

import math
from dataclasses import dataclass

from efe_sim.conditions import Between, Beyond, Near, Touching, amount
from efe_sim.kit import Draw, Foul, Goal, Prop, Scene, degrees, family, flight, looks, stage
from efe_sim.kit.geometry import X, apply
from efe_sim.kit.machines import hung
from efe_sim.kit.predicates import Tilted
from efe_sim.kit.touch import Hit
from efe_sim.kit.world import KitWorld

HEIGHT, _RADIUS, _LINKS = 0.08, 0.05, 4
_STAND, _CRATE, _SHAFT = 1.0, 0.3, 0.35


@dataclass
class Stand(Prop):
    """Two rails along its x, between which the load hangs."""

    name: str = "stand"
    loose = False

    def build(self) -> None:
        for y in (-0.24, 0.24):
            self.box((0.8, 0.05, 0.04), (0, y, _STAND - 0.02), looks.STEEL)
            for x in (-0.35, 0.35):
                self.box((0.04, 0.04, _STAND - 0.04), (x, y, _STAND / 2 - 0.02), looks.STEEL)


@dataclass
class Fence(Prop):
    """Across the whole hall."""

    height: float
    name: str = "fence"
    loose = False

    def build(self) -> None:
        self.block((-0.02, -2.5, 0), (0.02, 2.5, self.height), looks.OAK)


@dataclass
class Crate(Prop):
    name: str = "crate"
    loose = False

    def build(self) -> None:
        self.block((-0.25, -0.25, 0), (0.25, 0.25, _CRATE), looks.WALNUT)
        self.target = self.part("target", (0, 0, _CRATE))
        self.target.cylinder(_RADIUS + 0.02, (0, 0, 0), (0, 0, 0.001), looks.plastic("yellow"), solid=False)


@family(
    robot="x500",
    resets=3,
    levels={
        "crate": {"horizon": 30, "within": 0.08, "gently": 0.4},
        "shaft": {"horizon": 16, "within": 0.025, "gently": 0.2, "shaft": 0.17},
    },
)
def sling_load(scene: Scene, draw: Draw, within: float, gently: float, shaft: float = 0.0) -> Goal:
    room, start = flight.hall(scene, 3.0, 2.5), (-1.3, draw.around(0, 0.5))
    scene.add(Stand(), start)
    scene.place_robot((*start, _STAND))
    fence = scene.add(Fence(draw.uniform(0.6, 0.9)))
    goal = draw.around(1.3, 0.25), draw.around(0, 0.8)
    crate = scene.add(Crate(), goal)
    scene.camera("hall", "at the end of the fence", (-0.6, -4.0, 2.5), (0, 0, 0.95), 48)
    scene.camera("crate", "beyond the crate, looking back", (2.9, 1.2, 1.9), (1.1, 0, 0.6), 55)
    scene.camera("top", "above the hall; +x is up and +y is left", (0, 0, 5.5), (0, 0, 0), 50, X)
    obstacles = [room, room.walls, fence]
    if shaft:
        obstacles.append(walls := crate.part("shaft", (0, 0, _CRATE)))
        walls.open_box((-shaft / 2, -shaft / 2, -0.002), (shaft / 2, shaft / 2, _SHAFT), looks.GLASS, 0.008)

    hook = scene.cargo("hook", 0.01, (0, 0, -flight.BELLY["x500"]))
    hook.cylinder(0.008, (0, 0, 0), (0, 0, 0.05), looks.STEEL)
    length, last, drop, links = round(draw.uniform(0.6, 0.75), 2), hook, 0.0, []
    for index in range(_LINKS):
        links.append(last := hung(last, f"link {index + 1}", drop, 0))
        last.mass, drop = 0.015, length / _LINKS
        last.rod(0.004, (0, 0, -0.004), (0, 0, 0.004 - drop), looks.plastic("black"))
    load = hung(last, "load", drop, HEIGHT)
    load.mass = round(draw.uniform(0.3, 0.6), 2)
    load.cylinder(_RADIUS, (0, 0, 0), (0, 0, HEIGHT), looks.plastic("red"))

    def slack(world: KitWorld) -> float:
        return length - math.dist(world.pose(hook)[:3, 3], apply(world.pose(load), (0, 0, HEIGHT)))

    flown = flight.take_off()
    across = stage("clear the fence", "navigate", "body", Beyond("load", "fence", "+x", 0.1), after=flown)
    down = stage("touch down", "stabilise", "dynamic", Touching("load", "crate"), after=across)
    stands = Near("load", "target", within), Tilted(load, most=degrees(5))
    loose = Between(scene.measure("chain's slack", slack), 0.01), flight.thrust(scene, 18)
    left = stage("stand the load on the target", "place", "dynamic", *stands, *loose, after=down, lasting=True)
    text = (
        f"Carry the red load over the fence and stand it on the yellow target, {'in the clear shaft ' * bool(shaft)}on "
        f"the crate. Then hover there with the chain slack. The load weighs {load.mass:g} kg and is "
        f"{amount(2 * _RADIUS)} across, and its position is the centre of its underside. The chain is "
        f"{amount(length)} long, from {amount(flight.BELLY['x500'])} below the drone's centre; its slack is that "
        "length less the distance between its ends."
    )
    fouls = [
        Foul("crashed", Hit(obstacles, [load])),
        Foul("touched the crate", Hit([crate])),
        flight.hard_landing("load", crate, gently),
    ]
    return Goal(text, [flown, across, down, left], fouls)
