"""One stage over an episode: what it asks the robot to handle, and how far it was from holding at each step."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from efe.analysis.motion import Motion, is_robot
from efe_sim.record import Record
from efe_sim.world import Array

_WEIGHTS = {"m": 1.0, "rad": 0.1}  # To add up misses in unlike units; any other weighs 0.01.
_UNLIFTED = ("push", "pull", "gather", "press", "switch", "strike", "dribble", "catch", "stabilise", "follow path")


def measure(value: float, unit: str = "m") -> str:
    if unit == "rad":
        return f"{math.degrees(value):.{0 if value > 0.17 else 1}f} degrees"
    if value >= 1:
        return f"{value:.2f} m"
    return f"{value * 100:.{0 if value >= 0.1 else 1}f} cm" if value >= 0.00995 else f"{value * 1000:.1f} mm"


class Effort:
    """`thing` is what has to be handled, `tools` what handles it, and `target` what the thing then has to meet."""

    def __init__(
        self, motion: Motion, stage: Mapping[str, Any], margins: Array, clauses: Array, every: dict[str, Effort]
    ) -> None:
        self.motion, self.stage, self.name, self._every = motion, stage, stage["name"], every
        self.holds: Array = margins >= 0
        self.done: int | None = None  # The row at which it was.
        earlier = [every[name] for name in stage["after"]]
        self.before: list[Effort] = list(dict.fromkeys(one for direct in earlier for one in (*direct.before, direct)))
        self.since = max((effort.done or 0 for effort in self.before), default=0)
        self._misses = np.maximum(-np.nan_to_num(clauses, nan=-1.0), 0)
        self._units = [clause["unit"] for clause in stage["clauses"]]
        self.miss: Array = self._misses @ [_WEIGHTS.get(unit, 0.01) for unit in self._units]

        self.is_pick: bool = stage["type"] in ("pick up", "take out")
        held: list[str] = [effort.thing for effort in self.before if effort.is_pick and effort.thing]
        tool, thing = stage["contact"] or ("robot", held[-1] if held and held[-1] == earlier[-1].thing else "")
        if (
            not thing and stage["type"] in ("catch", "strike", "dribble") and stage["names"][1:]
        ):  # As in "the ball is in the cup".
            thing, tool = stage["names"][:2]
        tool, thing, target = ("robot", tool, thing) if tool in held else (tool, thing, "")
        self.thing: str = thing
        self.target: str = target
        self.tools: list[str] = motion.robot if is_robot(tool) else [tool]
        self.tool: str = "gripper" if tool == "robot" and "gripper" in motion.start else tool
        self.touch = motion.touching(thing, self.tools)
        self.is_mechanism: bool = stage["category"] == "mechanism" and thing not in held
        is_free = bool(thing) and is_robot(tool) and not self.is_mechanism
        self.is_lifted: bool = is_free and (thing in held or stage["type"] not in _UNLIFTED)

    @property
    def progress(self) -> Array:
        """1 while it is done; before that, up to 0.9 for the share of the miss that has been closed."""
        closed = 0.9 * np.clip(1 - self.miss / max(self.miss[self.since], 1e-9), 0, 1)
        closed[: self.since if all(effort.done is not None for effort in self.before) else None] = 0
        if self.done is not None:
            closed[self.done :] = np.where(self.holds | (not self.stage["lasting"]), 1, closed)[self.done :]
        return closed

    @cached_property
    def aimed(self) -> Array:
        """When the robot can have been trying for this thing: if the goal has others, it lingers nearest to this."""
        motion, gaps, place = self.motion, self.motion.gaps(self.tools, self.thing), self.motion.place(self.thing)
        rivals = {effort.thing for effort in self._every.values() if effort.is_lifted} - {self.thing}
        if not rivals or not self.is_lifted or gaps is None or place is None:
            return np.ones(motion.rows, bool)
        aimed = np.any([motion.speed(tool - place) < 0.05 for tool in motion.tools(self.tools)], axis=0)
        for rival in rivals:
            if (others := motion.gaps(self.tools, rival)) is not None:
                aimed &= gaps < others
        return aimed

    def clause(self, row: int) -> tuple[str, str]:
        """The text of the clause that fails worst; and its miss in words, if it is a length or an angle."""
        misses = self._misses[row]
        worst = max(range(len(misses)), key=lambda i: (misses[i] * _WEIGHTS.get(self._units[i], 0), misses[i]))
        is_measured = self._units[worst] in _WEIGHTS and misses[worst] > 0
        return self.stage["clauses"][worst]["text"], measure(misses[worst], self._units[worst]) if is_measured else ""

    def short(self, row: int) -> str:
        """How far the stage was from holding, as the end of a sentence."""
        by = self.clause(row)[1]
        return f', {by} short of "{self.name}"' if by else f', with "{self.name}" still to do'


def of(record: Record) -> list[Effort]:
    motion, margins, clauses, column = Motion(record), record.column("margins"), record.column("clauses"), 0
    every: dict[str, Effort] = {}
    for index, stage in enumerate(record.header["rule"]["stages"]):
        own = clauses[:, column : (column := column + len(stage["clauses"]))]
        every[stage["name"]] = effort = Effort(motion, stage, margins[:, index], own, every)
        if step := record.verdict["stages"].get(stage["name"]):
            effort.done = step - 1
    return list(every.values())
