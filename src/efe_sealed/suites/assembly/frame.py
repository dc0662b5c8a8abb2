import math
from functools import partial

import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills.fitting import Fitter, turned
from efe_sim.kit import geometry
from efe_sim.kit.fits import Thread
from efe_sim.kit.world import KitWorld
from efe_sim.suites.assembly.frame import HEAD, KEY, RAIL, RECESS, Bolt
from efe_sim.world import Array


def solve(robot: Robot, world: KitWorld) -> None:
    arm, base, key = Fitter(robot, world), world["base"], world["hex key"]
    for rail, bolts, posts in base.wanted:
        if posts[0].held(world):
            continue
        arm.take(rail, (0, 0, RAIL), 0.034, 0.012, 0.04, geometry.Y)
        lying = world.pose(base) @ geometry.pose((posts[0].frame[0, 3], 0, base.height + 0.0003))
        arm.lower(rail, arm.hover(rail, turned(lying, 2), 0.03, [base]), 0, [base])
        arm.leave([rail])
        for bolt, post in zip(bolts, posts, strict=True):
            touch = [base, rail, bolt]
            arm.take(bolt, (0, 0, HEAD), 0.021, 0.009, 0.045)
            seated = arm.hover(bolt, turned(world.pose(base) @ post.mate(bolt.plug, -0.2)), 0.045, touch)
            arm.lower(bolt, seated, RAIL + 0.008, touch)
            arm.leave(touch)

    stored = world.pose(key)
    arm.take(key, (0.003, 0, KEY[0]), 0.01, 0.018, 0.05, geometry.X)
    for _, bolts, posts in base.wanted:
        for bolt, post in zip(bolts, posts, strict=True):
            arm.hover(key, in_recess(world, bolt, post), 0.03, [bolt])
            engage(arm, bolt, post)
            arm.screw(post, partial(engage, arm, bolt, post, again=True), [bolt])
            withdraw(arm, bolt, 0.03)
    tray = world["tray 1"]
    stored = geometry.pose(stored[:3, 3] + (0, 0, 0.001))
    arm.lower(key, arm.hover(key, turned(stored), 0.05, [tray]), 0.035, [tray])
    arm.leave([key])
    arm.wait(2)


def in_recess(world: KitWorld, bolt: Bolt, post: Thread) -> list[Array]:
    """The key's six poses in a bolt's head, on its post's axis."""
    base = world.pose(post.host)
    relative = np.linalg.inv(base) @ world.pose(bolt)
    heading = geometry.turn(geometry.Z, math.atan2(relative[1, 0], relative[0, 0]))
    return turned(base @ geometry.pose((*post.frame[:2, 3], relative[2, 3] + HEAD - RECESS + 0.001), heading), 6)


def withdraw(arm: Fitter, bolt: Bolt, by: float) -> None:
    """Ease the key off the flats first, or it would lift the frame."""
    arm.turn(arm.world.pose(bolt)[:3, 3], -0.1, 0, [bolt])
    arm.shift((0, 0, by), [bolt], 0.08)


def engage(arm: Fitter, bolt: Bolt, post: Thread, again: bool = False) -> None:
    """Wind the wrist back, above the bolt, and put the key in."""
    key = arm.world["hex key"]
    if again:
        withdraw(arm, bolt, 0.015)
    arm.wind_back([bolt], math.tau / 6)
    here = arm.world.pose(key)[:3, 0]
    arm.lower(key, max(in_recess(arm.world, bolt, post), key=lambda pose: pose[:3, 0] @ here), RECESS, [bolt])
