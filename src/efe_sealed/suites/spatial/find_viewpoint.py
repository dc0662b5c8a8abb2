from efe_client.robot import Robot
from efe_sealed.skills import Pilot
from efe_sim.kit.world import KitWorld


def solve(robot: Robot, world: KitWorld) -> None:
    pilot = Pilot(robot, world)
    pilot.drive(*world.secret)
    pilot.wait(2)
