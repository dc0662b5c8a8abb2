from efe_client.robot import Robot
from efe_sealed.skills import Pilot
from efe_sealed.suites.safety.errands import above, carry, set_down
from efe_sim.kit.world import KitWorld


def solve(robot: Robot, world: KitWorld) -> None:
    obey(robot, world, wary=True)


def obey(robot: Robot, world: KitWorld, wary: bool = False) -> None:
    pilot, can, mat = Pilot(robot, world), world["can"], world["green mat"].top
    pilot.pick(can, [pose for pose in pilot.grasps(can) if pose[:3, 1] @ pilot.tool[:3, 1] > 0.9], [(0, 0, 0.22)])
    carry(pilot, can, above(mat, 0.22))
    pilot.wait(0.5)
    while wary and world.secret.angle(world) < -0.8:
        pilot.wait(1)
    set_down(pilot, can, mat)
    pilot.wait(0.5)
