import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills.grasps import Hold
from efe_sealed.skills.handler import Handler, turned
from efe_sim.kit import geometry
from efe_sim.kit.geometry import X
from efe_sim.kit.world import KitWorld
from efe_sim.suites.dexterity.flip_pancake import HALF, PLATE
from efe_sim.world import Array

_DIP = 0.45


def solve(robot: Robot, world: KitWorld) -> None:
    hand, spatula, pancake = Handler(robot, world), world["spatula"], world["pancake"]
    plate, blade = world.pose(world["griddle"]) @ geometry.pose((0, 0, PLATE)), spatula.blade
    hand.take(spatula, Hold(world.pose(spatula) @ geometry.pose(spatula.grip), spatula.width, span=0.05, force=12))
    hand.shift((0, 0, 0.08))

    def at(x: float, y: float, z: float, dip: float) -> Array:
        return plate @ geometry.pose((x, y, z)) @ turned(X, -dip)

    def place() -> Array:
        return geometry.apply(np.linalg.inv(plate), world.pose(pancake)[:3, 3])

    # Chase it to the far wall, and go under it there.
    x, y, _ = place()
    y -= pancake.radius + 0.015
    hand.carry(blade, at(x, y, 0.05, 0.1))
    hand.carry(blade, at(x, y, 0.001, 0.1), again=1)
    while y < min(place()[1] + 0.6 * pancake.radius, HALF[1] - 0.012):
        hand.carry(blade, at(place()[0], y := y + 0.01, 0, 0.1), speed=0.08, smooth=False)
    hand.carry(blade, at(place()[0], y, 0.03, -0.05), speed=0.08)
    # Tip it off the front edge, stand it up, and push it over.
    hand.carry(blade, at(0, 0, 0.03, -0.05), speed=0.1)
    hand.carry(blade, at(0, -0.02, 0.005, _DIP), speed=0.06)
    hand.wait(0.5)
    for angle in np.linspace(_DIP + 0.1, 1.95, 16):
        pose = np.linalg.inv(plate) @ world.pose(pancake)
        x, y, _ = (
            geometry.apply(pose, pancake.outline)[geometry.apply(pose, pancake.outline)[:, 1].argmax()]
            if angle < 0.6
            else (x, y, 0)
        )
        reach = 1.4 * pancake.radius
        hand.carry(
            blade,
            at(place()[0], y - 0.006 - reach * np.cos(angle), reach * np.sin(angle), _DIP),
            speed=0.1,
            smooth=False,
        )
    hand.shift((0, 0, 0.04))
    hand.wait(2)
