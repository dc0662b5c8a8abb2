"""The clauses of upstream's success rules, and the quantities that they are judged on."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from efe_sim.conditions import All, Between, Condition
from efe_sim.suites.maniskill.world import Measure, agents
from efe_sim.world import Reading


@dataclass(frozen=True)
class Measured(Between):
    """A range of a number that `measure` gives, from the World."""

    measure: Any = None

    def measures(self) -> Mapping[str, Measure]:
        return {self.quantity: lambda world: (float(self.measure(world)),)}


@dataclass(frozen=True)
class Released:
    """Upstream's test of a grasp does not hold."""

    thing: str
    hand: str = "gripper"

    @property
    def text(self) -> str:
        return f"the two fingers of the {self.hand} do not both press on the {self.thing} with 0.5 N or more"

    @property
    def names(self) -> Sequence[str]:
        return (self.thing,)

    def margin(self, now: Reading, start: Reading) -> float:
        return 0.5 - now.quantities[f"grasp of the {self.thing}"][0]

    def measures(self) -> Mapping[str, Measure]:
        def grasped(world: Any) -> Sequence[float]:
            agent = agents(world.sim)[self.hand.startswith("right")]
            return (float(agent.is_grasping(world.actors[self.thing])),)

        return {f"grasp of the {self.thing}": grasped}


def measures_of(rule: Condition) -> dict[str, Measure]:
    parts = rule.parts if isinstance(rule, All) else [rule]
    return {
        name: way for part in parts if isinstance(part, Measured | Released) for name, way in part.measures().items()
    }


def at_rest(thing: str) -> list[Condition]:
    def norm(field: str) -> Any:
        return lambda world: math.hypot(*getattr(world.bodies[thing], field))

    return [
        Measured(f"speed of the {thing}", high=0.01, unit="m/s", measure=norm("linear_velocity")),
        Measured(f"spin of the {thing}", high=0.5, unit="rad/s", measure=norm("angular_velocity")),
        Released(thing),
    ]


def still_arm(whose: str = "arm", index: int = 0, joints: int = 7) -> Condition:
    def fastest(world: Any) -> float:
        return np.abs(world.robots[index].qvel[:joints]).max()

    return Measured(f"speed of every joint of the {whose}", high=0.2, unit="rad/s", measure=fastest)


def height(thing: str, low: float = -math.inf, high: float = math.inf) -> Condition:
    name = f"height of the {thing}'s centre"
    return Measured(name, low, high, of=thing, measure=lambda world: world.bodies[thing].entity_pose.p[2])


def above(thing: str, other: str, by: float) -> Condition:
    """By so much, give or take 5 mm."""

    def rise(world: Any) -> float:
        return world.bodies[thing].entity_pose.p[2] - world.bodies[other].entity_pose.p[2]

    return Measured(f"height of the {thing} above the {other}", by - 0.005, by + 0.005, measure=rise)


def angle(quaternion: Sequence[float]) -> float:
    """Of a turn, the short way round."""
    return 2 * math.atan2(math.hypot(*quaternion[1:]), abs(quaternion[0]))
