"""Predicates over named quantities. Each gives both a margin and its own wording, so rule and text cannot differ."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from efe_sim.world import Reading


class Condition(Protocol):
    """One whose margin is a length or an angle also has a `unit`, "m" or "rad", so that a diagnosis can quote it."""

    @property
    def text(self) -> str:
        """The condition as a clause, with its thresholds."""

    @property
    def names(self) -> Sequence[str]:
        """The things and quantities that it speaks of."""

    def margin(self, now: Reading, start: Reading) -> float:
        """Zero or more if it holds; otherwise minus the miss, in metres or radians where there is a unit."""


def amount(value: float, unit: str = "m") -> str:
    """A length or an angle as people say it."""
    if unit == "rad":
        return f"{math.degrees(value):.4g} degrees"
    if unit != "m":
        return f"{value:.4g} {unit}".strip()
    return f"{value * 100:.4g} cm" if abs(value) >= 0.01 else f"{value * 1000:.4g} mm"


@dataclass(frozen=True)
class Near:
    """Two points are close, counting only `axes`, with the offsets along `doubled` counted twice."""

    point: str
    target: str
    within: float
    axes: str = "xyz"
    doubled: str = ""
    unit = "m"

    @property
    def text(self) -> str:
        how = {"xyz": "", "xy": ", measured horizontally", "z": ", in height"}.get(self.axes, f", along {self.axes}")
        twice = f" (an offset in {' or '.join(self.doubled)} counts double)" if self.doubled else ""
        return f"the {self.point} is within {amount(self.within)} of the {self.target}{how}{twice}"

    @property
    def names(self) -> Sequence[str]:
        return self.point, self.target

    def margin(self, now: Reading, start: Reading) -> float:
        a, b = now.quantities[self.point], now.quantities[self.target]
        if self.axes == "xyz" and not self.doubled:
            return self.within - math.dist(a, b)
        offsets = [(a[i] - b[i]) * (1 + (axis in self.doubled)) for i, axis in enumerate("xyz") if axis in self.axes]
        return self.within - math.hypot(*offsets)


@dataclass(frozen=True)
class Beyond:
    """A point is further than another in a direction such as `+z`, by at least `by`."""

    point: str
    target: str
    direction: str
    by: float = 0.0
    unit = "m"

    @property
    def text(self) -> str:
        side = {"+z": "higher than", "-z": "lower than"}.get(self.direction, f"further along {self.direction} than")
        return f"the {self.point} is {f'at least {amount(self.by)} ' if self.by else ''}{side} the {self.target}"

    @property
    def names(self) -> Sequence[str]:
        return self.point, self.target

    def margin(self, now: Reading, start: Reading) -> float:
        axis = "xyz".index(self.direction[1])
        offset = now.quantities[self.point][axis] - now.quantities[self.target][axis]
        return (offset if self.direction[0] == "+" else -offset) - self.by


@dataclass(frozen=True)
class Raised:
    """A point is higher than it started."""

    point: str
    by: float
    unit = "m"

    @property
    def text(self) -> str:
        return f"the {self.point} is at least {amount(self.by)} higher than at the start"

    @property
    def names(self) -> Sequence[str]:
        return (self.point,)

    def margin(self, now: Reading, start: Reading) -> float:
        return now.quantities[self.point][2] - start.quantities[self.point][2] - self.by


@dataclass(frozen=True)
class Between:
    """A single number, such as a joint's travel, is in a range. Angles are never wrapped."""

    quantity: str
    low: float = -math.inf
    high: float = math.inf
    unit: str = "m"
    of: str = ""  # The thing that it belongs to, which must then be in view.

    @property
    def text(self) -> str:
        low, high = amount(self.low, self.unit), amount(self.high, self.unit)
        span = f"at least {low}" if self.high == math.inf else f"between {low} and {high}"
        return f"the {self.quantity} is {f'at most {high}' if self.low == -math.inf else span}"

    @property
    def names(self) -> Sequence[str]:
        return (self.quantity, self.of) if self.of else (self.quantity,)

    def margin(self, now: Reading, start: Reading) -> float:
        (value,) = now.quantities[self.quantity]
        return min(value - self.low, self.high - value)


@dataclass(frozen=True)
class Touching:
    thing: str
    other: str

    @property
    def text(self) -> str:
        return f"the {self.thing} touches the {self.other}"

    @property
    def names(self) -> Sequence[str]:
        return self.thing, self.other

    def margin(self, now: Reading, start: Reading) -> float:
        return 1.0 if (min(self.names), max(self.names)) in now.contacts else -1.0


@dataclass(frozen=True)
class Apart(Touching):
    @property
    def text(self) -> str:
        return f"the {self.thing} does not touch the {self.other}"

    def margin(self, now: Reading, start: Reading) -> float:
        return -super().margin(now, start)


class All:
    def __init__(self, *parts: Condition) -> None:
        self.parts = parts
        self.text = ", and ".join(part.text for part in parts)
        self.names = [name for part in parts for name in part.names]
        self.latest = [math.nan] * len(parts)  # The parts' margins when it was last judged, for the record.

    def margin(self, now: Reading, start: Reading) -> float:
        self.latest = [part.margin(now, start) for part in self.parts]
        return min(self.latest)
