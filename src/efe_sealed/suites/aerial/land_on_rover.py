"""Flies a plain approach in the frame of the deck."""

import numpy as np

from efe_client.robot import Robot
from efe_sealed.suites.aerial.sensor.autopilot import UP, Autopilot, leg
from efe_sim.kit.world import KitWorld
from efe_sim.world import Array

_SETTLING = 25  # Steps from the first touch to cutting the rotors, in which a leaning drone comes level.


def solve(robot: Robot, world: KitWorld, descent: float = 0.1) -> None:
    pilot, rover = Autopilot(robot), world["course"]

    def deck(later: float = 0) -> Array:
        return np.array([rover.course(world.data.time + later, order) for order in range(4)])

    above, low, sink = (pilot.frame.belly + 0.25) * UP, (pilot.frame.belly + 0.08) * UP, -descent * UP
    touching = 0
    pilot.fly(pilot.home + 0.9 * UP, 2)
    pilot.fly(deck(3)[0] + above, 3, deck(3)[1])
    for offset in (
        *leg(above, above, 1),
        *leg(above, low, 1.5, last=sink),
        *leg(low, low + 1.5 * sink, 1.5, sink, sink),
    ):
        pilot.track(deck() + offset)
        if (touching := touching + bool(touching or world.contacts())) > _SETTLING:
            break
    pilot.cut()
