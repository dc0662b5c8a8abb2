"""The load's position is a flat output: the chain has to point along its acceleration. Feedback damps the rest."""

import numpy as np

from efe_client.robot import Robot
from efe_sealed.suites.aerial.sensor.autopilot import STILL, UP, Autopilot, cross, leg
from efe_sim.kit import flight
from efe_sim.kit.world import KitWorld
from efe_sim.world import Array

_LEVEL = np.array([1, 1, 0])


def solve(robot: Robot, world: KitWorld, aside: float = 0.0) -> None:
    pilot, load = Autopilot(robot), world["load"]
    start, target = world.pose(load)[:3, 3], world.pose(world["target"])[:3, 3] + (aside, 0, 0)
    drop, hanging = pilot.home - start, world.model.body_subtreemass[world.bodies["hook"]]
    slant, hook = (drop[2] - 0.12) / 9.81 * _LEVEL, -pilot.frame.belly * UP

    def carry(aim: Array, share: float = 1.0) -> None:
        over = aim + np.array([drop + slant * aim[2], slant * aim[3], STILL, STILL])
        swing = flight.motion(world, "load") - aim[1], world.pose(load)[:3, 3] - aim[0]
        drift = flight.motion(world) - over[1], pilot.at - over[0]
        over[2] += share * _LEVEL * (1.5 * (swing[0] - drift[0]) + 6 * (swing[1] - drift[1]))
        pull = -share * hanging * (9.81 * UP + aim[2])
        pilot.track(over, pull, cross(flight.axes(world) @ hook, pull))

    high = world["fence"].height + 0.2
    top, above = np.array([*start[:2], max(high, 1.1)]), np.array([*target[:2], max(high, 0.8)])
    for aim in (*leg(start, top, 2), *leg(top, above, 4.5), *leg(above, above, 1.5)):
        carry(aim)
    for aim in (
        *leg(above, target + 0.03 * UP, 2.5, last=-0.08 * UP),
        *leg(target + 0.03 * UP, target - 0.05 * UP, 1, -0.08 * UP, -0.08 * UP),
    ):
        carry(aim)
        if ("crate", "load") in world.contacts():
            break
    for step, slack in enumerate(leg(aim[0], target - 0.04 * UP, 1)):
        carry(slack, max(1 - step / 25, 0.08))
    while not pilot.status.done:
        carry(slack, 0.08)
