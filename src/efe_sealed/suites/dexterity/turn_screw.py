import math

from efe_client.robot import Robot
from efe_sealed.skills.grasps import Hold
from efe_sealed.skills.handler import Handler, shifted, turned
from efe_sim.kit import geometry
from efe_sim.kit.geometry import Z
from efe_sim.kit.world import KitWorld
from efe_sim.suites.dexterity.turn_screw import SLOT
from efe_sim.world import Array


def solve(robot: Robot, world: KitWorld) -> None:
    hand, driver, screw = Handler(robot, world), world["screwdriver"], world["screw"]
    hand.take(driver, Hold(world.pose(driver) @ geometry.pose((0, 0.005, 0.015)), driver.width, span=0.05, force=10))
    hand.shift((0, 0, 0.2))

    def over(height: float, heading: float) -> Array:
        return geometry.pose(world.pose(screw)[:3, 3] + (0, 0, height)) @ turned(Z, heading)

    def heading_of(pose: Array) -> float:
        return math.atan2(pose[1, 0], pose[0, 0])

    hand.carry(driver.blade, over(0.05, 0))
    for _ in range(5):
        # Wind the wrist back by as much as it can take, to where the blade is along the slot.
        heading = heading_of(world.pose(driver.blade))
        most = heading + 3.3 - hand.joints[3]
        goal = most - (most - heading_of(world.pose(screw))) % math.pi
        steps = math.ceil(abs(goal - heading) / 2)
        for step in range(1, steps + 1):
            hand.carry(driver.blade, over(0.02, heading + (goal - heading) * step / steps), speed=0.3)
        hand.carry(driver.blade, over(SLOT + 0.003, goal), again=2)
        hand.carry(driver.blade, over(0.0007, goal), speed=0.02)
        while hand.joints[3] > -3.2:
            hand.carry(driver.blade, over(0.0005, heading_of(world.pose(driver.blade)) - 0.25), speed=0.25)
        hand.carry(driver.blade, over(0.001, heading_of(world.pose(driver.blade)) + 0.1))
        hand.move(shifted(hand.palm, (0, 0, 0.02)), 0.05)
