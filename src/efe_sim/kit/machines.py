"""Machines that run by themselves, whatever the robot does: a driven slide, a shuttle cart and a conveyor."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import mujoco
import numpy as np

from efe_sim.conditions import Between
from efe_sim.kit import geometry, looks
from efe_sim.kit.draw import Draw
from efe_sim.kit.geometry import Vector, Y
from efe_sim.kit.looks import Look
from efe_sim.kit.things import Prop, Thing
from efe_sim.world import Array

if TYPE_CHECKING:
    from efe_sim.kit.world import KitWorld

type Motion = Callable[[float], float]  # Metres along an axis, at a time.

_STIFFNESS, _DAMPING = 50_000, 1000  # Of a slide's drive, which carries a kilogram or two.
_FRAME = Look((0.3, 0.32, 0.36), gloss=0.4)


@dataclass(frozen=True)
class Shuttle:
    """A motion to and fro: a sine wave."""

    reach: float  # To either side.
    period: float
    phase: float = 0.0

    @classmethod
    def drawn(cls, draw: Draw, reach: float, speed: float) -> Self:
        """With about this reach and this top speed, from anywhere in its cycle."""
        reach *= draw.uniform(0.85, 1)
        return cls(reach, math.tau * reach / (speed * draw.uniform(0.85, 1.15)), draw.heading())

    def __call__(self, time: float, derivative: int = 0) -> float:
        rate = math.tau / self.period
        return self.reach * rate**derivative * math.sin(rate * time + self.phase + derivative * math.pi / 2)


def driven(parent: Thing, name: str, at: Vector, axis: Vector, motion: Motion, mass: float = 1.0) -> Thing:
    """An empty part that a motor keeps at `motion(time)` along an axis from `at`. Give it shapes."""
    scene, first = parent.scene, motion(0)
    part = parent.slide(name, np.add(at, geometry.unit(axis) * first), axis, (-10, 10))
    part.mass = mass
    assert part.joint
    spring, damper = (
        scene.spec.add_actuator(name=f"{name}'s {role}", target=part.joint.name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        for role in ("motor", "damper")
    )
    spring.dyntype, spring.biastype = mujoco.mjtDyn.mjDYN_INTEGRATOR, mujoco.mjtBias.mjBIAS_AFFINE
    spring.gainprm[0], spring.biasprm[:3] = _STIFFNESS, (0, -_STIFFNESS, 0)
    damper.set_to_velocity(kv=_DAMPING)

    def drive(world: "KitWorld") -> None:
        data, dt = world.data, world.control_dt
        data.ctrl[spring.id] = data.ctrl[damper.id] = (motion(data.time + dt) - motion(data.time)) / dt

    scene.every_step(drive)
    return part


@dataclass
class Track(Prop):
    """Two rails along its y, and an empty `cart` on them, whose origin is the middle of its deck."""

    motion: Motion
    length: float = 0.8
    deck: tuple[float, float] = (0.2, 0.2)
    carries: str = "cart"
    look: Look = looks.plastic("blue")
    name: str = "track"
    loose = False
    height = 0.05

    def build(self) -> None:
        x, y = self.deck[0] / 2, self.deck[1] / 2
        self.cart = cart = driven(self, self.carries, (0, 0, self.height), Y, self.motion)
        cart.block((-x, -y, -0.02), (x, y, 0), self.look)
        for side in (-0.8 * x, 0.8 * x):
            self.box((0.014, self.length, 0.01), (side, 0, 0.005), _FRAME)
            for end in (-0.65 * y, 0.65 * y):
                cart.cylinder(
                    0.016, (side - 0.005, end, -0.024), (side + 0.005, end, -0.024), looks.RUBBER, solid=False
                )


@dataclass
class Conveyor(Prop):
    """A plain belt along its y. Its surface moves at `speed` and carries things by friction, already at the start."""

    name: str = "conveyor"
    speed: float = 0.1
    length: float = 2.0
    width: float = 0.16
    height: float = 0.8
    look: Look = looks.RUBBER
    loose = False
    friction = 0.8

    def build(self) -> None:
        x, y, z = self.width / 2, self.length / 2, self.height
        self.block((-x, -y, z - 0.05), (x, y, z), self.look).surfacevel[:3] = (0, self.speed, 0)
        for end in (-y, y):
            self.cylinder(0.0248, (-x, end, z - 0.025), (x, end, z - 0.025), self.look, solid=False)
        for side in (-x - 0.006, x + 0.006):
            self.box((0.01, self.length + 0.06, 0.06), (side, 0, z - 0.034), looks.STEEL)
            for end in (0.15 - y, y - 0.15):
                self.box((0.02, 0.04, z - 0.06), (side, end, (z - 0.06) / 2), _FRAME)
        self.top = self.region(f"on the {self.name}", (-x, -y, z), (x, y, z + 0.4))


def hung(above: Thing, name: str, drop: float, eye: float, turned: Vector = geometry.UNTURNED) -> Thing:
    """A part on a ball joint, which is `drop` below the origin of the one above and `eye` above its own."""
    part = above.part(name, (0, 0, -drop - eye), turned)
    joint = part.body.add_joint(type=mujoco.mjtJoint.mjJNT_BALL, pos=(0, 0, eye), range=(0, 0), armature=1e-5)
    joint.damping[0] = 5e-4
    return part


def velocity(world: "KitWorld", thing: Thing) -> Array:
    """Of a thing's origin, in the world's axes."""
    body, twist = world.bodies[thing.name], np.empty(6)
    mujoco.mj_objectVelocity(world.model, world.data, mujoco.mjtObj.mjOBJ_XBODY, body, twist, 0)
    return twist[3:]


def relative_speed(thing: Thing, other: Thing, low: float = -math.inf, high: float = math.inf) -> Between:
    """The speed of one thing's origin, as seen from another's, is in a range."""
    name = f"{thing.name}'s speed relative to the {other.name}"
    thing.scene.measure(name, lambda world: math.dist(velocity(world, thing), velocity(world, other)))
    return Between(name, low, high, "m/s", thing.name)
