"""Changes in mid-episode. They are ours, not LIBERO's. Each follows from the seed and the state alone."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from efe_sim.suites.libero.world import LiberoWorld
from efe_sim.world import Array

_NEAR, _LIFTED = 0.12, 0.04
_ELBOW_ROOM = 0.035
_TRIES = 600
_REACH = 0.38, 0.72  # From the robot's base.


@dataclass(frozen=True)
class Change:
    """It comes when the gripper first nears the top of `thing`, or as soon after as there is room for it."""

    thing: str
    newcomer: str = ""

    @property
    def text(self) -> str:
        raise NotImplementedError

    def happen(self, world: LiberoWorld) -> bool:
        return self.due(world) and self.change(world)

    def due(self, world: LiberoWorld) -> bool:
        low, high = world.extent(self.thing)
        return math.dist(world.measures["gripper"](world), (*(low + high)[:2] / 2, high[2])) < _NEAR

    def change(self, world: LiberoWorld) -> bool:
        raise NotImplementedError


class ObjectMoves(Change):
    @property
    def text(self) -> str:
        return f"the {self.thing} is moved to another place"

    def change(self, world: LiberoWorld) -> bool:
        return _put_beside(world, self.thing, self.thing)


@dataclass(frozen=True, kw_only=True)
class TargetMoves(Change):
    """It comes when `thing` has been lifted."""

    target: str

    @property
    def text(self) -> str:
        return f"the {self.target} is moved to another place"

    def due(self, world: LiberoWorld) -> bool:
        body = world.bodies[self.thing]
        return world.data.xpos[body, 2] > world.start[body, 2] + _LIFTED

    def change(self, world: LiberoWorld) -> bool:
        return _put_beside(world, self.target, self.target)


class Distractor(Change):
    @property
    def text(self) -> str:
        return f"another {self.thing} appears, which does not count"

    def change(self, world: LiberoWorld) -> bool:
        return _put_beside(world, world.newcomer, self.thing)


@dataclass(frozen=True, kw_only=True)
class Obstacle(Change):
    target: str

    @property
    def text(self) -> str:
        return f"a loose box appears on the {self.target}"

    def change(self, world: LiberoWorld) -> bool:
        pose = _joint(world, world.newcomer).qpos
        low, high = world.extent(world.newcomer)
        place = np.append(
            _joint(world, self.target).qpos[:2], world.extent(self.target)[1][2] + pose[2] - low[2] + 0.002
        )
        if not _free_of(world, self.target)(low - pose[:3] + place, high - pose[:3] + place):
            return False
        pose[:3] = place
        return True


class LightChanges(Change):
    text = "the light turns dim and changes colour"

    def change(self, world: LiberoWorld) -> bool:
        world.light = _draw(world).permutation([0.5, 0.3, 0.15])
        return True


class CamerasMove(Change):
    text = "the fixed cameras are moved (each picture still comes with its camera's true pose)"

    def change(self, world: LiberoWorld) -> bool:
        draw = _draw(world)
        angle = draw.choice([-1, 1]) * draw.uniform(0.35, 0.5)
        x, y, _ = world.middle
        about_middle = x - x * math.cos(angle) + y * math.sin(angle), y - x * math.sin(angle) - y * math.cos(angle), 0
        place = about_middle + draw.uniform(-0.05, 0.05, 3)
        world.stand = np.array([*place, math.cos(angle / 2), 0, 0, math.sin(angle / 2)])
        return True


def free_shifts(world: LiberoWorld, thing: str, nearest: float = 0.1) -> Iterator[Array]:
    """Moves that would leave a thing within the arm's reach, with room around it, the shortest first."""
    low, high = world.extent(thing)
    room = np.array([_ELBOW_ROOM, _ELBOW_ROOM, 0])
    is_free = _free_of(world, thing)
    for angle, length in zip(_draw(world).uniform(0, math.tau, _TRIES), np.linspace(nearest, 0.5, _TRIES), strict=True):
        shift = length * np.array([math.cos(angle), math.sin(angle), 0])
        x, y, _ = (low + high) / 2 + shift - world.data.xpos[world.bodies["arm"]]
        reachable = _REACH[0] < math.hypot(x, y) < _REACH[1] and abs(y) < 0.35
        if reachable and is_free(low + shift - room, high + shift + room):
            yield shift


def _put_beside(world: LiberoWorld, moved: str, thing: str) -> bool:
    """Put `moved`, which is `thing` or its like, at rest in a free place near `thing`."""
    shifts = (shift for shift in free_shifts(world, thing) if moved == thing or _clears(world, thing, shift))
    if (shift := next(shifts, None)) is None:
        return False
    joint = _joint(world, moved)
    joint.qpos = _joint(world, thing).qpos + np.append(shift, [0] * 4)
    joint.qvel = 0
    return True


def _clears(world: LiberoWorld, thing: str, shift: Array) -> bool:
    low, high = world.extent(thing)
    return bool((np.abs(shift) > high - low + _ELBOW_ROOM).any())


def _free_of(world: LiberoWorld, but: str) -> Callable[[Array, Array], bool]:
    """Whether a box, given by two corners, meets no thing but one."""
    lows, highs = np.hstack([world.boxes(other) for other in world.bodies if other != but])
    return lambda low, high: not ((lows < high) & (highs > low)).all(axis=1).any()


def _joint(world: LiberoWorld, thing: str) -> Any:
    return world.data.joint(world.model.body_jntadr[world.bodies[thing]])


def _draw(world: LiberoWorld) -> np.random.Generator:
    return np.random.default_rng([world.seed, *world.problem.file.name.encode()])
