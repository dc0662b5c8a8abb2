from efe_client.robot import Robot
from efe_sealed.skills.grasps import Hold
from efe_sealed.skills.handler import Handler
from efe_sim.kit import geometry
from efe_sim.kit.world import KitWorld
from efe_sim.suites.dexterity.plug_usb import DEPTH


def solve(robot: Robot, world: KitWorld) -> None:
    hand, stick, port = Handler(robot, world), world["stick"], world.pose(world["port"])
    hand.take(stick, Hold(world.pose(stick) @ geometry.pose((0, -0.005, 0.009)), stick.width, span=0.035))
    hand.shift((0, 0, 0.25))
    hand.carry(stick.plug, port @ geometry.pose((0, 0, 0.07)))
    hand.carry(stick.plug, port @ geometry.pose((0, 0, 0.004)), again=2)
    for depth in (0.002, 0.006, DEPTH - 0.0005):
        hand.carry(stick.plug, port @ geometry.pose((0, 0, -depth)), speed=0.02)
    hand.open()
    hand.wait(1.5)
