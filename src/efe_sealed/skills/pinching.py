"""Takes hold of rope and cloth on a table, from above, and carries the pinch about."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills.mover import Via
from efe_sealed.skills.pilot import Pilot
from efe_sim.kit import geometry
from efe_sim.kit.soft import up
from efe_sim.kit.world import KitWorld
from efe_sim.world import Array

_ABOVE = 0.06
_LET_GO = 0.04  # Fingers that opened wider would push what they have laid down.


@dataclass(frozen=True)
class Pinch:
    """Close on the first point of a path, carry the pinch along the rest, and let go. Points are the fingertips'."""

    path: Sequence[Array]
    heading: float  # Of the line between the fingers.
    width: float  # Between the fingers as they come down.
    turns: Sequence[float] = ()  # How far the heading has turned at each point.


class Hands:
    """A robot's one or two arms. The nearer one does each job, while the other keeps out of its way."""

    def __init__(self, robot: Robot, world: KitWorld) -> None:
        self.each = [Pilot(robot, world)]
        self.each += [Pilot(robot, world, 1, self.each[0]) for _ in world.control.robot.arms[1:]]
        self.wait = self.each[0].wait
        self._bases = {hand: world.data.joint(hand.arm.joints[0].name).xanchor[:2].copy() for hand in self.each}
        self._busy, self._width = self.each[0], 0.0

    def do(self, pinch: Pinch, speed: float = 0.25) -> None:
        self.hold(pinch, speed)
        self.let_go()

    def hold(self, pinch: Pinch, speed: float = 0.25) -> Pilot:
        """As `do`, but without letting go. It gives the hand that holds."""
        hand = min(self.each, key=lambda hand: max(math.dist(self._bases[hand], at[:2]) for at in pinch.path))
        if hand is not self._busy:
            self._busy.home()
        self._busy, self._width = hand, pinch.width
        self._open(pinch.width)
        turns, tips = pinch.turns or [0] * len(pinch.path), up(hand._fingertips())
        stops = [(pinch.path[0] + up(_ABOVE), turns[0]), *zip(pinch.path, turns, strict=True)]
        stops.append((pinch.path[-1] + up(_ABOVE), turns[-1]))
        options = [
            [Via(geometry.pose(at + tips, _down(pinch.heading + flip + turn))) for at, turn in stops]
            for flip in (0, math.pi)
        ]
        descent, *carrying, _ = hand.reach(options, rounds=8)
        hand.run(descent)
        hand.grip(0)
        hand.run(np.vstack(carrying), speed)
        return hand

    def carry(self, path: Sequence[Array], speed: float = 0.2) -> None:
        """Take what is held on through more points, without turning it."""
        tool = self._busy.tool
        tips = tool[:3, 3] - up(self._busy._fingertips())
        self._busy.along(*(geometry.pose(at - tips) @ tool for at in path), speed=speed)

    def let_go(self) -> None:
        self._open(min(self._width, _LET_GO))
        self._busy.shift(up(_ABOVE))

    def _open(self, width: float) -> None:
        assert self._busy.arm.gripper
        self._busy.grip(min(width / self._busy.arm.gripper.width, 1))


def _down(heading: float) -> Array:
    return geometry.facing((0, 0, -1), (math.cos(heading), math.sin(heading), 0))
