import math
from itertools import pairwise

import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills import Pilot
from efe_sealed.skills.mover import Via
from efe_sim.kit import degrees, geometry
from efe_sim.kit.beads import MarkedCup
from efe_sim.kit.geometry import Y, Z
from efe_sim.kit.world import KitWorld

# The jug's tilt in degrees, and how far its lip is behind and above the middle of the cup's rim.
_POUR = ((0, 0.06, 0.05), (45, 0.025, 0.045), (62, 0.01, 0.025), (100, 0.008, 0.015))
_STEPS = 14  # Between two planned rows, which are about 7 degrees apart.


def solve(robot: Robot, world: KitWorld) -> None:
    pilot, jug = Pilot(robot, world), world["jug"]
    beads = jug.beads
    leaning = pilot.grasps(jug, tilts=[degrees(45), degrees(-45)])
    pilot.pick(jug, [pose for pose in leaning if pose[2, 2] < 0], opening=0.6, load=beads.each)
    pilot.level, pilot.pace = degrees(20), 0.6
    for cup in (thing for thing in world.things.values() if isinstance(thing, MarkedCup)):
        rim = geometry.apply(world.pose(cup), (0, 0, cup.height))
        to_tool = geometry.pose(np.negative(jug.lip)) @ np.linalg.inv(world.pose(jug)) @ pilot.tool
        tilts = [geometry.pose((-back, 0, up), geometry.turn(Y, degrees(tilt))) @ to_tool for tilt, back, up in _POUR]
        sides = [geometry.pose(rim, geometry.turn(Z, turn)) for turn in np.arange(12) * math.tau / 12]
        *lines, last = pilot.reach([[Via(side @ tilt) for tilt in tilts] for side in sides], touch=beads.each)
        pilot.run(np.vstack(lines), speed=0.06)

        done, inside = [], len(beads.heights(world, jug))
        for row in np.vstack([np.linspace(a, b, _STEPS) for a, b in pairwise(last)]):
            if beads.level(world, cup) > cup.marks[0] + 0.001:
                pilot.wait(1.5)  # A pile may yet slump.
                if beads.level(world, cup) > cup.marks[0] + 0.001:
                    break
            done.append(row)
            pilot.send(np.tile(row, (4, 1)))
            if inside != (inside := len(beads.heights(world, jug))):
                pilot.wait(0.6)
        pilot.run(np.vstack([*lines, *done])[::-1], speed=0.12)
        for bead in beads.each:
            if math.dist(world.pose(bead)[:3, 3], geometry.apply(world.pose(jug), (0, 0, 0.03))) > 0.06:
                pilot.carried.pop(bead.name, None)
    pilot.place(jug, pilot.poses_on(world["green mat"].top), opening=0.6, touch=beads.each)
    pilot.wait(2)
