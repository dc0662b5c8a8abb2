import math
from functools import partial

from efe_client.robot import Robot
from efe_sealed.skills.fitting import fitters, turned
from efe_sim.kit import geometry
from efe_sim.kit.world import KitWorld
from efe_sim.suites.assembly.stool import LENGTH, RADIUS, SEAT, Dowel


def solve(robot: Robot, world: KitWorld) -> None:
    base, nearest = world["base"], fitters(robot, world)
    dowels = [thing for thing in world.things.values() if isinstance(thing, Dowel)]
    for dowel in sorted(dowels, key=lambda dowel: world.pose(dowel)[0, 3]):
        if not (empty := [hole for hole in base.holes if not hole.held(world)]):
            break
        arm, touch = nearest(dowel), [base, dowel]
        side = math.copysign(1, world.pose(dowel)[0, 3])
        hole = max(empty, key=lambda hole: side * (world.pose(base) @ hole.frame)[0, 3])
        arm.take(dowel, (0, 0, LENGTH), 2 * RADIUS, 0.013, 0.04)
        seated = arm.hover(dowel, turned(world.pose(base) @ hole.mate(dowel.plugs[0], 0)), 0.035, touch)
        arm.lower(dowel, seated, 0.014, touch)
        arm.push(partial(hole.left, world), touch)
        arm.leave(touch)
    if "seat" in world.things:
        seat = world["seat"]
        arm, touch = nearest(seat), [base, seat, *dowels]
        arm.take(seat, (0, 0, SEAT), 0.022, 0.019, 0.05, geometry.X)
        seated = world.pose(base) @ geometry.pose((0, 0, base.height + 0.01))
        arm.lower(seat, arm.hover(seat, [seated], 0.035, touch), 0.01, touch)
        arm.push(lambda: max(hole.left(world) for hole in seat.holes), touch)
        arm.leave(touch)
    arm.wait(2)
