"""What `efe run --dry-run` says that a job will fetch, take and cost."""

import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from efe import cache, models, results, toolbox
from efe.agent import Agent
from efe.errors import EfeError
from efe.jobs import Planned


def of(planned: Sequence[Planned], agent: Agent, folder: Path) -> dict[str, Any]:
    """Trials that the job has graded are left out. The cost is from this agent's trials in it and in jobs beside it."""
    finished: list[results.Trial] = []
    done: set[results.Slot] = set()
    for file in folder.absolute().parent.glob(f"*/{results.JOB_FILE}"):
        try:
            job = results.Job.read(file.parent)
        except EfeError:  # A damaged job only goes uncounted.
            continue
        graded = [t for t in job.trials if t["status"] in results.GRADED and t["agent"] == agent.label]
        finished += graded
        done |= {results.slot_of(trial) for trial in graded if job.folder == folder.absolute()}
    left = [item for item in planned if item.slot not in done]
    entries = {}
    for suite in dict.fromkeys(item.task.suite for item in left):
        entries[toolbox.entry(suite.runtime.python)] = f"Python {suite.runtime.python} and Mesa"
        entries[suite.runtime.entry] = f"the {suite.runtime.name} runtime"
        entries |= {models.entry(name): f"the {name} models" for name in suite.models}
    costs = [trial["cost"] for trial in finished if trial["cost"] is not None]
    return {
        "to_run": len(left),
        "downloads": [name for entry, name in entries.items() if not (cache.root() / entry).exists()],
        "most_hours": sum(item.test.rules.minutes for item in left) / 60,
        "likely_cost": statistics.mean(costs) * len(left) if costs else None,
        "cost_from_trials": len(costs),
    }


def text(found: dict[str, Any], agent: Agent, folder: Path) -> str:
    hours = f"at most {found['most_hours']:g} hours of agent time"
    lines = [f"{found['to_run']} trials of {agent.label} in {folder}, with {hours}."]
    lines.append(f"To fetch: {', '.join(found['downloads']) or 'nothing'}.")
    if found["likely_cost"] is not None:
        lines.append(f"Likely cost: ${found['likely_cost']:,.2f}, from {found['cost_from_trials']} finished trials.")
    elif agent.provider:
        lines.append("This agent has finished no trial here, so the cost is unknown; --quick gives a first figure.")
    return "\n".join(lines)
