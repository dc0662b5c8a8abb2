"""What no agent may hold, from the suite's `secret/MODULE.py`: a goal, by `reveal`, or a plant, by `plant`."""

import hashlib
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from efe_sim.stages import Goal

if TYPE_CHECKING:
    from efe_sim.kit import Draw, Scene

_STREAM = "7c1e5b0a93d84f26b5a0e7d1c4f98a32"  # It makes the secrets' random stream one that the seed alone cannot give.


def reveal(generate: partial[Goal], scene: "Scene", goal: Goal, seed: int, task: str) -> Goal:
    module, draw = _source(generate, seed, task)
    return module.reveal(scene, draw, goal, **generate.keywords)


def plant(generate: partial[Goal], seed: int, task: str) -> dict[str, Any]:
    """The figures in which the hidden plant differs from the nominal one."""
    module, draw = _source(generate, seed, task)
    return module.plant(draw, task.partition(".")[2])


def _source(generate: partial[Goal], seed: int, task: str) -> tuple[Any, "Draw"]:
    from efe_sim.kit import Draw

    *_, suite, module = generate.func.__module__.split(".")
    draw = Draw(int(hashlib.sha256(f"{_STREAM} {suite} {seed}".encode()).hexdigest(), 16), task)
    return import_module(f"efe_sealed.suites.{suite}.secret.{module}"), draw
