"""A quadruped's plant: the crate on its back, and its motors."""

import math
from dataclasses import dataclass

from efe_sim.conditions import Between
from efe_sim.kit import Foul, Scene, flight, looks
from efe_sim.kit.world import KitWorld
from efe_sim.suites.engineering.plant import delay
from efe_sim.world import Array

LEGS = "FR", "FL", "RR", "RL"


@dataclass
class Quadruped:
    load: float = 1.0  # Kilograms, in a closed crate.
    shift: tuple[float, float] = (0.0, 0.0)  # Of the load from the crate's middle.
    stiffness: tuple[float, ...] = (1.0,) * 4  # Of each leg's servos, as a share of the nominal.
    drag: float = 0.0  # More damping in every joint, in N m s.
    slope: float = 0.0  # Of the floor, rising along +x. The world's axes are the floor's.
    delay: float = 0.0

    def fit(self, scene: Scene) -> None:
        """Make the scene's robot so."""
        crate = scene.cargo("crate", at=(0, 0, 0.11))
        crate.box((0.3, 0.18, 0.08), look=looks.plastic("orange"))
        body = crate.body
        body.mass, body.ipos, body.explicitinertial = self.load, (*self.shift, 0), True
        body.inertia = (0.002 * self.load,) * 3
        for index, joint in enumerate(scene.robot.limbs):
            servo = scene.spec.actuator(joint.name)
            servo.gainprm[0] *= self.stiffness[index // 3]
            servo.biasprm[1] *= self.stiffness[index // 3]
            scene.spec.joint(joint.name).damping[0] += self.drag
        scene.spec.option.gravity = -9.81 * math.sin(self.slope), 0, -9.81 * math.cos(self.slope)
        delay(scene, self.delay)


def feet(world: KitWorld) -> Array:
    return world.data.geom_xpos[[world.model.geom(leg).id for leg in LEGS]]


def feet_down(world: KitWorld) -> int:
    touching = world.touching()
    return sum(bool((touching == world.model.geom(leg).id).any()) for leg in LEGS)


def fell(scene: Scene) -> Foul:
    height = scene.measure("height of the robot's origin", lambda world: flight.place(world)[2])
    return Foul("fell", Between(height, high=0.11))
