"""Press dowels into the legs of a stool, then press its seat onto all four at once. The legs stand in a trapezium, so
the seat fits only one way round. The tight fit is a proxy: past a loose mouth, a dowel slides under 8 N or more."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from efe_sim.kit import Draw, Goal, Prop, Scene, family, geometry, stage
from efe_sim.kit.fits import Joined, Plug, PressFit
from efe_sim.kit.holes import Hole, Slot, board, pin
from efe_sim.kit.looks import Look
from efe_sim.suites.assembly.manual import SEE, Manual, Step
from efe_sim.suites.assembly.workshop import BIRCH, PLAY, Bench, fitting, paint

type Places = list[tuple[float, float]]

RADIUS, LENGTH, SEAT, FORCE = 0.007, 0.05, 0.024, 8.0
_IN_LEG, _IN_SEAT = (0.014, 0.016), (0.01, 0.0098)  # The loose and the tight part of a hole.
_BEECH = Look((0.9, 0.55, 0.25), gloss=0.1)
_WITHIN = 0.0015


@dataclass
class Dowel(Prop):
    name: str
    mass = 0.006

    def build(self) -> None:
        pin(self, RADIUS, (0, LENGTH), _BEECH, 0.002)
        self.plugs = [Plug(self), Plug(self, (0, 0, LENGTH), (0, 0, -1))]


@dataclass
class Base(Prop):
    """Four legs, glued to their stretchers."""

    places: Places
    height: float
    look: Look
    name, mass = "base", 0.5

    def build(self) -> None:
        for x, y in self.places:
            low, high = (x - 0.016, y - 0.016, 0), (x + 0.016, y + 0.016, self.height)
            board(self, low, high, [Hole((x, y), RADIUS + PLAY)], self.look, sum(_IN_LEG) + 0.001)
        for start, end in pairwise([*self.places, self.places[0]]):
            self.cylinder(0.008, (*start, 0.035), (*end, 0.035), self.look)
        self.holes: list[PressFit] = []


@dataclass
class Seat(Prop):
    """With two finger slots, and a bar between them."""

    places: Places
    name, mass = "seat", 0.38

    def build(self) -> None:
        x, y = np.abs(self.places).max(axis=0) + 0.025
        slots = [Slot((0, side * 0.031), (0.07, 0.04)) for side in (-1, 1)]
        board(self, (-x, -y, 0), (x, y, SEAT), [*(Hole(at, RADIUS + PLAY) for at in self.places), *slots], BIRCH)
        self.holes: list[PressFit] = []


@family(
    robot="panda",
    horizon=120,
    levels={
        "one-dowel": {"loose": 1, "fitted": 0},
        "seat": {"loose": 0, "fitted": 4, "robot": "gen3"},
        "whole": {"loose": 4, "fitted": 0, "robot": "aloha", "horizon": 240},
    },
)
def stool(scene: Scene, draw: Draw, loose: int, fitted: int) -> Goal:
    bench, whole = Bench(scene, draw), loose + fitted == 4
    x, wide, narrow = draw.uniform(0.06, 0.075), draw.uniform(0.058, 0.068), draw.uniform(0.036, 0.046)
    places = [(x, wide), (-x, narrow), (-x, -narrow), (x, -wide)]
    colour = draw.choice("blue", "green", "purple")
    base = bench.middle(Base(places, draw.uniform(0.1, 0.13), paint(colour)), draw.heading())
    dowels = [Dowel(f"dowel {index + 1}" if whole else "dowel") for index in range(loose + fitted)]
    if loose:
        for side in range(1 + whole):
            bench.pack(dowels[side::2], side, RADIUS + PLAY, 0.02, 0.02)
    for dowel in dowels[loose:]:
        scene.add(dowel)
    plugs = [plug for dowel in dowels for plug in dowel.plugs]
    base.holes = [
        PressFit(base, f"leg {index}", (*at, base.height - _IN_LEG[0]), plugs, _IN_LEG[1], force=FORCE)
        for index, at in enumerate(places)
    ]
    placed = {dowel.name: hole.mate(dowel.plugs[0]) for dowel, hole in zip(dowels, base.holes, strict=False)}
    for dowel, hole in zip(dowels[loose:], base.holes, strict=False):
        hole.begin_with(dowel.plugs[0])

    which = "each leg" if whole else "any leg"
    pressed = Joined(f"a dowel is pressed into {which}", base.holes, dowels, _WITHIN, len(dowels))
    stages = fitting(f"press a dowel into {which}", "insert", dowels, pressed, alone=loose == 1) if loose else []
    steps = [Step(f"Press a dowel into {which}, until it stops", placed, 0.07)] if loose else []
    parts: list[Prop] = [base, *dowels]
    if whole:
        seat = bench.aside(Seat(places), 0, draw.heading(), further=0.24 if loose else 0.08)
        seat.holes = [
            PressFit(seat, f"seat {index}", (*at, _IN_SEAT[0]), plugs, _IN_SEAT[1], (0, 0, -1), force=FORCE)
            for index, at in enumerate(places)
        ]
        clause = "the seat is pressed onto all four dowels"
        stages += fitting(
            "set the seat on the dowels", "insert", [seat], Joined(clause, seat.holes, dowels), alone=True
        )
        home = Joined(f"{clause}, down to the legs", seat.holes, dowels, _WITHIN)
        stages.append(
            stage("press the seat home", "assemble", "mechanism", home, pressed, after=stages[:], lasting=True)
        )
        steps.append(Step("Press the seat onto the dowels", {"seat": geometry.pose((0, 0, base.height))}, 0.09))
        parts.append(seat)
    done = bench.rests("let go", f"the {'stool' if whole else 'base'} stands on its legs", parts, stages)

    manual = Manual("Stool", base, (0, 0, 0.08), steps, {} if loose else placed, "Leave it standing")
    jobs = [f"press {'a' if whole else 'the'} dowel into the hole on top of {which}"] * bool(loose)
    jobs += ["press the wooden seat onto the dowels, the same side up as it lies"] * whole
    text = (
        f"A small stool is being built on the workbench. Its {colour} base stands there, free to slide: "
        f"{', then '.join(jobs)}. {SEE} Dowels are orange, {2000 * RADIUS:g} mm thick and {1000 * LENGTH:g} mm long; "
        f"white packing that holds loose parts is fixed. A dowel goes loosely {_IN_LEG[0] * 1000:g} mm into a "
        f"leg, and the {_IN_LEG[1] * 1000:g} mm after that take a push of {FORCE:g} N."
    )
    text += whole * f" The seat goes on loosely for {_IN_SEAT[0] * 1000:g} mm, and then takes as much for each dowel."
    return Goal(text, [*stages, done], bench.fouls(parts), pictures=manual.pictures)
