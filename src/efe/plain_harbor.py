"""Reads a job that Harbor alone made from exported tasks. It had no gateway, so it is never pooled with ours."""

import json
from collections import Counter
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

from efe import results
from efe.results import Job, Trial
from efe.trials import grading
from efe_sim.rules import TEST_FILE, Test

ISOLATION = "plain Harbor"
_DAMAGE = OSError, ValueError, LookupError, TypeError, AttributeError


def jobs(folder: Path) -> list[Job]:
    """One for each agent."""
    found: dict[str, Job] = {}
    ended, damaged, attempts = [], [], Counter[object]()
    for place in sorted(path.parent for path in folder.glob("*/config.json")):
        try:
            result = json.loads((place / "result.json").read_bytes())
            ended.append((result["started_at"] or "", place, _agent(result), _trial(place, result)))
        except _DAMAGE as error:
            damaged.append(f"{place} is not a finished trial of an exported task: {error!r:.200}")
    for started, place, agent, trial in sorted(ended, key=lambda each: each[:2]):
        label = " ".join(filter(None, [f"{agent['harness']}@{agent['version']}", agent["model"], agent["effort"]]))
        about: dict[str, Any] = {
            "id": f"{folder} {agent}",
            "efe": "",
            "label": label,
            "agent": agent,
            "isolation": ISOLATION,
        }
        about |= {"minutes": None, "started": started, "command": "harbor run", "plan": []}
        job = found.setdefault(json.dumps(agent, sort_keys=True), Job(folder, about, [], []))
        attempts[key := (id(job), *results.slot_of(trial))] += 1
        job.trials.append(trial := trial | {"agent": label, "attempt": attempts[key], "path": str(place)})
        job.about["plan"].append([*results.slot_of(trial), trial["digest"]])
    for job in [*found.values()][:1]:
        job.damaged += damaged
    return list(found.values())


def _agent(result: dict[str, Any]) -> dict[str, Any]:
    config, options = result["config"]["agent"], dict(result["config"]["agent"].get("kwargs") or {})
    names = {"harness": result["agent_info"]["name"], "version": result["agent_info"]["version"]}
    return names | {
        "model": config.get("model_name"),
        "effort": options.pop("reasoning_effort", None),
        "options": options,
    }


def _trial(place: Path, result: dict[str, Any]) -> Trial:
    told = place / "verifier" / TEST_FILE.name
    if not told.exists():
        told = Path(result["config"]["task"]["path"], "environment", TEST_FILE.name)
    test, error, used = Test.loads(told.read_text()), result["exception_info"], result["agent_result"] or {}
    trial = results.blank((test.task, test.rules.setting, test.seed, 1), test.digest, "") | {"try": 1}
    trial |= {"test": asdict(test), "cost": used.get("cost_usd"), "agent_end": "exited", "agent_detail": ""}
    trial["tokens"] = (used.get("n_input_tokens") or 0) + (used.get("n_output_tokens") or 0)
    if (sitting := result["agent_execution"]) and sitting["finished_at"]:
        began, ended = (datetime.fromisoformat(sitting[end]) for end in ("started_at", "finished_at"))
        trial["seconds"] = (ended - began).total_seconds()
    if error:
        end = "time_up" if error["exception_type"] == "AgentTimeoutError" else "harness_error"
        trial |= {"agent_end": end, "agent_detail": error["exception_type"]}
    if not (verdict := grading.written_verdict(place)):
        # Harbor skips grading after some errors that an agent can provoke, so those must not become voids.
        unsat = grading.void("setup_error", str(trial["agent_detail"]))
        verdict = {"reward": 0, "end_reason": "no_answer", "detail": "Harbor did not grade it"} if sitting else unsat
    return grading.conclude(place, trial, verdict)
