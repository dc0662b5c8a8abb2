"""A job's folder, as it is stored. docs/results.md describes it."""

import fcntl
import json
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import EllipsisType, UnionType
from typing import Any

from efe.cache import write_json
from efe.errors import EfeError, UsageError

VERSION = 1
JOB_FILE, TRIAL_FILE, LOCK_FILE, SCENES = "job.json", "trial.json", ".lock", "scenes"
GRADED = ("solved", "failed")
_GRADES = (("solved", 1), ("failed", 0), ("void", None), ("not_run", None))
_JOB_FIELDS: dict[str, type | UnionType] = {
    **dict.fromkeys(("id", "efe", "label", "isolation", "started", "command"), str),
    **{"agent": dict, "minutes": int | float | None, "plan": list, "unbuilt": dict | EllipsisType},
}
_TRIAL_FIELDS: dict[str, type | UnionType] = {
    **dict.fromkeys(("task", "setting", "agent", "digest", "status"), str),
    **dict.fromkeys(("seed", "attempt", "try", "tokens"), int),
    **dict.fromkeys(("reward", "cost", "seconds"), int | float | None),
    **dict.fromkeys(("end_reason", "detail", "failed_stage"), str | None),
    **dict.fromkeys(("diagnosis", "style"), dict | None | EllipsisType),  # These may be absent.
    **dict.fromkeys(("outcome", "pair"), str | EllipsisType),
    **dict.fromkeys(("judgement", "skill", "hazard"), int | None | EllipsisType),
}

type Trial = dict[str, Any]
type Slot = tuple[str, str, int, int]  # Task, setting, seed and attempt: each is to be graded once.


def slot_of(trial: Trial) -> Slot:
    return trial["task"], trial["setting"], trial["seed"], trial["attempt"]


def blank(slot: Slot, digest: str, agent: str) -> Trial:
    """A trial that has not run."""
    return {
        **dict(zip(("task", "setting", "seed", "attempt"), slot, strict=True)),
        **{"agent": agent, "digest": digest, "status": "not_run"},
        **dict.fromkeys(("reward", "end_reason", "detail", "failed_stage", "seconds")),
        **{"cost": 0.0, "tokens": 0},
    }


def is_live(trial: Trial) -> bool:
    """Whether the calls in its record were made in the agent's own turns, and not by an answer that it handed in."""
    return trial["setting"] != "privileged" and not trial["test"]["rules"].get("cases")


def flags(trial: Trial) -> list[str]:
    """What a reader should know of a trial, though its grade stands."""
    raised = {
        "clock lagged": (trial.get("pace") or {}).get("lagged"),
        "model call refused": trial.get("refused_calls"),
        "package withheld": trial.get("withheld_packages"),
    }
    return [name for name, is_raised in raised.items() if is_raised]


def write_trial(folder: Path, trial: Trial) -> None:
    write_json(folder / TRIAL_FILE, {"version": VERSION} | {name: trial[name] for name in trial if name != "path"})


def read(path: Path) -> dict[str, Any]:
    """A job's or a trial's file."""
    try:
        stored = json.loads(path.read_bytes())
        version = int(stored.pop("version"))
    except OSError as error:
        raise EfeError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, KeyError, AttributeError, TypeError, RecursionError) as error:
        raise EfeError(f"cannot read {path}: {error}") from None
    if version > VERSION:
        raise EfeError(f"{path} has format {version}; upgrade efe to read it")
    return stored


def record_path(trial: Path) -> Path:
    for path in (trial / "verifier/record.efe", trial / "artifacts/record/record.efe"):
        if path.exists():
            return path
    raise EfeError(f"{trial} has no record")


def tell_harbor(folder: Path, trial: Trial) -> None:
    """Put our status and our gateway's counts in Harbor's result, so that Harbor's tools show the same."""
    with suppress(FileNotFoundError, ValueError):
        result = json.loads((folder / "result.json").read_text())
        result["verifier_result"] = None if trial["reward"] is None else {"rewards": {"reward": trial["reward"]}}
        if usage := trial.get("usage"):
            counts = {f"n_{ours}_tokens": usage[theirs] for ours, theirs in _HARBORS_TOKENS.items()}
            result["agent_result"] = (result["agent_result"] or {}) | counts | {"cost_usd": trial["cost"]}
        write_json(folder / "result.json", result)


