import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills.grasps import Hold
from efe_sealed.skills.handler import Handler, shifted, turned
from efe_sim.kit import geometry
from efe_sim.kit.geometry import Y
from efe_sim.kit.world import KitWorld


def solve(robot: Robot, world: KitWorld) -> None:
    hand, hammer, nail = Handler(robot, world), world["hammer"], world["nail"]
    hand.take(hammer, Hold(world.pose(hammer) @ geometry.pose((0, 0.015, 0.015)), hammer.width, span=0.05, force=14))
    hand.shift((0, 0, 0.2))
    # The face's frame has z into the head. The face by the fingers strikes forward, and the other downward.
    end = 1 if "post" in world.things else -1
    face = geometry.pose((end * hammer.half, 0, 0)) @ turned(Y, -end * np.pi / 2)
    out = world.pose(nail)[:3, 2]
    hand.carry(hammer.head, shifted(world.pose(nail), 0.05 * out), face)
    for _ in range(40):
        hand.carry(hammer.head, shifted(world.pose(nail), 0.03 * out), face, again=1)
        hand.move(shifted(hand.palm, -0.042 * out), speed=1, smooth=False)
        hand.wait(0.16)
        hand.shift(0.042 * out)
