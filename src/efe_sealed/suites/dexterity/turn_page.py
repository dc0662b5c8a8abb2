import math

import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills.handler import Handler, turned
from efe_sim.kit import geometry
from efe_sim.kit.geometry import X
from efe_sim.kit.world import KitWorld
from efe_sim.suites.dexterity.holds import touching

_DIP, _FOLLOWS = 0.45, 0.55


def solve(robot: Robot, world: KitWorld) -> None:
    hand, book = Handler(robot, world), world["book"]
    forward = book.forward
    side, leaf = (-1, book.leaves[book.read]) if forward else (1, book.leaves[book.read - 1])
    pose, radius = world.pose(book), hand.fingers.radii[1]
    heading = math.atan2(pose[1, 0], pose[0, 0]) - side * math.pi / 2
    hinge, lying = geometry.pose((0, 0, world.pose(leaf)[2, 3] - pose[2, 3])), world.pose(leaf)
    top = geometry.apply(lying, leaf.outline)[:, 2].max() - lying[2, 3]

    def touch(angle: float, gap: float, speed: float, smooth: bool = False) -> None:
        """The fingertip at the leaf's top edge, with the leaf at an angle. The finger turns with it, but by less."""
        corner = geometry.apply(turned(X, side * angle), (0, side * (book.width + gap), top))
        out = geometry.apply(turned(X, side * _FOLLOWS * angle), (0, side * radius, 0))
        hand.point(geometry.apply(pose @ hinge, corner + out), heading, _DIP + _FOLLOWS * angle, speed, smooth)

    hand.point(geometry.apply(pose, (0, side * (book.width + 0.03), 0.1)), heading, _DIP, 0.3)
    touch(0, 0.012, 0.2, smooth=True)
    gap = 0.006
    while not touching(world, leaf) and gap > -0.01:
        touch(0, gap := gap - 0.0003, 0.01)
    for angle in np.linspace(0, 1.85, 30):
        touch(angle, gap - 0.012 / hand.fingers.stiffness[0], 0.1)
    hand.shift((0, 0, 0.05))
    hand.wait(2)
