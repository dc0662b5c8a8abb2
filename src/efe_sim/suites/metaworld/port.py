"""A row of Meta-World's table."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Self

from efe_sim.conditions import amount
from efe_sim.ports import table
from efe_sim.ports.marks import ABOUT_MARKER, MARKER
from efe_sim.ports.world import Measure, fixed
from efe_sim.suites.metaworld.world import MetaWorld, upstream
from efe_sim.world import Reading, World

UPSTREAM_HORIZON = 6.25  # 500 steps.


@dataclass(frozen=True)
class Port(table.Port):
    subject: tuple[str, str]  # The thing whose point upstream observes, and its body.
    target: str = MARKER  # What the rule calls upstream's target position.
    _: KW_ONLY
    things: Mapping[str, str] = field(default_factory=dict)
    measures: Mapping[str, Measure] = field(default_factory=dict)
    robot: str = "sawyer"
    robot_type: str = "single arm"
    horizon: float = 30.0
    not_blind: str = "upstream varies positions by little more than its tolerances"

    def world(self, seed: int) -> World:
        env = upstream(self.name, seed)
        subject, body = self.subject
        measures = {subject: observed(0), self.target: fixed(env._target_pos), **self.measures}
        return MetaWorld(env, {subject: body, **self.things}, measures, marked=self.target == MARKER)

    def drawn(self, world: World) -> Self:
        contact = None if self.type == "navigate" else ("gripper", self.subject[0])
        return replace(self, text=self.text + self._about_target(world.read()), contact=contact)

    def _about_target(self, start: Reading) -> str:
        if self.target == MARKER:
            return " " + ABOUT_MARKER
        if self.category != "mechanism" or self.target not in self.rule.names:
            return ""
        subject = self.subject[0]
        offsets = zip("xyz", start.quantities[subject], start.quantities[self.target], strict=True)
        moves = [
            f"{amount(round(abs(end - now), 3))} along {'+' if end > now else '-'}{axis}"
            for axis, now, end in offsets
            if abs(end - now) > 0.005 and axis in getattr(self.rule, "axes", "xyz")
        ]
        return f" The {self.target} is {' and '.join(moves)} from where the {subject} starts."


def observed(index: int) -> Measure:
    """The position of upstream's first or second object."""
    return lambda world: world.sim._get_pos_objects()[3 * index : 3 * index + 3].tolist()


@dataclass(frozen=True)
class Pinched:
    """Upstream's test of a grasp, which the quantity `pinch` holds."""

    thing: str

    @property
    def text(self) -> str:
        return f"both fingers press on the {self.thing}"

    @property
    def names(self) -> Sequence[str]:
        return (self.thing,)

    def margin(self, now: Reading, start: Reading) -> float:
        return now.quantities["pinch"][0] - 0.5


def pinch(world: Any) -> Sequence[float]:
    return (float(world.sim.touching_main_object),)
