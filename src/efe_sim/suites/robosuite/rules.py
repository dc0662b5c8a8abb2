"""Conditions and quantities that robosuite's success rules need beside the common ones."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from efe_sim.conditions import amount
from efe_sim.ports.world import Measure
from efe_sim.world import Reading

LET_GO = math.atanh(0.4) / 10  # Upstream asks that 1 - tanh(10 d) be under 0.6.


@dataclass(frozen=True)
class Apart:
    point: str
    other: str
    by: float
    unit = "m"

    @property
    def text(self) -> str:
        return f"the {self.point} is at least {amount(self.by)} from the {self.other}"

    @property
    def names(self) -> Sequence[str]:
        return self.point, self.other

    def margin(self, now: Reading, start: Reading) -> float:
        return math.dist(now.quantities[self.point], now.quantities[self.other]) - self.by


@dataclass(frozen=True)
class Says:
    """One of upstream's own tests, in words. Its quantity has the text as its name."""

    text: str
    test: Callable[[Any], object]  # Of upstream's environment.
    names: Sequence[str] = ()

    def measure(self, world: Any) -> Sequence[float]:
        return (float(bool(self.test(world.sim))),)

    def margin(self, now: Reading, start: Reading) -> float:
        return now.quantities[self.text][0] - 0.5


def number(read: Callable[[Any], float]) -> Measure:
    """From upstream's environment."""
    return lambda world: (float(read(world.sim)),)


def point(read: Callable[[Any], Any]) -> Measure:
    return lambda world: np.asarray(read(world.sim), float).tolist()
