"""The table of tasks."""

import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

from efe_sim.stages import Goal
from efe_sim.suites.playground import cube, handling, legs, setups
from efe_sim.suites.playground.setups import Setup
from efe_sim.task import Task

type Kind = Callable[[Setup, np.random.Generator], tuple[Any, Goal]]

_TYPES = {
    "panda": "single arm",
    "aloha": "two arms",
    "leap": "dexterous hand",
    "go1": "quadruped",
    "spot": "quadruped",
    "g1": "humanoid",
    "h1": "humanoid",
}


def _task(name: str, robot: str, setup: Setup, kind: Kind, horizon: float) -> Task:
    def build(seed: int) -> tuple[Any, Goal]:
        return kind(setup, np.random.default_rng([seed, zlib.crc32(name.encode())]))

    settings = ("privileged", "standard") if robot in ("panda", "aloha") else Task.settings
    return Task(name, robot, _TYPES[robot], build, horizon, settings=settings)


TASKS = [
    _task("pick-cube.position", "panda", setups.PICK, handling.pick_cube, 30),
    _task("pick-cube.orientation", "panda", setups.PICK_TURNED, handling.pick_cube, 30),
    _task("open-cabinet", "panda", setups.CABINET, handling.open_cabinet, 30),
    _task("hand-over", "aloha", setups.HAND_OVER, handling.hand_over, 45),
    _task("insert-peg", "aloha", setups.PEG, handling.insert_peg, 30),
    _task("spin-cube", "leap", setups.SPIN, cube.spin_cube, 25),
    _task("reorient-cube", "leap", setups.REORIENT, cube.reorient_cube, 50),
    _task("trot.go1", "go1", setups.GO1, legs.walk, 20),
    _task("trot.spot", "spot", setups.SPOT, legs.walk, 20),
    _task("get-up", "go1", setups.GET_UP, legs.get_up, 10),
    _task("handstand", "go1", setups.HANDSTAND, legs.handstand, 10),
    _task("walk-g1", "g1", setups.G1, legs.walk, 20),
    _task("walk-h1", "h1", setups.H1, legs.walk, 20),
]
