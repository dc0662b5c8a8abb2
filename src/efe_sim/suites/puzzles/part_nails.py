"""Separate two bent nails. Each is bent into a loop whose gap is narrower than the nail, so only gap can pass gap.

The nails start nested, each with its loop round the other's crossing, and not hanging like two links of a chain. Each
has a tab on a stem to hold it by. The seed draws the bend, and whether it is left-handed or right-handed.
"""

import math
from dataclasses import dataclass

import numpy as np

from efe_sim.conditions import Between
from efe_sim.kit import Draw, Goal, Handle, Prop, Scene, degrees, dropped, family, geometry, looks, pick_up, stage
from efe_sim.kit.geometry import X, Y, Z
from efe_sim.kit.hard import forced
from efe_sim.kit.looks import Look
from efe_sim.kit.predicates import Inside, Left
from efe_sim.kit.world import KitWorld
from efe_sim.suites.puzzles.hardware import BRASS, IRON, METAL, bench, tray, tube
from efe_sim.world import Array

THICK, LEG, STEM, TAB = 0.01, 0.055, 0.05, (0.03, 0.012, 0.036)


@dataclass(frozen=True)
class Bend:
    """The legs cross at the origin, `gap` apart along y, each at `angle` to z. The loop is above them."""

    radius: float
    angle: float
    gap: float
    hand: int

    @property
    def middle(self) -> float:
        """The height of the middle of the loop."""
        return self.radius / math.sin(self.angle)

    @property
    def top(self) -> float:
        return self.middle + self.radius

    def line(self) -> Array:
        """The middle of the metal, from end to end."""
        turns, side = np.linspace(-self.angle, math.pi / 2, 7), self.hand * (THICK + self.gap) / 2
        arc = self.radius * np.cos(turns), np.linspace(side, 0, 7), self.middle + self.radius * np.sin(turns)
        half = np.vstack([(-LEG * math.tan(self.angle), side, -LEG), np.column_stack(arc)])
        return np.vstack([half, half[-2::-1] * (-1, -1, 1)])


def mated(apart: float, twist: float) -> Array:
    """The pose of one nail in the other's frame, on one axis and head to tail. At 0 apart, gap is in gap."""
    return geometry.pose((0, 0, apart), geometry.turn(Z, twist)) @ geometry.pose(quat=geometry.turn(X, math.pi))


@dataclass
class Nail(Prop):
    name: str
    bend: Bend
    metal: Look
    colour: str
    loose: bool = True
    mass: float | None = 0.2
    friction = METAL

    def build(self) -> None:
        line, top = self.bend.line(), self.bend.top
        tube(self, THICK / 2, line, self.metal)
        self.cylinder(0.009, line[0], line[0] + 0.005 * geometry.unit(line[0] - line[1]), self.metal)
        point = geometry.facing(line[-1] - line[-2], Y)
        self.lathe([(0, 0), (THICK / 2, 0), (0, 0.016)], line[-1], self.metal, turn=point)
        self.rod(0.003, (0, 0, top), (0, 0, top + STEM), self.metal)
        self.box(TAB, (0, 0, top + STEM + TAB[2] / 2), looks.plastic(self.colour), friction=0.6)
        self.handle = Handle((0, 0, top + STEM + 0.023), X)


@dataclass
class Socket(Prop):
    """A nail's tab stands in it, at the pose `seat`."""

    lean: float
    name: str = "socket"
    loose = False

    def build(self) -> None:
        self.cylinder(0.06, (0, 0, 0), (0, 0, 0.012), looks.WALNUT)
        jaws = self.part("jaws", (0, 0, 0.022), geometry.turn(Y, self.lean))
        x, y = TAB[0] / 2 + 0.0003, TAB[1] / 2 + 0.0003
        jaws.open_box((-x, -y, 0), (x, y, 0.028), IRON, 0.011)
        self.seat = jaws.start


@family(
    robot="panda",
    horizon=150,
    levels={
        "clamped": {"gap": 0.0072, "lean": 0, "loose": False},
        "leaning": {"gap": 0.007, "lean": 20, "loose": False, "robot": "fr3"},
        "loose": {"gap": 0.0068, "lean": 0, "loose": True},
    },
)
def part_nails(scene: Scene, draw: Draw, gap: float, lean: float, loose: bool) -> Goal:
    table = bench(scene, 0.48, 0.21, {"front": (0, 15), "left": (65, 20), "right": (-65, 20)}, away=0.58)
    bend = Bend(draw.uniform(0.023, 0.026), draw.uniform(degrees(24), degrees(28)), gap, draw.choice(-1, 1))
    at = draw.around(0.48, 0.03), draw.around(0, 0.03)
    socket = scene.add(Socket(degrees(lean)), at, draw.heading(), on=table.top)
    below = socket.seat @ mated(bend.top + STEM + TAB[2], 0)
    lower = _put(scene, Nail("brass nail", bend, BRASS, "red", loose), below)
    upper = _put(
        scene, Nail("steel nail", bend, looks.CHROME, "green"), below @ mated(bend.top - 0.02, bend.hand * 1.0)
    )

    def between_loops(world: KitWorld) -> float:
        return math.dist(*(geometry.apply(world.pose(nail), (0, 0, bend.middle)) for nail in (lower, upper)))

    apart = Between(scene.measure("distance between the middles of the two loops", between_loops), 0.14)
    lifted = pick_up(upper, by=0.01)
    parted = stage("separate the nails", "adjust pose", "pose", apart, on=upper, after=lifted)
    inside = tray(scene, draw, table, 0.48, 0.28)
    rests = Inside(upper, inside), Left(upper), apart
    laid = stage("put the steel nail in the tray", "put in", "relation", *rests, on=upper, after=parted, lasting=True)
    text = (
        f"Two bent nails, {THICK * 1000:g} mm thick, are locked together. The gap where a nail's legs cross is "
        f"{gap * 1000:g} mm. The brass nail {'stands loose' if loose else 'is clamped'} in a socket by its red tab, "
        "and the steel nail, which has a green tab, rests on it. Separate them, and leave the steel nail in the blue "
        "tray."
    )
    squeeze = round((THICK - gap) / 2 - 0.0001, 4)  # Just less than it takes to push a nail through a gap.
    return Goal(text, [lifted, parted, laid], [dropped(upper), dropped(lower), forced(upper, lower, depth=squeeze)])


def _put(scene: Scene, nail: Nail, pose: Array) -> Nail:
    scene.add(nail)
    nail.start, nail.body.pos, nail.body.quat = pose, pose[:3, 3], geometry.quaternion(pose)
    return nail
