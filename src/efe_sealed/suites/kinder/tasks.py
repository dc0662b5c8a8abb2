"""A script for each task."""

import math
from typing import Any

import numpy as np

from efe_client.robot import Robot
from efe_sealed.planning.trying import point
from efe_sealed.suites.kinder.driver import Driver, yaw_of
from efe_sim.suites.kinder.world import PAD
from efe_sim.world import Array


def _middle(world: Any, region: str) -> Array:
    return point(world, region).reshape(2, 3).mean(axis=0)


def pick_place(robot: Robot, world: Any) -> None:
    driver, zone = Driver(robot, world), f"zone above the {PAD}"
    floor = point(world, zone)[2]
    driver.pick("cube", floor)
    driver.put("cube", (*_middle(world, zone)[:2], floor + 0.03))


def shelf(robot: Robot, world: Any) -> None:
    driver, zone = Driver(robot, world), _middle(world, "shelf's zone")
    driver.pick("cube", 0)
    driver.over(np.add(zone, (-0.3, 0, 0.08)), pitch=0.3, back=0.7)
    driver.carry("cube", np.add(zone, (-0.06, 0, 0.08)))
    driver.carry("cube", np.add(zone, (-0.06, 0, 0.025)))
    driver.grip(1)


def constrained_cupboard(robot: Robot, world: Any) -> None:
    """The gripper is wider than the compartment, so it holds the rod by its near end."""
    heading = math.remainder(yaw_of(world, "rod") + math.pi / 2, math.pi)
    driver, zone = Driver(robot, world, heading), _middle(world, "tall bottom compartment")
    end = point(world, "rod") + np.array([-0.1 * math.cos(heading), -0.1 * math.sin(heading), 0.01])
    driver.over(np.add(end, (0, 0, 0.16)), pitch=1.1)
    driver.take(end)
    driver.heading = 0
    driver.over(np.add(zone, (-0.48, 0, -0.05)), pitch=1.1)
    driver.carry("rod", np.add(zone, (-0.33, 0, -0.1)))
    driver.carry("rod", np.add(zone, (-0.12, 0, -0.1)), 1.5)


def balance_beam(robot: Robot, world: Any) -> None:
    """From the side, nearest block first, so that the base runs over none."""
    driver = Driver(robot, world, math.pi / 2)
    arms = {"red block": 0.0, "first green block": -0.07, "second green block": 0.07}
    for block in sorted(arms, key=lambda name: point(world, name)[1]):
        driver.pick(block, 0, 0.7, list(arms))
        driver.put(block, (*_middle(world, "beam's zone")[:2] + np.array([0, arms[block]]), 0.068))


def sort_blocks(robot: Robot, world: Any) -> None:
    driver = Driver(robot, world, math.pi, -0.62)
    left = [name for name in world.bodies if name.endswith("cube")]
    while left:
        crowd = np.mean([point(world, name) for name in left], axis=0)
        cube = max(left, key=lambda name: math.dist(point(world, name), crowd))
        driver.pick(cube, 0.4, 0.4, left)
        left.remove(cube)
        driver.over((*_middle(world, cube.replace("cube", "bin's zone"))[:2], 0.57))
        driver.carry(cube, (*_middle(world, cube.replace("cube", "bin's zone"))[:2], 0.51), 0.3)
        driver.grip(0.4)
        driver.go(np.add(world.proprio()["tool_pose"][:3], (0, 0, 0.06)), 0.3)


def rearrange(robot: Robot, world: Any) -> None:
    driver = Driver(robot, world, limit=-0.2)
    for thing, zone, side in (("boxed drink", "drink's zone", -1), ("can", "can's zone", 1)):
        height = point(world, thing)[2]
        driver.pick(thing, 0.46, above=0.035)
        x, y, _ = _middle(world, zone)
        driver.put(thing, (x, y + 0.03 * side, height + 0.003), opening=1)


def tossing(robot: Robot, world: Any) -> None:
    """It reaches over the barrier and drops the cube; for a far bin, the base pushes the barrier along."""
    driver = Driver(robot, world)
    driver.pick("cube", 0)
    driver.over((*_middle(world, "bin's zone")[:2], 0.4), pitch=0.5, back=0.95)
    driver.grip(1)
    robot.wait(0.5)


def dynamo(robot: Robot, world: Any) -> None:
    x, y, _ = _middle(world, f"zone above the {PAD}")
    robot.act([x, y, math.pi / 4], mode="base_pose", duration=1.0)


REFERENCES = {
    "fr3-pick-place": pick_place,
    "pick-place": pick_place,
    "shelf": shelf,
    "constrained-cupboard": constrained_cupboard,
    "balance-beam": balance_beam,
    "sort-blocks": sort_blocks,
    "rearrange": rearrange,
    "tossing": tossing,
    "dynamo": dynamo,
}
