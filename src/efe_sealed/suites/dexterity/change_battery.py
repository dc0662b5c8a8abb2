import math

from efe_client.robot import Robot
from efe_sealed.skills.grasps import Hold
from efe_sealed.skills.handler import Handler, turned
from efe_sim.kit import geometry
from efe_sim.kit.geometry import Z
from efe_sim.kit.things import Thing
from efe_sim.kit.world import KitWorld
from efe_sim.suites.dexterity.change_battery import FLOOR, Battery
from efe_sim.world import Array


def solve(robot: Robot, world: KitWorld) -> None:
    hand, radio, old, new = Handler(robot, world), world["radio"], world["old battery"], world["new battery"]

    def slide(side: int) -> None:
        pose = world.pose(radio.cover)
        way, ridge = side * pose[:3, 1], geometry.apply(pose, (0, -side * 0.003, 0.015))
        hand.push(ridge, way, 0.107, math.atan2(way[1], way[0]))

    def take(battery: Thing) -> Array:
        """Returns the half turn, if any, from the battery's frame to the hold's."""
        flip = turned(Z, math.pi * (world.pose(battery)[0, 0] < 0))
        hand.take(
            battery,
            Hold(
                world.pose(battery) @ flip @ geometry.pose((0, 0, 0.019)),
                Battery.width,
                span=0.025,
                opening=0.007,
                force=6,
            ),
        )
        hand.shift((0, 0, 0.1))
        return flip

    slide(1)
    hand.put(old, world.pose(world["tray"]) @ geometry.pose((0, 0, 0.005)) @ take(old))
    take(new)
    hand.put(new, world.pose(radio) @ geometry.pose((0, 0, FLOOR)) @ turned(Z, math.pi * (radio.end < 0)))
    slide(-1)
    hand.wait(1.2)
