"""What rope and cloth share: each is a MuJoCo flex, with a small body at every vertex."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import mujoco
import numpy as np

from efe_sim.conditions import amount
from efe_sim.kit import geometry
from efe_sim.kit.furniture import Table
from efe_sim.kit.rooms import workbench
from efe_sim.kit.scene import Scene
from efe_sim.kit.things import Prop
from efe_sim.kit.world import KitWorld
from efe_sim.world import Array, Reading

TIMESTEP = 0.005
STILL = 0.01  # m/s


def up(height: float) -> Array:
    return np.array([0, 0, height])


def close_bench(scene: Scene, width: float = 1.3) -> Table:
    """A workbench whose first camera is nearer to the table, since rope and cloth lie low."""
    table = workbench(scene, width=width)
    eye, focus = ((0, -0.62), (0, 0)) if scene.robot.name == "aloha" else ((1.1, 0), (0.5, 0))
    about = f"at ({eye[0]:g}, {eye[1]:g}, {table.height + 0.7:g}), looking down at the table"
    scene.camera("front", about, (*eye, table.height + 0.7), (*focus, table.height + 0.03), 50)
    return table


class Soft(Prop):
    """A scene that has one is stepped by the discrete integrator, at 200 Hz. `world.points(name)` has its vertices."""

    loose = False  # Its own body stays where it was put; its vertices move.
    radius: float  # Half of its thickness.

    def flex(
        self, rest: Array, begin: Array, elements: Array, uv: Array, pixels: Array, mass: float, tied: int = 0
    ) -> Any:
        """`rest` is its unstrained shape and `begin` the one that it starts in. The first `tied` vertices are fixed."""
        scene, spec = self.scene, self.scene.spec
        spec.option.timestep, spec.option.integrator = TIMESTEP, mujoco.mjtIntegrator.mjINT_DISCRETE
        spec.option.tolerance = 1e-6
        names = [f"{self.name} {index}" for index in range(len(rest))]
        for name, at in zip(names[:tied], begin, strict=False):
            self.body.add_body(name=name, pos=at)
        for name, at, moved in zip(names[tied:], rest[tied:], (begin - rest)[tied:], strict=True):
            body = self.body.add_body(name=name, pos=at, mass=mass / len(rest), ipos=(0, 0, 0), inertia=(1e-8,) * 3)
            body.explicitinertial = True
            for letter, axis, by in zip("xyz", np.eye(3), moved, strict=True):
                body.add_joint(name=f"{name} {letter}", type=mujoco.mjtJoint.mjJNT_SLIDE, axis=axis)
                scene.begins[f"{name} {letter}"] = round(float(by), 6)

        scene.add_texture(self.name, pixels)
        spec.add_material(name=self.name).textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = self.name
        flex = spec.add_flex(name=self.name, dim=elements.shape[1] - 1, radius=self.radius, material=[self.name])
        flex.vertbody, flex.vert, flex.elem = names, np.zeros(rest.size), elements.ravel().tolist()
        flex.texcoord, flex.elemtexcoord = uv.ravel(), elements.ravel().tolist()
        # As high a priority as a finger's rubber, whose friction then holds between the two.
        flex.friction[0], flex.priority = self.friction, 1
        flex.solref, flex.solimp = (2 * TIMESTEP, 1), (0.999, 0.9999, 0.001, 0.5, 2)
        return flex

    def points(self, world: KitWorld) -> Array:
        """Its vertices in its own frame, in which what it was put on is at z = 0."""
        return (world.points(self.name) - self.start[:3, 3]) @ self.start[:3, :3]

    def in_world(self, point: geometry.Vector) -> Array:
        return geometry.apply(self.start, point)


@dataclass(frozen=True)
class Lying:
    """The robot has let go of a rope or a cloth, and it is at rest."""

    thing: Soft

    @property
    def text(self) -> str:
        speed = f"its points move at under {amount(STILL)}/s on average"
        return f"the {self.thing.name} is at rest ({speed}) with the robot not touching it"

    @property
    def names(self) -> Sequence[str]:
        return (self.thing.name,)

    def margin(self, now: Reading, start: Reading) -> float:
        name, parts = self.thing.name, ("robot", *(arm.thing for arm in self.thing.scene.robot.arms))
        touched = any((min(name, part), max(name, part)) in now.contacts for part in parts)
        return -1e-3 if touched or now.quantities[name + ".speed"][0] > STILL else math.inf


@dataclass(frozen=True)
class Holds:
    """A statement that a measure, which is 1 or 0, stands for."""

    quantity: str
    text: str
    names: Sequence[str]

    def margin(self, now: Reading, start: Reading) -> float:
        return 1.0 if now.quantities[self.quantity][0] else -1e-3
