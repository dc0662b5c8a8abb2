"""As one laces a shoe: push the tip through by its back end, let go, and draw it on by its front end."""

import math

import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills import Pilot
from efe_sealed.skills.pinching import Hands, Pinch
from efe_sim.kit import geometry
from efe_sim.kit.rope import Eyelet
from efe_sim.kit.soft import up
from efe_sim.kit.world import KitWorld
from efe_sim.suites.puzzles.thread_cord import TIP
from efe_sim.world import Array

_WIDTH, _BEHIND, _AHEAD = 0.028, 0.018, 0.014  # Between the fingers; and from either end of the tip to its pinch.
_NEAREST = 0.022  # That the middle of a pinch comes to an eyelet.


def solve(robot: Robot, world: KitWorld) -> None:
    hands = Hands(robot, world)
    *wanted, _ = (thing for thing in world.things.values() if isinstance(thing, Eyelet))
    for eyelet in wanted:
        thread(hands, world, eyelet)
    hands.wait(2)


def thread(hands: Hands, world: KitWorld, eyelet: Eyelet) -> None:
    level, ready = eyelet.centre[2] - 0.003, _BEHIND - TIP - 0.012
    hand = hands.hold(_pinch(world, _BEHIND, 0.05, eyelet, [(ready, 0.05), (ready, level)]))
    for ahead in (-0.008, -0.006, 0.015):
        _aim(hand, eyelet, ahead)
    inserted = geometry.apply(eyelet.start, (-_NEAREST, 0, 0.006)) + up(hand._fingertips())
    hand.shift(inserted - hand.tool[:3, 3])
    hands.let_go()
    hands.do(_pinch(world, TIP - _AHEAD, 0.005, eyelet, [(TIP, level), (TIP + 0.035, 0.004)]))


def _pinch(world: KitWorld, along: float, lift: float, eyelet: Eyelet, stops: list[tuple[float, float]]) -> Pinch:
    """Hold the tip this far from its back end, and take it to stops that are ahead of an eyelet, and above."""
    back, front = world.points("cord")[-2:]
    at = back + along * geometry.unit(front - back)
    at[2] = max(at[2] - 0.004, eyelet.start[2, 3] + 0.0015)
    path = [at, at + up(lift), *(geometry.apply(eyelet.start, (x, 0, z)) for x, z in stops)]
    turns = [0, 0] + [_askew(front - back, eyelet)] * len(stops)
    return Pinch(path, _heading(front - back) + math.pi / 2, _WIDTH, turns)


def _aim(hand: Pilot, eyelet: Eyelet, ahead: float) -> None:
    """Bring the tip's point onto an eyelet's axis, however the tip has turned in the fingers."""
    back, front = hand.world.points("cord")[-2:]
    turn = geometry.turn(geometry.Z, _askew(front - back, eyelet))
    to = geometry.pose(geometry.apply(eyelet.start, (ahead, 0, eyelet.centre[2])), turn)
    hand.along(to @ geometry.pose(-front) @ hand.tool, speed=0.1)


def _askew(direction: Array, eyelet: Eyelet) -> float:
    return math.remainder(_heading(eyelet.start[:3, 0]) - _heading(direction), math.tau)


def _heading(direction: Array) -> float:
    return float(np.arctan2(direction[1], direction[0]))
