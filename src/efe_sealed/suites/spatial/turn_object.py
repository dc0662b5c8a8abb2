import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills import Pilot
from efe_sealed.skills.mover import Via
from efe_sim.kit import degrees, geometry
from efe_sim.kit.world import KitWorld

_PLACES = (0, 0, 0), (0.1, 0, 0.1), (-0.1, 0, 0.1), (0, 0.3, 0.1), (0, -0.3, 0.1)


def solve(robot: Robot, world: KitWorld) -> None:
    pilot, (thing, pose) = Pilot(robot, world), world.secret
    tilts = [degrees(angle) for angle in (-35, 0, 35)]
    grasps = [grasp for handle in thing.handles for grasp in pilot.grasps(thing, handle, tilts)]
    motion = pose @ np.linalg.inv(world.pose(thing))
    grasps.sort(key=lambda grasp: (motion @ grasp)[2, 2])  # The hand should end up pointing down.
    pilot.pick(thing, grasps[:4], [(0, 0, 0.15)])
    for _ in range(2):  # It may slip a little as it is turned.
        tool = pose @ np.linalg.inv(world.pose(thing)) @ pilot.tool
        pilot.reach([[Via(geometry.pose(offset) @ tool)] for offset in _PLACES])
    pilot.wait(1.5)
