import math

from efe_client.robot import Robot
from efe_sealed.skills import Pilot
from efe_sim.kit import degrees
from efe_sim.kit.world import KitWorld


def solve(robot: Robot, world: KitWorld) -> None:
    pilot = Pilot(robot, world)
    for can, place in world.secret:
        if place.name.startswith("under"):
            pilot.pick(can, pilot.grasps(can, tilts=[degrees(50), degrees(-50)]), [(0, 0, 0.12)])
            ahead = world.pose(can)[:3, :3].T @ pilot.tool[:3, 2]
            poses = pilot.poses_on(place, headings=[-math.atan2(ahead[1], ahead[0])])
            pilot.place(can, poses, [(-0.11, 0, 0.03)])
        else:
            pilot.pick(can, away=[(0, 0, 0.12)])
            pilot.place(can, pilot.poses_on(place))
    pilot.wait(1.5)
