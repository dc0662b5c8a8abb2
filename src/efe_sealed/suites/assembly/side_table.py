import math
from functools import partial

import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills.fitting import Fitter, fitters, turned
from efe_sealed.skills.mover import Via
from efe_sim.kit import Handle, geometry
from efe_sim.kit.world import KitWorld
from efe_sim.suites.assembly.side_table import Leg

_HANG = 0.33  # The height of the hand, for the table to clear the workbench.


def solve(robot: Robot, world: KitWorld) -> None:
    top, nearest = world["tabletop"], fitters(robot, world)
    legs = [thing for thing in world.things.values() if isinstance(thing, Leg)]
    for leg, thread in top.wanted:
        arm, touch = nearest(leg), [top, leg]
        arm.take(leg, (0, 0, leg.top), 0.03, 0.026, 0.04)
        arm.hover(leg, turned(world.pose(top) @ thread.mate(leg.plug, 0)), 0.035, touch)
        arm.wind_back(touch)
        seated = world.pose(top) @ thread.mate(leg.plug, 0)
        heading = np.linalg.inv(seated) @ world.pose(leg)
        seated = world.pose(top) @ thread.mate(leg.plug, 0, math.atan2(heading[1, 0], heading[0, 0]))
        arm.lower(leg, seated, 0.012, touch)
        arm.screw(thread, partial(arm.regrip, touch), touch)
        arm.leave(touch)
    if len(legs) == 4:
        turn_over(arm, legs)
    arm.wait(2)


def turn_over(arm: Fitter, legs: list[Leg]) -> None:
    """Hold a leg from the side, let the table hang from it, and swing it on. A roll would twist it in the hand."""
    world = arm.world
    top, bench, up = world["tabletop"], world["table"], geometry.pose((0, 0, 0.06))
    options = []
    for leg in legs:
        x, y, _ = (np.linalg.inv(world.pose(top)) @ world.pose(leg))[:3, 3]
        for grasp in arm.grasps(top, Handle((x, y, 0.01 + leg.top / 2), geometry.Z, (x, y, 0))):
            hanging = geometry.pose((*grasp[:2, 3], bench.height + _HANG), geometry.facing((0, 0, -1), grasp[:3, 1]))
            back = grasp @ geometry.pose((0, 0, -0.05))
            options.append([Via(pose) for pose in (back, grasp, up @ up @ grasp, hanging)])
    arm.grip(0.8)
    approach, *rising = arm.reach(options, [top, *legs])
    arm.run(approach)
    arm.grip(0)
    arm.carried.update(dict.fromkeys((part.name for part in (top, *legs)), arm.arm.thing))
    arm.pace = 0.7
    arm.run(np.vstack(rising))

    to_tool, options = np.linalg.inv(world.pose(top)) @ arm.tool, []
    for x in (0.45, 0.6, 0.7):
        upright = geometry.pose((x, 0, bench.height + legs[0].top + 0.01), geometry.turn(geometry.X, math.pi))
        for end in (pose @ to_tool for pose in turned(upright)):
            hanging = geometry.pose((*end[:2, 3], bench.height + _HANG), geometry.facing((0, 0, -1), end[:3, 1]))
            options.append([Via(pose) for pose in (hanging, up @ up @ end, up @ end, end)])
    arm.level = 0.4
    arm.run(np.vstack(arm.reach(options, [bench])[:-1]))
    arm.set_down([top, *legs], bench, 0.8)
