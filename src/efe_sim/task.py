"""A task: one scene, one robot, one goal. A suite's modules define them."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from efe_sim.rules import SETTINGS, TASK_RULES, Limits, Rules, Test, package_of
from efe_sim.stages import Goal
from efe_sim.world import World


@dataclass(frozen=True)
class Task:
    name: str  # `family` or `family.level`
    robot: str
    robot_type: str
    build: Callable[..., tuple[World, Goal]]  # An instance, from a seed and, with deployments, perhaps a plant's.
    horizon: float  # Seconds of simulated time.
    minutes: float = 60
    resets: int | None = 0  # None for no limit.
    hide_success: bool = False
    slowdown: float = 1.0
    cases: int = 0  # If not 0, the answer is a controller, which has to pass this many unseen starts.
    deployments: int = 0  # If not 0, the cases are on a hidden plant, on which the agent may try this many controllers.
    limits: Limits = field(default_factory=Limits)
    settings: Sequence[str] = SETTINGS
    default_setting: str = "standard"
    not_blind: str = ""  # Why another seed's solution may pass, if it may.
    pair: str = ""  # The name that it shares with its twin, if it has one.

    @property
    def family(self) -> str:
        return self.name.partition(".")[0]

    def instance(self, test: Test) -> tuple[World, Goal]:
        return self.build(test.seed) if test.plant is None else self.build(test.seed, test.plant)

    def rules(self, setting: str) -> Rules:
        own = {name: getattr(self, name) for name in TASK_RULES}
        return Rules.of(setting, self.minutes, self.horizon, limits=self.limits, **own)


def tasks_in(suite: str, module: str) -> dict[str, Task]:
    """By id, the tasks that a module of a suite holds in lists at its top level."""
    members = vars(importlib.import_module(f"efe_sim.suites.{package_of(suite)}.{module}")).values()
    lists = [member for member in members if isinstance(member, list)]
    return {f"{suite}/{item.name}": item for items in lists for item in items if isinstance(item, Task)}


def load(task: str, module: str) -> Task:
    return tasks_in(task.partition("/")[0], module)[task]
