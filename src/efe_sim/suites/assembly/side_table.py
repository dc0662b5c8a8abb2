"""Screw legs into a tabletop that lies upside down, each in the hole that the instructions show, and stand the table
up. The thread is a proxy: once a leg on the bottom of its hole is turned clockwise, a helical joint holds it."""

import itertools
from dataclasses import dataclass

from efe_sim.kit import Draw, Goal, Prop, Scene, degrees, family, geometry, looks
from efe_sim.kit.fits import Joined, Plug, Thread
from efe_sim.kit.geometry import X, Z
from efe_sim.kit.holes import Hole, board, pin
from efe_sim.robots.servos import make_rubber
from efe_sim.suites.assembly.manual import SEE, Manual, Step
from efe_sim.suites.assembly.workshop import BIRCH, COLOURS, PLAY, Bench, fitting, paint, ridges

PITCH, TURNS = 0.004, 1.5
_THICK, _STUD, _LEAD = 0.025, 0.006, 0.012  # The top; a stud's radius; how far it goes in before the thread.
_SHOULDER = _LEAD + PITCH * TURNS + 0.0002


@dataclass
class Leg(Prop):
    """It has a non-slip coating, and stands on the tip of its stud."""

    colour: str
    length: float
    mass = 0.05

    def __post_init__(self) -> None:
        self.name = f"{self.colour} leg"

    def build(self) -> None:
        pin(self, _STUD, (0, _SHOULDER + 0.002), looks.STEEL, 0.002, seen=False)
        ridges(self, _STUD, _SHOULDER, PITCH, looks.STEEL)
        self.top = _SHOULDER + self.length
        shaft = self.cylinder(0.015, (0, 0, _SHOULDER), (0, 0, self.top), paint(self.colour))
        make_rubber(shaft)
        shaft.priority = 2  # Its hardness counts over a finger's, or a table held by it would creep out of the hand.
        self.plug = Plug(self)


@dataclass
class Tabletop(Prop):
    """A light, hollow-core board, with its underside up."""

    half: tuple[float, float]
    name, mass = "tabletop", 0.3

    def build(self) -> None:
        x, y = self.half
        self.places = [(a * (x - 0.028), b * (y - 0.028)) for a, b in itertools.product((1, -1), repeat=2)]
        board(self, (-x, -y, 0), (x, y, _THICK), [Hole(at, _STUD + PLAY) for at in self.places], BIRCH, 0.022)
        for letter, (a, b) in zip("ABCD", self.places, strict=True):
            self.lathe([(0.011, 0), (0.011, 0.0003), (_STUD + PLAY, 0.0003)], (a, b, _THICK), looks.RUBBER, solid=False)
            self.label(letter, (0.026, 0.026), (a / 2, b / 2, _THICK), Z, (-1, 0, 0))
        self.wanted: list[tuple[Leg, Thread]] = []


@family(
    robot="panda",
    horizon=120,
    levels={
        "one-leg": {"loose": 1, "fitted": 0},
        "two-legs": {"loose": 2, "fitted": 0, "robot": "aloha", "horizon": 180},
        "last-leg": {"loose": 1, "fitted": 3, "horizon": 180},
        "whole": {"loose": 4, "fitted": 0, "horizon": 480},
    },
)
def side_table(scene: Scene, draw: Draw, loose: int, fitted: int) -> Goal:
    bench, length, whole = Bench(scene, draw), draw.uniform(0.13, 0.15), loose + fitted == 4
    top = bench.middle(Tabletop((draw.uniform(0.09, 0.1), draw.uniform(0.09, 0.1))), draw.heading())
    legs = [Leg(colour, length) for colour in draw.shuffled(COLOURS)[: loose + fitted]]
    for side in range(min(loose, 2)):
        bench.pack(legs[side:loose:2], side, _STUD + 2 * PLAY, 0.02, _SHOULDER)
    for leg in legs[loose:]:
        scene.add(leg)
    plugs = [leg.plug for leg in legs]
    threads = [
        Thread(top, f"hole {letter}", (*at, _THICK - _LEAD), plugs, PITCH, TURNS, tight=1.0)
        for letter, at in zip("ABCD", top.places, strict=True)
    ]
    order = draw.shuffled(threads)
    if scene.robot.name == "aloha":  # Each leg's hole is on its own arm's side.
        order.sort(key=lambda thread: (top.start @ thread.frame)[0, 3] * legs[0].start[0, 3], reverse=True)
        order = [order[draw.choice(0, 1)], order[draw.choice(2, 3)]]
    pairs = list(zip(legs, order, strict=False))
    top.wanted = pairs[:loose]
    for leg, thread in pairs[loose:]:
        thread.begin_with(leg.plug)

    stages, steps, anywhere = [], [], loose == 1
    for leg, thread in top.wanted:
        where = "any hole" if anywhere else "the hole that the instructions show for it"
        clause = f"the {leg.name} is screwed into {where}"
        tight = Joined(clause, threads if anywhere else [thread], [leg], degrees(30), count=1)
        stages += fitting(f"screw in the {leg.name}", "screw", [leg], tight, alone=loose <= 2)
        caption = f"The {leg.name} into {thread.name if whole or not anywhere else where}: {TURNS:g} turns clockwise"
        steps.append(Step(caption, {leg.name: thread.mate(leg.plug)}, turn=True))
    if fitted:
        others = Joined("the other legs are still screwed in", order[loose:], legs[loose:], degrees(30))
        stages[-1:] = fitting(stages[-1].name, "screw", legs[:1], tight, others, alone=True)[-1:]
    if whole:
        done = bench.rests("stand the table up", "the side table stands on its legs", [top, *legs], stages, (0, 0, -1))
    else:
        done = bench.rests("let go", "the tabletop lies with its holes up", [top, *legs], stages)

    ending = "Stand it on its legs" if whole else "Leave it upside down"
    placed = {leg.name: thread.mate(leg.plug) for leg, thread in pairs[loose:]}
    standing = geometry.turn(X, degrees(180 * whole))
    manual = Manual("Side table", top, (0, 0, 0.08), steps, placed, ending, standing)
    text = (
        f"A small side table is being built on the workbench, its wooden tabletop upside down. Screw in "
        f"{'the leg that stands' if loose == 1 else 'the legs that stand'} in the white packing, which is fixed to the "
        f"workbench{', then turn the table over onto its legs' * whole}. {SEE} A leg's steel stud drops "
        f"{_LEAD * 1000:g} mm into a hole. There a right-hand thread catches it as soon as it is turned clockwise, and "
        f"draws it in by {PITCH * 1000:g} mm a turn until it stops, tight, after {TURNS:g} turns. Pushing does not "
        "advance it. The tabletop is free to slide."
    )
    return Goal(text, [*stages, done], bench.fouls([top, *legs]), pictures=manual.pictures)
