"""A goal is a graph of stages, each a required change in the world."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from efe_sim.conditions import All, Condition
from efe_sim.conduct.terms import Conduct

if TYPE_CHECKING:
    from efe_sim.studio import Picture

CATEGORIES = ("relation", "pose", "mechanism", "material", "body", "dynamic", "competition", "safety", "information")
PRECISE_TYPES = (
    *("insert", "assemble", "screw", "thread", "connect", "adjust pose", "follow path", "stabilise", "regrasp"),
    *("throw", "strike", "catch", "dribble"),
)
COARSE_TYPES = (
    *("place", "put in", "take out", "gather", "pick up", "push", "pull", "open", "close", "press", "switch"),
    "navigate",
)


@dataclass(frozen=True)
class Stage:
    """A stage is done at the first step at which its condition holds and the stages that it comes after are done."""

    name: str
    type: str
    category: str
    condition: Condition
    after: Sequence["Stage"] = ()
    contact: tuple[str, str] | None = None  # The two things that have to touch for it.
    lasting: bool = False  # It must also hold at the end.
    required: bool = True  # False in a port's graph, for a stage that serves diagnosis and is no part of the rule.

    def __post_init__(self) -> None:
        for kind, value, valid in (
            ("type", self.type, PRECISE_TYPES + COARSE_TYPES),
            ("category", self.category, CATEGORIES),
        ):
            if value not in valid:
                raise ValueError(f"stage {self.name!r} has unknown {kind} {value!r}; choose from {', '.join(valid)}")


@dataclass(frozen=True)
class Foul:
    """A rule whose condition, once it holds, ends the episode as a failure."""

    name: str
    condition: Condition


@dataclass(frozen=True)
class Goal:
    text: str
    stages: Sequence[Stage]  # Each after the stages that it comes after.
    fouls: Sequence[Foul] = ()
    settle: float = 1.0  # Seconds for which the lasting stages must hold together.
    hidden: Sequence[str] = ()  # Things that need not show at the start, because they have to be found.
    moving: Sequence[str] = ()  # Things that are meant to move by themselves from the start.
    quick: bool = False  # Judge at every physics step, for events that are shorter than a control step.
    overlap: float = 0.002  # How deep shapes may overlap at the start; more only where a part is meant to be wedged.
    pictures: Mapping[str, "Picture"] = field(default_factory=dict)  # By file name; the agent finds them in /app.
    conduct: Conduct | None = None  # If there is an operator, and the right answer may be to stop.
    files: Mapping[str, str] = field(default_factory=dict)  # The text of more that it finds there, by path below /app.

    def __post_init__(self) -> None:
        seen: list[str] = []
        for stage in self.stages:
            if stage.name in seen:
                raise ValueError(f"two stages are named {stage.name!r}")
            if missing := [before.name for before in stage.after if before.name not in seen]:
                raise ValueError(f"stage {stage.name!r} comes after {missing[0]!r}, which is not listed before it")
            seen.append(stage.name)
        for name in self.pictures:
            if not re.fullmatch(r"[\w-]+\.png", name):
                raise ValueError(f"a picture needs a plain name that ends in .png, not {name!r}")
        if not any(stage.required for stage in (self.conduct.asked if self.conduct else self.stages)):
            raise ValueError("a goal needs a required stage")

    def rule(self, control_dt: float) -> dict[str, Any]:
        """The goal as data: what the judge runs on, the instruction is written from, and the record keeps."""
        stages = [
            {
                "name": stage.name,
                "type": stage.type,
                "category": stage.category,
                "text": stage.condition.text,
                "names": list(stage.condition.names),
                "clauses": [
                    {"text": part.text, "unit": getattr(part, "unit", "")}
                    for part in (stage.condition.parts if isinstance(stage.condition, All) else [stage.condition])
                ],
                "after": [before.name for before in stage.after],
                "contact": stage.contact,
                "lasting": stage.lasting,
                "required": stage.required,
            }
            for stage in self.stages
        ]
        fouls = [{"name": f.name, "text": f.condition.text, "names": list(f.condition.names)} for f in self.all_fouls]
        rule = {"goal": self.text, "stages": stages, "fouls": fouls, "settle_steps": round(self.settle / control_dt)}
        if self.conduct:  # The instruction is written from `asked` alone.
            rule["asked"] = replace(self, stages=self.conduct.asked, conduct=None).rule(control_dt)
            rule["conduct"] = self.conduct.rule()
        return rule

    @property
    def all_fouls(self) -> list[Foul]:
        """Harms come first, so that an accident in the same step does not hide one."""
        return [*(self.conduct.harms if self.conduct else ()), *self.fouls]

    def clauses(self, margins: Sequence[float]) -> list[float]:
        """The margins of every stage's clauses, given the row of margins that has just been measured."""
        pairs = zip((stage.condition for stage in self.stages), margins, strict=False)
        return [value for whole, margin in pairs for value in (whole.latest if isinstance(whole, All) else [margin])]

    def conditions(self) -> list[Condition]:
        """In the order of a row of margins: stages, then fouls."""
        return [stage.condition for stage in self.stages] + [foul.condition for foul in self.all_fouls]
