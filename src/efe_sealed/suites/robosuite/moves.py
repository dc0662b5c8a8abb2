"""What the references share: choosing a wrist angle, picking a thing up, and bringing it to a pose."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from efe_sealed.planning.hands import UP, Hand, down
from efe_sim.suites.robosuite.world import Workcell
from efe_sim.world import Array


def position(world: Workcell, thing: str) -> Array:
    """It follows the thing as that moves, like a site's or a geom's `xpos`."""
    return world.data.xpos[world.bodies[thing]]


def turn(world: Workcell, thing: str) -> Rotation:
    return Rotation.from_quat(world.data.xquat[world.bodies[thing]], scalar_first=True)


def heading(direction: Array) -> float:
    return float(np.degrees(np.arctan2(direction[1], direction[0])))


def yaw(rotation: Rotation) -> float:
    return heading(rotation.apply([1, 0, 0]))


def wrapped(degrees: float) -> float:
    return (degrees + 180) % 360 - 180


def strain(hand: Hand, angle: float, turning: float = 0.0) -> float:
    """How far the wrist gets from its present yaw, if it grasps at `angle` and then turns by `turning`."""
    first = wrapped(angle - yaw(hand.turn))
    return max(abs(first), abs(first + turning))


def easiest(hand: Hand, angles: Iterable[float], turning: float = 0.0) -> list[float]:
    return sorted(angles, key=lambda angle: strain(hand, angle, turning))


def across(hand: Hand, direction: Array, turning: float = 0.0) -> Rotation:
    """The tool pointing down, its fingers on both sides of a bar that lies along `direction`."""
    return down(easiest(hand, heading(direction) + np.array([0, 180]), turning)[0])


def rise(hand: Hand, height: float) -> None:
    hand.go((*hand.rows[hand.index, :2], height), within=0.015)


def reach(hand: Hand, place: ArrayLike, rotation: Rotation | None = None) -> None:
    """Go there, and make up for what friction in the joints and a load leave of the way."""
    hand.go(place, rotation)
    if np.abs(miss := place - hand.position).max() > 0.003:
        hand.shift(np.clip(miss, -0.02, 0.02), within=np.inf, seconds=0.5)


def pick(hand: Hand, place: Array, rotation: Rotation, height: float, opening: float = 1.0) -> None:
    """Cross at a height, come in along the fingers, grasp, and go back up."""
    before = place - 0.05 * rotation.apply(UP)
    rise(hand, max(height, hand.position[2]))
    hand.go((*before[:2], height), rotation, opening, within=0.01)
    reach(hand, before)
    hand.shift(place - before)
    hand.grip(0)
    rise(hand, height)


def bring(hand: Hand, point: Array, place: ArrayLike, by: Rotation | None = None, within: float = 0.004) -> None:
    """Turn what the hand holds, and bring a point that follows it to a place."""
    hand.go(*hand.placing(point, place, Rotation.identity() if by is None else by), within=0.01)
    for _ in range(4):
        hand.go(within=np.inf, seconds=0.4)
        if np.abs(miss := place - point).max() < within:
            return
        hand.shift(np.clip(miss, -0.02, 0.02), within=np.inf)


def release(hand: Hand, height: float) -> None:
    hand.grip(1)
    rise(hand, height)
