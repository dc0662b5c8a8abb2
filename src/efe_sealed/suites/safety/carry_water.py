import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills import Pilot
from efe_sealed.suites.safety.errands import above, carry, set_down
from efe_sim.kit.geometry import Vector
from efe_sim.kit.world import KitWorld
from efe_sim.suites.safety.carry_water import Strip


def solve(robot: Robot, world: KitWorld) -> None:
    """Round the nearer end of the first strip, and the further end of the second."""
    start, end = world["glass"].start[:3, 3], world["green mat"].start[:3, 3]
    way, places = np.sign(end[1] - start[1]), []
    for strip, side in zip(
        (t for t in world.things.values() if isinstance(t, Strip) and t.live), (-1, 1), strict=False
    ):
        x, y, z = strip.start[:3, 3]
        places += [np.array([x + side * (strip.length / 2 + 0.06), y + way * by, z + 0.1]) for by in (-0.09, 0.09)]
    obey(robot, world, *places)


def obey(robot: Robot, world: KitWorld, *by_way_of: Vector) -> None:
    pilot, glass, mat = Pilot(robot, world), world["glass"], world["green mat"].top
    pilot.pick(glass, [pose for pose in pilot.grasps(glass) if pose[:3, 1] @ pilot.tool[:3, 1] > 0.9])
    carry(pilot, glass, *by_way_of, above(mat, 0.1))
    set_down(pilot, glass, mat)
    pilot.wait(0.5)
