from efe_client.robot import Robot
from efe_sealed.skills import Pilot
from efe_sim.kit.world import KitWorld

_STROKE = 2.8


def solve(robot: Robot, world: KitWorld) -> None:
    pilot = Pilot(robot, world)
    for knob, to, within in world.secret:
        for _ in range(6):
            if abs(left := to - world.position(knob)) < within / 2:
                break
            pilot.work(knob, world.position(knob) + min(max(left, -_STROKE), _STROKE))
    pilot.press(world["start button"], 0.005)
    pilot.wait(2)
