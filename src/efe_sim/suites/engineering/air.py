"""A drone's plant, and the air around it."""

import math
from dataclasses import dataclass

import numpy as np

from efe_sim.kit import Scene, flight
from efe_sim.kit.world import KitWorld
from efe_sim.suites.engineering.plant import delay
from efe_sim.world import Array

_ROTORS = {"x500": 0.069, "crazyflie": 0.012}  # Above a drone's origin.


@dataclass
class Drone:
    mass: float = 1.0  # This and the next two are shares of the nominal.
    drag: float = 1.0
    strengths: tuple[float, ...] = (1.0,) * 4
    delay: float = 0.0
    cushion: float = 0.0  # The share that ground effect adds to the thrust of a drone that stands on a pad.
    wind: tuple[float, float] = (0.0, 0.0)
    jet: tuple[float, float] = (0.0, math.inf)  # The wind falls off from its strongest x, as a bell of this width.

    def fit(self, scene: Scene) -> None:
        """Make the scene's drone so."""
        name, spec = scene.robot.name, scene.spec
        spec.body("drone").mass *= self.mass
        for motor, strength in zip(scene.robot.motors, self.strengths, strict=True):
            spec.actuator(motor.name).gear *= strength
        for air in spec.actuators[4:7]:
            air.biasprm[2] *= self.drag
        delay(scene, self.delay)
        lowest = flight.Pad.height + flight.BELLY[name] + _ROTORS[name]

        def force(world: KitWorld) -> Array:
            x, _, z = flight.place(world)
            thrust = world.data.actuator_force[:4] @ self.strengths * flight.axes(world)[:, 2]
            wind = np.array([*self.wind, 0]) * math.exp(-(((x - self.jet[0]) / self.jet[1]) ** 2) / 2)
            return thrust * self.cushion * (lowest / max(z + _ROTORS[name], lowest)) ** 2 + flight.wind_force(
                world, wind
            )

        flight.push(scene, force)
