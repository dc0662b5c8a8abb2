"""Takes hold of rope and cloth on a table, from above, and carries the pinch about."""

import math
from collections.abc import Sequence

import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills.mover import Via
from efe_sealed.skills.pilot import Pilot
from efe_sim.kit import geometry
from efe_sim.kit.geometry import Vector
from efe_sim.kit.world import KitWorld
from efe_sim.world import Array


class Pincher(Pilot):
    """Points are in the world, and are those of the fingertips. A heading is that of the line between the fingers."""

    def pinch(
        self, at: Vector, heading: float, width: float, then: Sequence[tuple[Vector, float]], speed: float = 0.25
    ) -> None:
        """Close on a point from fingers `width` apart; carry it through points, each with a turn; let go, and rise."""
        assert self.arm.gripper
        opening = width / self.arm.gripper.width
        self.grip(opening)
        ends = np.add(at, (0, 0, 0.07)), np.add(then[-1][0], (0, 0, 0.07))
        stops = [(ends[0], 0.0), (at, 0.0), *then, (ends[1], then[-1][1])]
        options = [[Via(self.down(to, heading + flip + turn)) for to, turn in stops] for flip in (0, math.pi)]
        descent, *carrying, rise = self.reach(options, rounds=8)
        self.run(descent)
        self.grip(0)
        self.run(np.vstack(carrying), speed)
        self.grip(opening)
        self.run(rise)

    def down(self, at: Vector, heading: float) -> Array:
        turn = geometry.facing((0, 0, -1), (math.cos(heading), math.sin(heading), 0))
        return geometry.pose(np.add(at, (0, 0, self.tips)), turn)

    def __init__(self, robot: Robot, world: KitWorld, arm: int = 0, beside: "Pincher | None" = None) -> None:
        super().__init__(robot, world, arm, beside)
        self.tips = self._fingertips()


class Hands:
    """A robot's one or two arms. The nearer one does each job, while the other keeps out of its way."""

    def __init__(self, robot: Robot, world: KitWorld) -> None:
        self.each = [Pincher(robot, world)]
        self.each += [Pincher(robot, world, 1, self.each[0]) for _ in world.control.robot.arms[1:]]
        self._bases = [world.data.joint(hand.arm.joints[0].name).xanchor.copy() for hand in self.each]
        self._last = self.each[0]

    def nearest(self, *points: Vector) -> Pincher:
        reaches = [max(math.dist(base[:2], point[:2]) for point in points) for base in self._bases]
        hand = self.each[int(np.argmin(reaches))]
        if hand is not self._last:
            self._last.home()
        self._last = hand
        return hand

    def pinch(
        self, at: Vector, heading: float, width: float, then: Sequence[tuple[Vector, float]], speed: float = 0.25
    ) -> None:
        self.nearest(at, *(point for point, _ in then)).pinch(at, heading, width, then, speed)
