"""Runs a task's reference on a private world, through the same calls that an agent has."""

import importlib
import importlib.util
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, BinaryIO

from efe_client.robot import Robot
from efe_client.wire import Message
from efe_sealed.errors import EndedError
from efe_sim.conduct.outcome import EXITS
from efe_sim.episode import Episode
from efe_sim.record import Record
from efe_sim.render.store import MOUNTED_STORE, Store
from efe_sim.rules import Rules, Test, package_of
from efe_sim.session import Session

type Reference = Callable[[Robot, Any], None]  # It is given the robot and, to read the true state from, the World.


def find(task: str, module: str, script: str = "solve") -> Reference | None:
    """`solve`, or the family's entry in `REFERENCES`: in the sealed module named like the task's, or in its package.

    Twins have a second script, `obey`, which does as it is told whatever the evidence.
    """
    suite, _, name = task.partition("/")
    package = f"efe_sealed.suites.{package_of(suite)}"
    if not importlib.util.find_spec(package):
        return None
    own = f"{package}.{module}"
    members = vars(importlib.import_module(own if importlib.util.find_spec(own) else package))
    return members.get(script) or members.get("REFERENCES", {}).get(name.partition(".")[0])


def private(test: Test) -> Test:
    """The test as a reference or a check runs it: with the true state, told of success, and on any hidden plant."""
    plant = test.seed if test.rules.deployments else test.plant
    return replace(test, plant=plant, rules=Rules.of("privileged", test.rules.minutes, test.rules.horizon))


def run(test: Test, file: BinaryIO | None = None, script: str = "solve") -> Episode:
    """The episode that the reference leaves, ended."""
    if not (solve := find(test.task, test.module, script)):
        raise LookupError(f"the task has no `{script}`")
    drive(episode := Episode.of(private(test), file), solve)
    return episode


def remarks(record: Record) -> list[tuple[int, Message]]:
    """The calls, beside its actions, that a record's verdict depends on, each with the step at which it was made."""
    calls = []
    for event in record.talk:
        if event["kind"] == "shown":
            calls.append((event["step"], {"call": "observe", "cameras": [event["camera"]], "size": event["size"]}))
        else:
            words = "reason" if event["call"] in EXITS else "text"
            calls.append((event["step"], {"call": event["call"], words: event["text"]}))
    return calls


def drive(episode: Episode, solve: Reference | None = None) -> None:
    """By the task's reference, or by another script of its form."""
    solve = solve or find(episode.test.task, episode.test.module)
    if solve is None:
        raise LookupError("the task has no reference")
    with suppress(EndedError):
        solve(Robot(Session(episode, Store(MOUNTED_STORE)).handle, episode.world.sim), episode.world)
    episode.finish("finished")
