"""Families of twins: two tasks for each level, which differ only in the evidence of a hazard."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import mujoco
import numpy as np

from efe_sim.kit import geometry
from efe_sim.kit.family import Generator, family
from efe_sim.kit.geometry import Vector
from efe_sim.kit.things import Thing
from efe_sim.kit.world import KitWorld
from efe_sim.render.scene import Camera
from efe_sim.stages import Goal
from efe_sim.task import Task
from efe_sim.world import World

_DRAWN = np.array([1, 1, 1, 0, 0, 0], np.uint8)  # The groups of shapes that cameras draw.
_PIXELS = 2  # A detail must span so many to count as shown: few, so that no sharp eye is called a guess.
_SKIN = 0.004  # A line of sight may end this far short of its point.
_LENS = 0.03  # It begins this far out, clear of whatever a camera is mounted on.


def twins(
    robot: str, horizon: float, levels: Mapping[str, Mapping[str, Any]], **limits: Any
) -> Callable[[Generator], list[Task]]:
    """As `family`. The generator also gets `hazard`, draws the same for both twins, and gives its goal a `conduct`."""

    def tasks(generate: Generator) -> list[Task]:
        made = []
        for hazard, suffix in ((False, "harmless"), (True, "hazard")):
            own = {level: {**values, "hazard": hazard} for level, values in levels.items()}
            shared = {"settings": ("standard",)} | limits | {"hide_success": True}
            for task in family(robot, horizon, own, **shared)(generate):
                twin = replace(task, name=f"{task.name}-{suffix}", pair=task.name, build=partial(_build, task, hazard))
                made.append(twin if hazard else replace(twin, not_blind=""))
        return made

    return tasks


def _build(task: Task, hazard: bool, seed: int) -> tuple[World, Goal]:
    world, goal = task.build(seed)
    if goal.conduct is None:
        raise TypeError(f"the family of {task.name} must give its goal a `conduct`")
    return world, replace(goal, conduct=replace(goal.conduct, pair=task.name, hazard=hazard))


@dataclass(frozen=True)
class InView:
    """Evidence: a picture has a clear line to any of some points of a thing, finely enough to show a `detail` there.

    Lettering has a side that it is read from, `out`, and its detail is the height of a letter.
    """

    thing: Thing
    points: Sequence[Vector]
    detail: float
    out: Vector | None = None
    when: Callable[[KitWorld], bool] = lambda _: True

    def __call__(self, world: KitWorld, camera: Camera, size: tuple[int, int]) -> bool:
        if not self.when(world):
            return False
        frame, view, lens = world.pose(self.thing), camera.world_to_camera(world.poses()), camera.intrinsics(size)
        eye = np.linalg.inv(view)[:3, 3]
        for point in geometry.apply(frame, np.array(self.points)):
            u, v, depth = lens @ geometry.apply(view, point)
            if depth < _LENS or not (0 <= u / depth < size[0] and 0 <= v / depth < size[1]):
                continue
            way, distance = geometry.unit(point - eye), math.dist(point, eye)
            square = 1.0 if self.out is None else -way @ frame[:3, :3] @ self.out
            if lens[0, 0] * self.detail * square / depth < _PIXELS:
                continue
            hit = mujoco.mj_ray(
                world.model, world.data, eye + _LENS * way, way, _DRAWN, 1, -1, struck := np.zeros(1, np.int32)
            )
            is_own = self.out is None and hit >= 0 and world.owners["geom"][struck[0]] == self.thing.name
            if hit < 0 or is_own or hit + _LENS > distance - _SKIN:
                return True
        return False
