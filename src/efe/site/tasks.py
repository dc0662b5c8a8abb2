"""One task as the task browser shows it, from what its trials stored."""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from efe import catalogue, results
from efe.catalogue import Entry
from efe.errors import EfeError
from efe.results import GRADED, Trial
from efe_sim.record import Record, RecordError
from efe_sim.rules import GIVEN


@dataclass
class Task:
    id: str
    entry: Entry | None  # None if this installation does not have it.
    trials: list[Trial] = field(default_factory=list)

    @cached_property
    def shown(self) -> list[Trial]:
        """The trials of the one instance that the page depicts: the lowest seed, as the last job had it."""
        begun = [trial for trial in self.trials if "test" in trial]
        digest = min(reversed(begun), key=lambda trial: trial["seed"])["digest"] if begun else None
        return [trial for trial in begun if trial["digest"] == digest]

    @property
    def scene(self) -> tuple[Path, str] | None:
        """A store, and the scene's name in it."""
        trial = next(iter(self.shown), None)
        return (Path(trial["path"]).parent / results.SCENES, trial["test"]["scene"]) if trial else None

    @property
    def given(self) -> list[Path]:
        """The pictures that came with the instruction."""
        folders = [Path(trial["path"]) for trial in self.shown[:1]]
        return [
            path for at in folders for path in sorted(at.parent.joinpath("tasks", at.name).glob(f"*/{GIVEN}/*.png"))
        ]

    @property
    def outcomes(self) -> dict[str, list[bool]]:
        """By agent and setting."""
        found = defaultdict(list)
        for trial in self.trials:
            if trial["status"] in GRADED:
                found[f"{trial['entrant']}, {trial['setting']}"].append(trial["status"] == "solved")
        return found

    @property
    def instructions(self) -> dict[str, str]:
        """By setting, and of a job without ablations if there is one."""
        found: dict[str, str] = {}
        for trial in sorted(self.shown, key=lambda trial: (trial["setting"], len(trial["entrant"]))):
            if trial["setting"] not in found:
                folder = Path(trial["path"])
                with suppress(OSError, ValueError):
                    found[trial["setting"]] = (folder.parent / "tasks" / folder.name / "instruction.md").read_text()
        return found

    @cached_property
    def rule(self) -> dict[str, Any]:
        for trial in self.shown:
            with suppress(EfeError, RecordError, OSError):
                return Record.read(results.record_path(Path(trial["path"]))).header["rule"]
        return {"stages": self.entry.stages if self.entry else [], "fouls": []}

    @property
    def graph(self) -> dict[str, dict[str, Any]]:
        """By name, each stage with its column and row, and the number of trials that failed at it."""
        failures = Counter(trial["failed_stage"] for trial in self.trials if trial["status"] == "failed")
        placed: dict[str, dict[str, Any]] = {}
        for stage in self.rule["stages"]:
            column = max((placed[before]["column"] + 1 for before in stage["after"]), default=0)
            row = sum(other["column"] == column for other in placed.values())
            placed[stage["name"]] = stage | {"column": column, "row": row, "failures": failures[stage["name"]]}
        return placed


def of(trials: list[Trial]) -> dict[str, Task]:
    known = {entry.id: entry for entry in catalogue.everything()}
    tasks = {name: Task(name, known.get(name)) for name in sorted({trial["task"] for trial in trials})}
    for trial in trials:
        tasks[trial["task"]].trials.append(trial)
    return tasks
