"""Settings as data, and a test as the sandboxes are told of it. The host reads this too, so it imports little."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

SETTINGS = ("privileged", "standard", "realtime")
TASK_RULES = ("resets", "hide_success", "slowdown", "cases", "deployments")  # The fields of Rules that a task sets.
ABLATIONS = ("exact-state", "free-resets", "hide-success")
ANSWER_BYTES = 256 << 20
CASE_MINUTES = 5  # Of wall time, for a controller on one case.
TEST_FILE = Path("/task/test.json")
DEADLINE_FILE = Path("/task/deadline")  # For a privileged agent: the end of its time, on the monotonic clock.
TRAJECTORY_FILE = Path("/app/output/trajectory.npz")
RECORD_FILE = Path("/record/record.efe")
GIVEN = "given"  # The folder, beside a test's file, of the pictures that the agent finds in /app.
SKIPPED = ".skipped"  # The host keeps no link, pipe or oversized file, and says why in a file with this suffix.


@dataclass(frozen=True)
class Limits:
    """What an agent's sandbox may use of the machine."""

    cores: int = 4
    memory_mb: int = 4096
    processes: int = 512  # Threads count.
    disk_mb: int = 10_240

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not isinstance(value, int) or value < 1:
                raise ValueError(f"the limit `{name}` must be a whole number, 1 or more")


@dataclass(frozen=True)
class Rules:
    """What an episode allows."""

    setting: str
    minutes: float  # Of the agent's wall time.
    horizon: float  # Seconds of simulated time in an episode.
    resets: int | None = 0  # None for no limit.
    hide_success: bool = False
    exact_state: bool = False
    snapshots: bool = False
    slowdown: float = 1.0  # In realtime, seconds of wall time to a second of simulated time.
    cases: int = 0  # If not 0, the answer is a controller, which has to pass this many unseen starts.
    limits: Limits = Limits()
    deployments: int = 0  # If not 0, the cases are on a hidden plant, on which the agent may try this many controllers.

    @classmethod
    def of(cls, setting: str, minutes: float, horizon: float, ablations: Collection[str] = (), **task: Any) -> Self:
        """A setting's rules, for a task with these limits and any other fields of its own."""
        rules = cls(setting, minutes, horizon, **task)
        if setting == "privileged" or "exact-state" in ablations:
            rules = replace(rules, exact_state=True)
        if setting == "privileged" or "free-resets" in ablations:
            rules = replace(rules, resets=None, snapshots=True)
        return replace(rules, hide_success=True) if "hide-success" in ablations else rules


@dataclass(frozen=True)
class Test:
    """One instance of a task under one setting's rules."""

    __test__ = False  # Not a pytest class.

    task: str
    module: str  # The module of its suite that defines the task.
    seed: int
    rules: Rules
    digest: str = ""
    start_hash: str = ""
    scene: str = ""  # The scene's name in the job's store.
    plant: int | None = None  # The seed of a hidden plant, which takes the place of the nominal one.

    def dumps(self) -> str:
        return json.dumps(asdict(self), indent=1)

    @classmethod
    def loads(cls, text: str) -> Self:
        fields = json.loads(text)
        rules = fields["rules"] | {"limits": Limits(**fields["rules"].get("limits", {}))}
        return cls(**{**fields, "rules": Rules(**rules)})


def package_of(suite: str) -> str:
    """A suite's folder below `efe_sim/suites` and `efe_sealed/suites`: its name, as an import statement accepts it."""
    return suite.replace("-", "_")
