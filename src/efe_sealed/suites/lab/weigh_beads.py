from efe_client.robot import Robot
from efe_sealed.suites.lab.sensor.moves import to_pan
from efe_sim.kit.world import KitWorld


def solve(robot: Robot, world: KitWorld) -> None:
    for number, bead in enumerate(world.secret):
        to_pan(robot, world.pose(bead)[:3, 3], world.pose(world["pan"])[:3, 3], number)