_HARBORS_TOKENS = {"input": "input", "cache": "cached", "output": "output"}


@dataclass
class Job:
    folder: Path
    about: dict[str, Any]
    trials: list[Trial]  # Every one that was started, oldest first, and a blank for each slot that has none.
    damaged: list[str]

    @classmethod
    def read(cls, folder: Path) -> Job:
        about, started, damaged = _checked(folder / JOB_FILE, _JOB_FIELDS), defaultdict(list), []
        plan: dict[Slot, str] = {tuple(planned): digest for *planned, digest in about["plan"]}
        for place in folder.glob("*__seed*/"):
            try:
                trial = _checked(place / TRIAL_FILE, _TRIAL_FIELDS) | {"path": str(place)}
                if (trial["status"], trial["reward"]) not in _GRADES:
                    raise EfeError(f"{place / TRIAL_FILE} has no valid status and reward")
                if plan.get(slot_of(trial)) != trial["digest"]:
                    raise EfeError(f"{place} is not in its job's plan")
                started[slot_of(trial)].append(trial)
            except EfeError as error:
                if any(path.suffix != ".partial" for path in place.iterdir()):  # Else it never began.
                    damaged.append(str(error))
        trials: list[Trial] = []
        for slot, digest in plan.items():
            tries = sorted(started[slot], key=lambda trial: trial["try"])
            trials += tries or [blank(slot, digest, about["label"]) | {"path": None}]
        return cls(folder, about, trials, sorted(damaged))

    @property
    def unbuilt(self) -> dict[str, str]:
        """Why a suite could not be built, by name, if that has kept any of these trials from running."""
        waiting = {trial["task"].partition("/")[0] for trial in self.trials if trial["status"] == "not_run"}
        return {name: why for name, why in self.about.get("unbuilt", {}).items() if name in waiting}

    def is_running(self) -> bool:
        """Whether an `efe run` holds the job's lock."""
        try:
            with (self.folder / LOCK_FILE).open("rb") as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False


def find(folders: Iterable[Path]) -> list[Job]:
    """The jobs that these folders are, or hold; a trial's folder stands for that trial alone."""
    wanted: dict[Path, set[str] | None] = {}  # A job's folder, and the trials' names unless all are wanted.
    jobs: list[Job] = []
    for folder in dict.fromkeys(folders):
        if (folder / TRIAL_FILE).exists():
            if (names := wanted.setdefault(folder.resolve().parent, set())) is not None:
                names.add(folder.resolve().name)
            continue
        found = [folder] if (folder / JOB_FILE).exists() else sorted(p.parent for p in folder.glob(f"*/{JOB_FILE}"))
        harbors = [p.parent for p in (*folder.glob("lock.json"), *folder.glob("*/lock.json")) if found != [folder]]
        if harbors := [path for path in harbors if path not in found and any(path.glob("*/config.json"))]:
            from efe import plain_harbor

            jobs += (theirs := [job for path in harbors for job in plain_harbor.jobs(path.resolve())])
        if not found and not (harbors and theirs):
            raise UsageError(f"{folder} is not a job's folder" if folder.exists() else f"there is no folder {folder}")
        wanted |= dict.fromkeys(path.resolve() for path in found)
    unreadable = []
    for folder, names in wanted.items():
        try:
            jobs.append(job := Job.read(folder))
        except EfeError as error:
            unreadable.append(str(error))
            continue
        if names is not None:
            job.trials = [trial for trial in job.trials if trial["path"] and Path(trial["path"]).name in names]
            job.damaged = [line for line in job.damaged if any(f"{folder / name}/" in line for name in names)]
    if not jobs:
        raise EfeError(unreadable[0])
    jobs[0].damaged += unreadable
    return jobs


def _checked(path: Path, fields: dict[str, type | UnionType]) -> dict[str, Any]:
    stored = read(path)
    for name, kind in fields.items():
        if not isinstance(stored.get(name, ...), kind):
            raise EfeError(f"{path} has no valid {name!r}")
    return stored
