"""`efe check`: the admission checks of an instance, kept in the cache until the task or its reference changes."""

import json
from pathlib import Path
from typing import Any

from efe import cache, workers
from efe.catalogue import Entry
from efe.errors import EfeError

CHECKS = ("start", "reference", "idle", "random", "cut_short", "replay", "blind", "visible", "twin")


async def check(task: Entry, seed: int) -> dict[str, Any]:
    test = task.test(seed=seed)

    async def fill(out: Path) -> None:
        reasons = await workers.work(task.suite, "check", test.dumps(), out)
        again = await workers.work(task.suite, "check_again", test.dumps(), out)
        reasons |= {name: reasons[name] or reason for name, reason in again.items()}
        cache.write_json(out / "reasons.json", reasons)
        for record in out.glob("*.efe"):
            if record.stem != "reference" and not reasons[record.stem]:
                record.unlink()

    try:
        folder = await workers.kept("checks", task, test, fill)
    except EfeError as error:
        return failed_start(task.id, f"the task cannot be built: {error}", seed)
    reasons = json.loads((folder / "reasons.json").read_text())
    if not task.has_reference and task.suite.is_on_kit:  # Only a port may be unproven.
        reasons["reference"] = f"there is none; write `solve(robot, world)` in {task.suite.sealed / task.module}.py"
    return _result(task, seed, reasons, folder)


def failed_start(name: str, why: str, seed: int = 0) -> dict[str, Any]:
    result = {"id": name, "seed": seed, "ok": False, "checks": {"start": False}, "not_required": {}, "records": {}}
    return result | {"reasons": {"start": why}}


def _result(task: Entry, seed: int, reasons: dict[str, str], folder: Path) -> dict[str, Any]:
    """A task may say why it is not `blind`; that check is then noted, and does not count."""
    notes = {"blind": not reasons.pop("blind")} if task.not_blind and "blind" in reasons else {}
    return {
        "id": task.id,
        "seed": seed,
        "ok": not any(reasons.values()),
        "checks": {name: not reasons[name] for name in CHECKS if name in reasons},
        "not_required": notes,
        "reasons": {name: reason for name, reason in reasons.items() if reason},
        "records": {path.stem: str(path) for path in folder.glob("*.efe")},
    }
