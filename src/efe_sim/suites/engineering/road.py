"""A car's plant."""

import math
from dataclasses import dataclass

from efe_sim.kit import Scene, flight, looks
from efe_sim.kit.world import KitWorld
from efe_sim.suites.engineering.plant import delay
from efe_sim.world import Row

CONCRETE = looks.Look((0.62, 0.63, 0.64), "stone", 1.5, gloss=0.1)


@dataclass
class Car:
    grip: float = 1.0  # The tyres' coefficient of friction.
    delay: float = 0.0  # Of the steering.
    trim: float = 0.0  # How far left of its command the steering sits.

    def fit(self, scene: Scene) -> None:
        """Make the scene's car so."""
        for side in ("left", "right"):
            for axle in ("front", "rear"):
                next(geom for geom in scene.spec.body(f"{side}_{axle}_wheel").geoms if geom.priority).friction[0] = (
                    self.grip
                )
        delay(scene, self.delay, slice(1))
        late = scene.relay or (lambda world, action: action)

        def relay(world: KitWorld, action: Row) -> Row:
            steering, speed = late(world, action)
            return steering + self.trim, speed

        scene.relay = relay


def heading(world: KitWorld) -> float:
    ahead = flight.axes(world)[:, 0]
    return math.atan2(ahead[1], ahead[0])
