"""Unscrew a sample tube's cap, lay it in a dish, and stand the open tube in a rack without tipping it. At `keyed` the
holder keeps the tube from turning; at `two-hands` the other arm has to.

The thread is a proxy: a helical joint. The liquid does not move, and tipping the tube stands for spilling it.
"""

import math
from dataclasses import dataclass

from efe_sim.conditions import Between, Near
from efe_sim.kit import Draw, Goal, Prop, Scene, degrees, dropped, family, looks, put, stage, tipped
from efe_sim.kit.containers import Bin
from efe_sim.kit.fits import Plug, Thread
from efe_sim.kit.predicates import Left
from efe_sim.suites.lab.ware import CAP, CAP_HEIGHT, CASING, LENGTH, RADIUS, RULES, Rack, bench, glass, sleeve

_PITCH, _FOOT, _PEDESTAL = 0.003, 0.018, 0.12


@dataclass
class OpenTube(Prop):
    """It stands on a square foot."""

    name: str = "tube"
    thread: Thread | None = None

    def build(self) -> None:
        glass(self, 30)
        self.box((_FOOT, _FOOT, 0.014), (0, 0, 0.007), looks.GLASS)
        self.rod(RADIUS, (0, 0, 0.012 + RADIUS), (0, 0, LENGTH - 0.006 - RADIUS), seen=False)
        self.cylinder(RADIUS, (0, 0, 0.06), (0, 0, LENGTH - 0.004), seen=False)


@dataclass
class Cap(Prop):
    """It is felt as solid."""

    name: str = "cap"
    mass: float | None = 0.006

    def build(self) -> None:
        self.cylinder(CAP, (0, 0, 0), (0, 0, CAP_HEIGHT), looks.plastic("orange"))
        self.box((1.6 * CAP, 0.003, 0.001), (0, 0, CAP_HEIGHT), looks.ENAMEL, solid=False)


@dataclass
class Holder(Prop):
    keyed: bool
    name: str = "holder"
    loose = False

    def build(self) -> None:
        self.box((0.06, 0.06, _PEDESTAL), (0, 0, _PEDESTAL / 2), CASING, friction=0.2)
        self.place = sleeve(self, (0, 0, _PEDESTAL), looks.STEEL)
        for y in (-_FOOT / 2 - 0.003, _FOOT / 2 + 0.003) if self.keyed else ():
            self.box((0.02, 0.005, 0.01), (0, y, _PEDESTAL + 0.005), seen=False, friction=0.2)


@family(
    robot="panda",
    horizon=120,
    levels={
        "keyed": {"turns": 0.75, "keyed": True},
        "two-hands": {"robot": "panda-pair", "turns": 1.5, "keyed": False},
    },
    **RULES,
)
def uncap_tube(scene: Scene, draw: Draw, turns: float, keyed: bool) -> Goal:
    table, heading = bench(scene), draw.around(0, 0.6)
    holder = scene.add(Holder(keyed), (draw.around(0.48, 0.03), draw.around(-0.03, 0.03)), heading, table.top)
    tube, cap = scene.add(OpenTube(), holder.place[:3, 3], heading), scene.add(Cap())
    seat = 0, 0, LENGTH - 0.002 + _PITCH * turns
    thread = tube.thread = Thread(tube, "neck", seat, [plug := Plug(cap)], _PITCH, turns, radius=RADIUS, torque=0.05)
    thread.begin_with(plug, heading=draw.heading())
    dish = scene.add(
        Bin("dish", size=(0.11, 0.11, 0.02)), (draw.around(0.36, 0.03), draw.around(-0.24, 0.04)), on=table.top
    )
    colours = draw.shuffled(["red", "green", "yellow"])
    rack = scene.add(Rack(colours), (draw.around(0.58, 0.02), draw.around(-0.25, 0.04)), draw.around(0, 0.4), table.top)
    colour = draw.choice(*colours)
    place = rack.part(f"{colour} sleeve's floor", (0.06 * (colours.index(colour) - 1), 0, 0.008))
    scene.secret = place

    turned = scene.measure("angle by which the cap has been unscrewed", thread.left)
    loose = Between(turned, turns * math.tau - degrees(30), unit="rad", of=cap.name)
    unscrewed = stage("unscrew the cap", "screw", "mechanism", loose, on=cap)
    laid = put(cap, dish.inside, after=unscrewed)
    stands = Near(tube.name, place.name, 0.006), Left(tube)
    racked = stage("rack the tube", "insert", "relation", *stands, on=tube, after=unscrewed, lasting=True)
    text = (
        f"Unscrew the tube's orange cap, anticlockwise from above, and lay it in the blue dish. Stand the open tube in "
        f"the {colour} sleeve of the rack. The cap takes 0.05 N m, and comes free just after {360 * turns:g} degrees. "
        f"The tube {'cannot turn' if keyed else 'turns freely'} in its holder; its position is the middle of its foot."
    )
    fouls = [tipped(tube, degrees(30)), dropped(cap)]
    return Goal(text, [unscrewed, laid, racked], fouls, hidden=[place.name])
