"""How a row of a port's table becomes a Task, on any simulator."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Self

from efe_sim.conditions import Condition, Raised
from efe_sim.stages import Foul, Goal, Stage
from efe_sim.task import Task
from efe_sim.world import World


@dataclass(frozen=True)
class Port:
    """A suite subclasses it, adds its own columns and defaults, and writes `world`."""

    name: str
    text: str
    type: str  # The last stage's type, which is also its name.
    rule: Condition  # Upstream's success rule.
    _: KW_ONLY
    robot: str
    robot_type: str
    horizon: float
    category: str = "relation"
    contact: tuple[str, str] | None = None
    before: Sequence[Stage] = ()  # Stages for diagnosis, in order.
    fouls: Sequence[Foul] = ()
    settle: float = 0.0  # Most benchmarks count the first step at which the rule holds.
    overlap: float = 0.002
    hidden: Sequence[str] = ()
    moving: Sequence[str] = ()
    not_blind: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)  # Further fields of the Task, such as `settings`.

    def world(self, seed: int) -> World:
        raise NotImplementedError

    def drawn(self, world: Any) -> Self:
        """The row, with whatever in its text, rule or stages depends on the instance."""
        return self

    def goal(self) -> Goal:
        stages: list[Stage] = []
        for stage in self.before:
            stages.append(replace(stage, after=stages[-1:], required=False))
        stages.append(Stage(self.type, self.type, self.category, self.rule, stages[-1:], self.contact, lasting=True))
        return Goal(self.text, stages, self.fouls, self.settle, self.hidden, self.moving, overlap=self.overlap)

    def build(self, seed: int) -> tuple[World, Goal]:
        world = self.world(seed)
        return world, self.drawn(world).goal()

    def task(self) -> Task:
        robot = self.robot, self.robot_type
        return Task(self.name, *robot, self.build, self.horizon, not_blind=self.not_blind, **self.options)


def picked_up(thing: str, by: float = 0.02, hand: str = "gripper") -> Stage:
    return Stage("pick up", "pick up", "relation", Raised(thing, by), contact=(hand, thing))
