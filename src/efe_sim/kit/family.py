"""The decorator that turns a scene generator into tasks."""

import math
from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from efe_sim import robots
from efe_sim.conditions import Between
from efe_sim.kit.draw import Draw
from efe_sim.kit.scene import Scene
from efe_sim.kit.world import OVERLAP, KitWorld
from efe_sim.stages import Foul, Goal, Stage
from efe_sim.task import Task
from efe_sim.world import World

type Generator = Callable[..., Goal]

_FIELDS = {field.name for field in fields(Task)} - {"name", "robot_type", "build"}
# Soft contacts give a little; more is one thing going through another.
_FORCED = Foul("forced", Between(OVERLAP, 0.012))
# The stages of a goal whose rule is secret. This one never holds; the suite's `secret` package has the true ones.
SECRET = (Stage("secret", "place", "information", Between(OVERLAP, math.inf)),)


def family(
    robot: str | robots.Robot,
    horizon: float = 180,
    levels: Mapping[str, Mapping[str, Any]] | None = None,
    **limits: Any,
) -> Callable[[Generator], list[Task]]:
    """Each level's values are passed to the generator, but for fields of a Task, which replace the family's.

    `limits` are any other fields of a Task, such as `minutes`, `resets` or `hide_success`.
    """

    def tasks(generate: Generator) -> list[Task]:
        made = []
        for level, values in (levels or {"": {}}).items():
            name = ".".join(filter(None, [generate.__name__.replace("_", "-"), level]))
            own = {"robot": robot, "horizon": horizon, **limits} | {k: v for k, v in values.items() if k in _FIELDS}
            chosen = robots.named(own.pop("robot"))
            filled = partial(generate, **{key: value for key, value in values.items() if key not in _FIELDS})
            made.append(Task(name, chosen.name, chosen.type, partial(_build, name, chosen, filled), **own))
        return made

    return tasks


def _build(
    name: str, robot: robots.Robot, generate: Generator, seed: int, plant: int | None = None
) -> tuple[World, Goal]:
    scene = Scene(robot)
    if plant is not None:
        scene.plant = import_module("efe_sealed.secret").plant(generate, plant, name)
        scene.secret = partial(_build, name, robot, generate, plant=plant)  # For a reference's deployments.
    goal = generate(scene, Draw(seed, name))
    if not isinstance(goal, Goal):
        raise TypeError(f"the family of {name} must return a Goal")
    if goal.stages is SECRET and find_spec("efe_sealed"):  # A privileged agent's copy goes without.
        goal = import_module("efe_sealed.secret").reveal(generate, scene, goal, seed, name)
    return KitWorld(scene), replace(goal, fouls=[*goal.fouls, _FORCED])
