from efe_client.robot import Robot
from efe_sealed.skills import Pilot
from efe_sim.kit import geometry
from efe_sim.kit.world import KitWorld


def solve(robot: Robot, world: KitWorld) -> None:
    pilot = Pilot(robot, world)
    for block, pose in world.secret:
        opening = block.size[1] / 0.08 + 0.25
        grasps = [geometry.pose((0, 0, up)) @ grasp for up in (0, 0.006, 0.012) for grasp in pilot.grasps(block)]
        pilot.pick(block, grasps, opening=opening)
        above = geometry.pose((0, 0, 0.002)) @ pose
        pilot.place(block, [above, above @ geometry.pose(quat=(0, 0, 0, 1))], [(0, 0, 0.07)], opening)
    pilot.wait(1.5)
