"""From what a trial left in its folder to its status. This needs no agent, so it also serves resume and regrade."""

import asyncio
import json
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from efe import catalogue, results
from efe.analysis.explanation import explain
from efe.catalogue import Entry
from efe.errors import EfeError
from efe.gateway.ledger import JOB_BUDGET
from efe.sandbox import roles, scratch
from efe.sandbox.mounts import Mount
from efe.trials import cases
from efe.trials.folder import VERIFIER_SECONDS
from efe_sim.record import Record, RecordError
from efe_sim.rules import TEST_FILE, Test

_LEFT_BY_ITSELF = ("exited", "no_answer")


def conclude(folder: Path, trial: dict[str, Any], verdict: dict[str, Any]) -> dict[str, Any]:
    """A verdict decides the status, unless the provider is proven to have failed an agent that had not finished."""
    ended = {"failed_stage": None, "stages": {}, "steps": None, "diagnosis": None, "style": None, **verdict}
    if verdict["reward"] is None:
        return trial | ended | {"status": "void"}
    unfinished = verdict["end_reason"] in (*_LEFT_BY_ITSELF, "time_up", "last_row")
    if trial["agent_end"] == JOB_BUDGET and unfinished and not verdict["reward"]:
        return trial | ended | {"status": "not_run", "reward": None, "end_reason": JOB_BUDGET, "detail": ""}
    if trial.get("outage") and unfinished and not verdict["reward"]:
        return (
            trial
            | ended
            | {"status": "void", "reward": None, "end_reason": "provider_error", "detail": trial["outage"]}
        )
    if verdict["end_reason"] == "exited" and trial["agent_end"] != "exited":
        ended |= {"end_reason": trial["agent_end"], "detail": trial["agent_detail"]}
    elif unfinished and trial["agent_end"].endswith("_budget"):
        ended["end_reason"] = trial["agent_end"]
    elif verdict["end_reason"] == "no_answer" and trial["agent_end"] != "exited":
        ended["detail"] = f"{verdict['detail']}; {trial['agent_end']} {trial['agent_detail']}".strip()
    return trial | ended | {"status": "solved" if verdict["reward"] else "failed"} | explain(folder, trial, verdict)


def void(reason: str, detail: str) -> dict[str, Any]:
    return {"reward": None, "end_reason": reason, "detail": detail}


def written_verdict(folder: Path) -> dict[str, Any] | None:
    """What the verifier's sandbox wrote, if it got that far. No agent's sandbox shares this folder."""
    with suppress(OSError, ValueError):
        return json.loads((folder / "verifier/verdict.json").read_text())
    return None


async def verify(folder: Path, trial: dict[str, Any]) -> dict[str, Any]:
    """A fresh verdict: from the verifier or, if the task has changed since, from the record's own rule and margins."""
    test = Test.loads(json.dumps(trial["test"]))
    task = next((t for suite in catalogue.reached_by([test.task]) for t in suite.tasks if t.id == test.task), None)
    if task is None or task.test(seed=test.seed).digest != test.digest:
        return _from_record(folder)
    if test.rules.cases:
        return await _verify_controller(folder, task, test)
    verdict = await _run_verifier(folder, task, test)
    # If it was verified where it ran, this machine's arithmetic need not match that one's.
    return _from_record(folder) if verdict["reward"] is None and trial["reward"] is not None else verdict


async def _verify_controller(folder: Path, task: Entry, test: Test) -> dict[str, Any]:
    """It must pass every case. The first that it fails, or else the last, is the trial's record."""
    if fault := cases.fault(cases.answer(folder)):
        return {"reward": 0, "end_reason": fault[0], "detail": fault[1], "failed_stage": task.stages[0]["name"]}
    for number in range(1, test.rules.cases + 1):
        place = folder / "cases" / str(number)
        try:
            await cases.run(folder, task, case := await cases.case(task, test, number), place)
        except EfeError as error:
            return void("verifier_error", str(error))
        if not (verdict := await _run_verifier(place, task, case))["reward"]:
            break
    shutil.copyfile(results.record_path(place), folder / "verifier/record.efe")
    return verdict | {"detail": f"case {number} of {test.rules.cases} {verdict['detail']}".strip()}


async def _run_verifier(folder: Path, task: Entry, test: Test) -> dict[str, Any]:
    out = scratch.new()
    box = roles.sandbox(roles.Role.TRUSTED, task.suite, Mount(out, Path("/logs/verifier"), writable=True))
    box.write(TEST_FILE, test.dumps())
    for name in ("app", "record"):
        if (folder / "artifacts" / name).exists():
            box.mounts.append(Mount(folder / "artifacts" / name, Path("/", name)))
    try:
        async with asyncio.timeout(VERIFIER_SECONDS), box:
            output = await box.capture(["python", "-m", "efe_sim.verifier"])
    except (EfeError, TimeoutError) as error:
        return void("verifier_error", str(error) or "the verifier ran out of time")
    if output.code:
        return void("verifier_error", output.last_line)
    verdict = json.loads((out / "verdict.json").read_text())
    if verdict["reward"] is not None:
        shutil.copytree(out, folder / "verifier", dirs_exist_ok=True)
    scratch.remove(out)
    return verdict


def _from_record(folder: Path) -> dict[str, Any]:
    try:
        record = Record.read(results.record_path(folder))
    except (EfeError, RecordError) as error:
        return void("verifier_error", str(error))
    return record.verdict if record.sealed else void("verifier_error", "the record was never sealed")
