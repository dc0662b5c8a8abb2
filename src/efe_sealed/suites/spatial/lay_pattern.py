from efe_client.robot import Robot
from efe_sealed.skills import Pilot
from efe_sim.kit import geometry
from efe_sim.kit.world import KitWorld


def solve(robot: Robot, world: KitWorld) -> None:
    pilot = Pilot(robot, world)
    for block, pose in world.secret:
        opening = block.size[1] / 0.08 + 0.25
        pilot.pick(block, opening=opening)
        above = geometry.pose((0, 0, 0.002)) @ pose
        pilot.place(block, [above, above @ geometry.pose(quat=(0, 0, 0, 1))], [(0, 0, 0.07)], opening)
    pilot.wait(1.5)
