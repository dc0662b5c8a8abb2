"""Runs a handed-in controller on unseen starts: each in a fresh sandbox, beside a simulator of its own."""

import asyncio
import hashlib
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from efe import results, workers
from efe.catalogue import Entry
from efe.sandbox import files, roles
from efe.sandbox.box import Output
from efe.trials.simulator import Simulator
from efe_sim.render.store import Store
from efe_sim.rules import CASE_MINUTES, SKIPPED, TRAJECTORY_FILE, Rules, Test

CONTROLLER = TRAJECTORY_FILE.with_name("controller.py")
_KEPT_OUTPUT = 100_000


def answer(trial: Path) -> Path:
    return trial / "artifacts" / CONTROLLER.parent.relative_to("/")


def fault(folder: Path) -> tuple[str, str] | None:
    """Why a folder that was copied out of the agent's sandbox cannot be run, as an end reason and a detail."""
    for note in (folder.with_name(folder.name + SKIPPED), *sorted(folder.rglob(f"*{SKIPPED}"))):
        if note.is_file():
            with note.open(errors="replace") as text:
                return "bad_file", f"{note.stem} {text.readline(100).strip()}"
    return None if (folder / CONTROLLER.name).is_file() else ("no_answer", f"there is no {CONTROLLER}")


def lockstep(own: Rules) -> Rules:
    """A controller's rules, given the agent's."""
    kept = {name: getattr(own, name) for name in ("hide_success", "exact_state", "limits")}
    return Rules("standard", CASE_MINUTES, own.horizon, **kept)


def unseen(task: Entry, test: Test, name: str) -> Test:
    """Another start, on the hidden plant if there is one. Its seed is drawn here, by a rule that no sandbox holds."""
    seed = int(hashlib.sha256(f"{name} of {test.task} {test.seed}".encode()).hexdigest()[:32], 16)
    return replace(task.test(seed=seed), rules=lockstep(test.rules), plant=test.seed if task.deployments else None)


async def case(task: Entry, test: Test, number: int) -> Test:
    return (await workers.prepare(task, unseen(task, test, f"case {number}"))).test


async def run(trial: Path, task: Entry, test: Test, folder: Path) -> None:
    """Leave a sealed record in a folder that is laid out like a trial's. A case that has one is never run again."""
    if (done := folder / "controller.txt").exists():
        return
    shutil.rmtree(folder, ignore_errors=True)
    Store(trial.parent / results.SCENES).copy(test.scene, Store(roles.scenes()))
    simulator = Simulator(task.suite, test, folder / "artifacts/record", folder / "simulator.log")
    try:
        await simulator.start()
        output = await drive(answer(trial), task, test, simulator)
    finally:
        await simulator.close()
    done.write_text(printed(output))


async def drive(controller: Path, task: Entry, test: Test, simulator: Simulator) -> Output:
    """Run a folder's controller in a fresh sandbox, on a simulator that has started, and seal the record."""
    output = Output(1, "The controller ran out of time.", "")
    box = roles.sandbox(roles.Role.AGENT, task.suite, simulator.socket, limits=test.rules.limits)
    files.copy_in(controller, box.root, str(CONTROLLER.parent))
    async with box:
        await simulator.tell("begin")
        with suppress(TimeoutError):
            async with asyncio.timeout(test.rules.minutes * 60):
                output = await box.capture(["python", CONTROLLER.name], cwd=str(CONTROLLER.parent))
    await simulator.tell("seal")
    return output


def printed(output: Output) -> str:
    return output.stdout[-_KEPT_OUTPUT:] + output.stderr[-_KEPT_OUTPUT:]
