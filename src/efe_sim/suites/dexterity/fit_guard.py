"""Fit a fan's guard within 5 degrees of its mark, and latch it. A solid disc is the proxy for the guard's wires."""

import math

import numpy as np

from efe_sim.conditions import Between, Near
from efe_sim.kit import Draw, Goal, Prop, Scene, Thing, degrees, geometry, looks, stage
from efe_sim.kit.geometry import Y, Z
from efe_sim.kit.holes import polygon
from efe_sim.kit.predicates import Left, at
from efe_sim.kit.world import KitWorld
from efe_sim.suites.dexterity.bench import DARK, Fixture, bench, close_up, family
from efe_sim.suites.dexterity.holds import mishaps, pick_up

THROW = 0.016  # A latch's.
_RADIUS, _PLAY, _WIRE = 0.08, 0.0025, 0.004
_TEAL = looks.plastic((0.2, 0.55, 0.6))


def _ring(thing: Thing, inner: float, outer: float, low: float, high: float, look: looks.Look) -> None:
    thing.lathe([(inner, low), (outer, low), (outer, high), (inner, high), (inner, low)], look=look, solid=False)


class Guard(Prop):
    """Its tab is toward +x."""

    name, mass, friction = "guard", 0.08, 0.3
    hub = 0.022

    def build(self) -> None:
        self.cylinder(_RADIUS, (0, 0, 0), (0, 0, _WIRE), seen=False)
        self.cylinder(self.hub, (0, 0, _WIRE), (0, 0, 0.036), _TEAL)
        self.block((_RADIUS - 0.002, -0.006, 0), (_RADIUS + 0.018, 0.006, _WIRE), looks.plastic("red"))
        _ring(self, _RADIUS - 0.004, _RADIUS, 0, _WIRE, looks.ENAMEL)
        _ring(self, 0.049, 0.051, 0.002, _WIRE, looks.ENAMEL)
        for x, y in polygon(1, 28):
            inner, outer = ((x * r, y * r, 0.003) for r in (self.hub, _RADIUS - 0.002))
            self.cylinder(0.0008, inner, outer, looks.ENAMEL, solid=False)


def _head(fan: Thing, height: float, tilt: float, heading: float) -> Thing:
    """Its origin is the middle of the guard's seat, and its notch is toward +x."""
    turn = geometry.rotation(geometry.turn(Y, -tilt)) @ geometry.rotation(geometry.turn(Z, heading))
    head, inner = fan.part("fan's housing", (0, 0, height), geometry.quaternion(turn)), _RADIUS + _PLAY
    head.friction = 0.6
    head.cylinder(inner + 0.008, (0, 0, -0.04), (0, 0, 0), seen=False)
    _ring(head, _RADIUS - 0.005, inner + 0.008, -0.04, 0, _TEAL)
    head.cylinder(inner, (0, 0, -0.04), (0, 0, -0.036), DARK, solid=False)
    head.cylinder(0.016, (0, 0, -0.036), (0, 0, -0.008), looks.ENAMEL, solid=False)
    for x, y in polygon(0.044, 4):
        pitched = geometry.facing(np.add(Z, (-8 * y, 8 * x, 0)), (x, y, 0))
        head.ball((0.02, 0.029, 0.001), (x, y, -0.02), looks.plastic((0.6, 0.75, 0.9)), turn=pitched, solid=False)
    head.block((_RADIUS - 0.004, -0.006, 0), (inner + 0.008, 0.006, 0.0003), looks.plastic("red"), solid=False)
    for x, y in polygon(inner + 0.004, 15)[1:]:  # The missing piece of the rim is the notch.
        head.box((0.008, 0.038, _WIRE), (x, y, _WIRE / 2), _TEAL, geometry.turn(Z, math.atan2(y, x)))
    return head


def _latch(head: Thing, name: str, colour: str, angle: float) -> Thing:
    """It slides toward its own -x."""
    out = np.array([math.cos(angle), math.sin(angle), 0])
    lug = head.part(f"{name}'s lug", out * (_RADIUS + _PLAY + 0.004), geometry.turn(Z, angle))
    lug.block((0.003, -0.014, -0.01), (0.036, 0.014, _WIRE), _TEAL, solid=False)
    latch = lug.slide(name, (0, 0, _WIRE + 0.001), (-1, 0, 0), (0, THROW), friction=0.8, damping=3)
    latch.mass = 0.01
    latch.block((0, -0.01, 0), (0.03, 0.01, 0.004), looks.plastic(colour))
    latch.block((0.024, -0.012, 0), (0.03, 0.012, 0.028), looks.plastic(colour))
    return latch


@family(
    horizon=120,
    levels={"level": {"robot": "svh", "tilt": 0, "latches": 1}, "tilted": {"robot": "leap", "tilt": 25, "latches": 2}},
)
def fit_guard(scene: Scene, draw: Draw, tilt: float, latches: int) -> Goal:
    table, side = bench(scene, (0.53, 0, 0.06), 0.66), draw.choice(-1, 1)
    close_up(scene, "the fan", (0.57, 0.12 * side, 0.1), (0.6, 0.2 * side, 1), 48)
    guard = scene.add(Guard(), (draw.around(0.5, 0.04), -side * draw.around(0.17, 0.02)), draw.heading(), table.top)
    fan = scene.add(Fixture("fan"), (draw.around(0.57, 0.03), side * draw.around(0.12, 0.02)), on=table.top)
    fan.cylinder(0.06, (0, 0, 0), (0, 0, 0.012), _TEAL)
    fan.cylinder(0.02, (0.01, 0, 0), (0.01, 0, 0.068), DARK)
    head = _head(fan, 0.11, degrees(tilt), draw.heading())
    places = {"yellow": draw.around(1.6, 0.4), "orange": draw.around(-1.6, 0.4)}
    slides = [_latch(head, f"{colour} latch", colour, places[colour]) for colour in list(places)[:latches]]

    def askew(world: KitWorld) -> float:
        return math.acos(min((np.sum(world.pose(guard)[:3, :3] * world.pose(head)[:3, :3]) - 1) / 2, 1) * (1 - 1e-12))

    def proud(world: KitWorld) -> float:
        return float(np.abs(geometry.apply(np.linalg.inv(world.pose(head)) @ world.pose(guard), _RIM)[:, 2]).max())

    turn = scene.measure("angle between the guard and its place, with the tab on the red mark,", askew)
    gap = scene.measure("widest gap between the guard's edge and its seat", proud)
    seated = Near(guard.name, head.name, 0.005), Between(gap, high=0.0015), Between(turn, high=degrees(5), unit="rad")
    taken = pick_up(guard)
    fitted = stage("fit the guard", "assemble", "pose", *seated, Left(guard), on=guard, after=taken, lasting=True)
    shut = [
        stage(
            f"close the {latch.name}",
            "close",
            "mechanism",
            at(latch, THROW - 0.003),
            on=latch,
            after=fitted,
            lasting=True,
        )
        for latch in slides
    ]
    text = (
        "Set the white wire guard in the rim of the fan, which is fixed, hub up and with its red tab over the red mark "
        f"in the rim's notch. Then slide the {' and the '.join(latch.name for latch in slides)} in over it. A latch's "
        "travel is 0 when it is open. The guard's wires are felt as a solid disc."
    )
    return Goal(text, [taken, fitted, *shut], mishaps(scene, [guard]))


_RIM = np.column_stack([polygon(_RADIUS, 12), np.zeros(12)])
