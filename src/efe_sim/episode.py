"""The one loop that applies actions, judges stages and writes the record, whoever is driving."""

import math
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from itertools import repeat
from typing import BinaryIO

import numpy as np

from efe_sim import record, task
from efe_sim.judge import Judge
from efe_sim.rules import Test
from efe_sim.stages import Goal
from efe_sim.world import Array, Reading, Row, UnstableError, World


class StartError(Exception):
    """The world is not at the task's frozen start."""


@dataclass(frozen=True)
class _Snapshot:
    world: Array
    judge: Judge
    actions: tuple[Row, ...]
    end_reason: str | None


class Episode:
    def __init__(self, test: Test, world: World, goal: Goal, file: BinaryIO | None = None) -> None:
        self.test, self.rules, self.world, self.goal = test, test.rules, world, goal
        self.rule, self._clauses = goal.rule(world.control_dt), goal.clauses
        self.horizon = round(self.rules.horizon / world.control_dt)
        self.deadline = math.inf  # On the monotonic clock; no row is applied after it.
        self.start = world.read()
        self.start_hash = world.fingerprint()
        self.judge = Judge(self.rule)
        self.end_reason: str | None = None
        self.actions: list[Row] = []  # Kept only in the privileged setting, where they are the answer.
        self._conditions, self._quick = goal.conditions(), goal.quick
        self._lasting = [stage.lasting for stage in goal.stages] + [False] * len(goal.all_fouls)
        self._snapshots = [self._snapshot()]
        self._recorder = record.Recorder(file) if file else None
        if test.start_hash not in ("", self.start_hash):
            raise StartError("the world was not built at its frozen start")
        self.log(
            "header",
            version=record.VERSION,
            test=asdict(test),
            start_hash=self.start_hash,
            control_dt=world.control_dt,
            rule=self.rule,
            start_quantities={name: list(values) for name, values in self.start.quantities.items()},
            start_poses=world.poses(),
        )

    @classmethod
    def of(cls, test: Test, file: BinaryIO | None = None) -> "Episode":
        """Build the test's world, and an episode on it."""
        return cls(test, *task.load(test.task, test.module).instance(test), file)

    @property
    def step(self) -> int:
        return self.judge.step

    @property
    def success(self) -> bool:
        return self.judge.success

    def apply(self, rows: Iterable[Row | None], mode: str | None = None) -> None:
        """Step through rows that are within the mode's limits, until the episode ends. None stands for holding."""
        reduce = self.world.modes[mode or self.world.base_mode].reduce
        for row in rows:
            if self.end_reason:
                return
            if time.monotonic() >= self.deadline:
                self.finish("time_up")
                return
            action = self.world.hold() if row is None else reduce(row) if reduce else row
            if self.rules.setting == "privileged":
                self.actions.append(action)
            self.advance(action)
            if self.step >= self.horizon:
                self.finish("horizon")

    def wait(self, steps: int) -> None:
        self.apply(repeat(None, steps))

    def finish(self, reason: str, detail: str = "") -> None:
        """Hold through the settling time, then end. Does nothing if the episode has ended."""
        if self.end_reason:
            return
        self.log("stop", step=self.step, reason=reason)
        for _ in range(self.rule["settle_steps"]):
            self.advance(self.world.hold())
            if self.end_reason:
                return
        self._end(reason, detail)

    def reset(self) -> None:
        self._go_to(self._snapshots[0])
        if self.test.start_hash and self.world.fingerprint() != self.start_hash:
            raise StartError("the world did not return to its frozen start")
        self.log("reset")

    def save(self) -> int:
        self._snapshots.append(self._snapshot())
        self.log("save", snapshot=self.saved)
        return self.saved

    @property
    def saved(self) -> int:
        """How many snapshots there are. They are numbered from 1."""
        return len(self._snapshots) - 1

    @property
    def snapshot_bytes(self) -> int:
        return self._snapshots[0].world.nbytes

    def restore(self, snapshot: int) -> None:
        self._go_to(self._snapshots[snapshot])
        self.log("restore", snapshot=snapshot)

    def trajectory(self) -> Array:
        """The rows of the base mode that led here, (T, dim)."""
        return np.array(self.actions, np.float64).reshape(-1, len(self.world.modes[self.world.base_mode].columns))

    def log(self, kind: str, **fields: object) -> None:
        if self._recorder:
            self._recorder.event(kind, **fields)

    def sense(self, action: Row) -> tuple[Reading, list[float]]:
        """Step the world, and measure each condition. Raises UnstableError."""
        world, start = self.world, self.start
        if not self._quick:
            world.step(action)
            reading = world.read()
            return reading, [condition.margin(reading, start) for condition in self._conditions]
        readings: list[Reading] = []
        world.step(action, lambda: readings.append(world.read()))
        readings = [*readings[1:], world.read()]
        # What must last has to hold at every physics step; any other stage, or a foul, counts if it holds at one.
        margins = [
            (min if lasting else max)([condition.margin(reading, start) for reading in readings])
            for condition, lasting in zip(self._conditions, self._lasting, strict=True)
        ]
        return readings[-1]._replace(contacts=frozenset().union(*(each.contacts for each in readings))), margins

    def advance(self, action: Row) -> None:
        """One step, judged and recorded, whatever the horizon and the time."""
        world, judge, blown = self.world, self.judge, ""
        try:
            reading, margins = self.sense(action)
        except UnstableError as error:
            blown, reading, margins = str(error) or "unstable", self.start, [math.nan] * len(self._conditions)
        judge.see(margins)
        if self._recorder:
            self._recorder.step(action, world.state(), world.poses(), reading, margins, self._clauses(margins))
        if blown:
            self._end("unstable", blown)
        elif judge.foul:
            self._end("broken_rule", judge.foul)
        elif judge.success and not self.rules.hide_success and not self.goal.conduct:
            self._end("success")

    def _end(self, reason: str, detail: str = "") -> None:
        self.end_reason = reason
        self.log("end", reason=reason, detail=detail)

    def _snapshot(self) -> _Snapshot:
        return _Snapshot(self.world.save(), self.judge.copy(), tuple(self.actions), self.end_reason)

    def _go_to(self, snapshot: _Snapshot) -> None:
        self.world.restore(snapshot.world)
        self.judge, self.actions, self.end_reason = snapshot.judge.copy(), list(snapshot.actions), snapshot.end_reason
