"""Picking a thing up and putting it somewhere. Every move looks again, since the world may have changed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.spatial.transform import Rotation

from efe_sealed.planning.hands import UP, Hand, about, down
from efe_sim.suites.libero.events import Obstacle, free_shifts
from efe_sim.suites.libero.world import LiberoWorld
from efe_sim.world import Array

_WIDEST = 0.07


@dataclass(frozen=True)
class Grasp:
    offset: Array  # From the thing's position.
    turn: Rotation
    opening: float = 1.0


def ways(hand: Hand, world: LiberoWorld, thing: str, target: str, side: float) -> Iterator[Callable[[], None]]:
    """`side`, from -1 to 1, keeps apart the things that share a target."""
    for grasp in _grasps(world, thing, target):
        yield partial(_transfer, hand, world, thing, grasp, partial(_destination, world, thing, target, side))


def travel(hand: Hand, world: LiberoWorld, to: Array, turn: Rotation, held: str = "") -> None:
    """Go up, and across to above a place, clear of everything on the way."""
    start = hand.position
    hanging = start[2] - world.extent(held)[0][2] if held else 0.01
    height = to[2]
    for thing in world.bodies.keys() - {"gripper", "arm", held}:
        low, high = world.extent(thing)
        path = np.linspace(start, to, 12)[:, :2]
        if ((path > low[:2] - 0.08) & (path < high[:2] + 0.08)).all(axis=1).any():
            height = max(height, high[2] + hanging + 0.03)
    if start[2] < height:
        hand.go((*start[:2], height), within=0.02)
    hand.go((*to[:2], height), turn, within=0.01)


def _transfer(
    hand: Hand, world: LiberoWorld, thing: str, grasp: Grasp, destination: Callable[[], tuple[Array, Rotation, Array]]
) -> None:
    origin = world.data.xpos[world.bodies[thing]]
    while True:
        seen, happened = origin.copy(), world.happened
        hand.aim(grip=grasp.opening)
        travel(hand, world, above := seen + grasp.offset - 0.06 * grasp.turn.apply(UP), grasp.turn)
        hand.go(above, within=0.006)
        if world.happened == happened:
            break
        if isinstance(world.event, Obstacle):
            _clear_away(hand, world, world.newcomer)
    hand.go(origin + grasp.offset)
    hand.grip(0)
    hand.shift(0.07 * UP, within=0.01)
    if origin[2] < seen[2] + 0.02:
        return
    if "cabinet" in world.bodies and _is_under(world, thing, "cabinet"):
        hand.shift((0, 0.1 * np.sign(origin[1] - world.data.xpos[world.bodies["cabinet"], 1]), 0), within=0.01)

    place, by, way_in = destination()
    position, turn = hand.placing(origin, place, by)
    travel(hand, world, position - way_in, turn, thing)
    hand.go(position - way_in, within=0.006)
    drift = hand.placing(origin, place, Rotation.identity())[0] - position
    hand.go(position + drift)
    hand.grip(grasp.opening)
    hand.shift(-way_in, within=0.01)


def _is_under(world: LiberoWorld, thing: str, other: str) -> bool:
    (low, high), (lows, highs) = world.extent(thing), world.boxes(other)
    return bool(((lows < high + UP) & (highs > low)).all(axis=1).any())


def _clear_away(hand: Hand, world: LiberoWorld, thing: str) -> None:
    place = world.data.xpos[world.bodies[thing]] + next(free_shifts(world, thing, nearest=0.16))
    _transfer(hand, world, thing, next(_grasps(world, thing)), lambda: (place, Rotation.identity(), -0.03 * UP))


def _grasps(world: LiberoWorld, thing: str, target: str = "") -> Iterator[Grasp]:
    origin = world.data.xpos[world.bodies[thing]]
    low, high = (corner - origin for corner in world.extent(thing))
    middle, top = (low + high) / 2, high[2]
    if "microwave" in target:
        for tilt in (60, 45, 75):
            yield Grasp(np.array([0, low[1] + 0.015, 0.06]), about("x", tilt) * down(90), 0.5)
    elif "rack" in target:
        for tilt, height in ((-30, 0.11), (-45, 0.09), (0, 0.13)):
            yield Grasp(height * UP, about("x", tilt) * down(90))
    elif "moka" in thing:
        yield from (Grasp((top - 0.01) * UP, down(yaw), 0.5) for yaw in (0, 90))
        yield Grasp(np.array([0, low[1] + 0.025, top - 0.025]), down(90), 0.5)
    elif "bowl" in thing or "mug" in thing:
        radius, centre = (high - low)[0] / 2 - 0.006, _axis(world, thing) - origin
        for azimuth in (90, -90, 180, 0, 135, -135, 45, -45):
            rim = centre + about("z", azimuth).apply([radius, 0, 0])
            yield Grasp(np.array([*rim[:2], top - 0.018]), down(azimuth % 180 - 90), 0.5)
    else:
        height = max(top - 0.022, middle[2])
        yaws = (
            [_yaw(world, thing) + 90]
            if "book" in thing
            else [yaw for yaw, axis in ((0, 1), (90, 0), (-90, 0)) if (high - low)[axis] < _WIDEST]
        )
        yield from (
            Grasp(np.array([*middle[:2], height]), down((yaw + 90) % 180 - 90 if "book" in thing else yaw))
            for yaw in yaws
        )


def _axis(world: LiberoWorld, thing: str) -> Array:
    """A point on the axis of a bowl's or a mug's wall, which a handle does not shift."""
    return np.median(np.mean(world.boxes(thing), axis=0), axis=0)


def _yaw(world: LiberoWorld, thing: str) -> float:
    return Rotation.from_quat(world.data.xquat[world.bodies[thing]], scalar_first=True).as_euler("zyx", True)[0]


def _destination(world: LiberoWorld, thing: str, target: str, side: float) -> tuple[Array, Rotation, Array]:
    """Where the thing's position is let go, how it has to turn, and the last straight move to there."""
    now = world.read().quantities
    centre, origin, (low, high) = np.array(now[target]), np.array(now[thing]), world.extent(thing)
    base, by = origin[2] - low[2], Rotation.identity()
    if "rack" in target:
        by = about("x", 62.5)
        return centre + by.apply([0, 0.028, 0.015]), by, -0.04 * UP
    if "microwave" in target:
        return np.add(centre, (-0.008, -0.05, -0.06)), by, np.array([0, 0.17, 0])
    if "compartment" in target:
        by = about("z", (90 - _yaw(world, thing)) % 180 - 90)
        return centre + by.apply((origin - (low + high) / 2) * (1, 1, 0)), by, -0.1 * UP
    if "basket" in target:
        rim = centre[2] + 0.07
        return np.array([centre[0] + 0.025 * side, centre[1], rim - (high[2] - origin[2]) + 0.02]), by, -0.03 * UP
    if "drawer" in target:
        outward = np.sign(centre[1] - world.data.xpos[world.bodies["cabinet"], 1])
        return np.add(centre, (0, 0.008 * outward, base - 0.02)), by, -0.06 * UP
    support = 0.026 if target == "burner" else 0.04 if "zone" in target and centre[2] < world.ground - 0.02 else 0.003
    return np.add(centre, (0.048 * side, 0, support + base)), by, -0.04 * UP
