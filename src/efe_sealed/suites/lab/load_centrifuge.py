from efe_client.robot import Robot
from efe_sealed.skills.fitting import Fitter, turned
from efe_sim.kit.world import KitWorld
from efe_sim.suites.lab.ware import CAP, DEPTH


def solve(robot: Robot, world: KitWorld) -> None:
    arm, machine = Fitter(robot, world), world["centrifuge"]
    for tube, bucket in world.secret:
        touch = [machine.rotor, tube]
        arm.take(tube, (0, 0, tube.top), 2 * CAP, 0.014, 0.13)
        arm.lower(tube, arm.hover(tube, turned(machine.places[bucket]), 0.13, touch), DEPTH, touch)
        arm.leave(touch)
    arm.wait(2)
