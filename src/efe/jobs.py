"""Runs a job: every planned trial that has no grade yet, a few at a time."""

import asyncio
import json
import os
import secrets
import shlex
import signal
import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from efe import __version__, cache, places, provision, results
from efe.agent import Agent
from efe.catalogue import Entry
from efe.errors import EfeError, UsageError
from efe.gateway.ledger import Purse
from efe.results import GRADED, Job, Slot, Trial
from efe.sandbox import container, gpu, roles, scratch
from efe.sandbox.roles import Role
from efe.terminal import plain, progress, say
from efe.trials import grading
from efe.trials.attempt import Attempt, agent_config
from efe_sim.rules import Test

if TYPE_CHECKING:
    from efe.cluster.driver import Cluster

VOIDS_IN_A_ROW = 3  # Then something is wrong with the key, the provider or the machine, and the job stops.
_TRIES = 2
_RANDOM_FROM = 2**64
_HARMLESS_VARIABLES = (
    "PATH",
    "HOME",
    "TMPDIR",
    "LANG",
    "LC_",
    "TERM",
    "XDG_",
    "EFE_",
    "DOCKER_",
    "CUDA_VISIBLE_DEVICES",
    "RAY_",
    "SSL_",
    "HARBOR_TELE",
    "LITELLM_LOCAL",
)


@dataclass(frozen=True)
class Planned:
    task: Entry
    test: Test
    attempt: int

    @property
    def slot(self) -> Slot:
        return self.task.id, self.test.rules.setting, self.test.seed, self.attempt


def random_seed(folder: Path) -> int:
    """128 bits, drawn once for a job: resuming it gives the same again."""
    planned = results.read(folder / results.JOB_FILE)["plan"] if (folder / results.JOB_FILE).exists() else []
    return next((seed for _, _, seed, *_ in planned if seed >= _RANDOM_FROM), secrets.randbits(128))


def plan(tests: Sequence[tuple[Entry, Test]], attempts: int) -> list[Planned]:
    """One fixed order that mixes suites and keeps a task's settings together, so that stopped jobs share tests."""
    planned = [Planned(task, test, attempt) for task, test in tests for attempt in range(1, attempts + 1)]
    return sorted(planned, key=lambda item: (item.attempt, item.test.seed, cache.key(item.task.id), item.slot))


def run(
    folder: Path,
    agent: Agent,
    planned: Sequence[Planned],
    at_once: int | None,
    minutes: float | None,
    max_cost: float | None = None,
    ablations: Sequence[str] = (),
    ray: str | None = None,
) -> Job:
    """The job, with the planned trials only. An interrupted job returns too."""
    folder = folder.absolute()
    scratch.sweep()
    with _claimed(folder):
        about = _open(folder, agent, planned, {"minutes": minutes, "ablations": sorted(set(ablations))})
        cluster = None
        if ray:
            from efe.cluster.driver import Cluster

            cluster = Cluster(ray, folder, about["id"])
        at_once = at_once or (cluster.room if cluster else places.default(waits=bool(agent.provider or agent.command)))
        runner = _Runner(folder, agent, about, Purse.of(folder, max_cost), cluster)
        pending = [item for item in planned if not runner.is_graded(item.slot)]
        if done := len(planned) - len(pending):
            say(f"Resuming {folder}: {done} of {len(planned)} trials are done.")
        if not cluster:
            pending = _buildable(pending, folder, about, whole=not done)
            asyncio.run(ready(agent, pending, folder))
        with without_secrets():
            asyncio.run(runner.run(pending, at_once, done, done + len(pending)))
        job = Job.read(folder)
        _write_harbor_job(job, agent, planned[0].task, at_once)
    slots = {item.slot for item in planned}
    job.trials = [trial for trial in job.trials if results.slot_of(trial) in slots]
    return job


class _Runner:
    def __init__(self, folder: Path, agent: Agent, about: dict[str, Any], purse: Purse, cluster: Cluster | None):
        self._folder, self._agent, self._about, self._purse, self._cluster = folder, agent, about, purse, cluster
        self._latest = {results.slot_of(trial): trial for trial in Job.read(folder).trials}
        self._running: list[str] = []
        self._voids = 0
        self._stopping = False  # Harbor swallows a cancellation that comes while it stops a sandbox.

    def is_graded(self, slot: Slot) -> bool:
        return self._latest[slot]["status"] in GRADED

    async def run(self, pending: list[Planned], at_once: int, done: int, total: int) -> None:
        queue = iter(pending)

        async def sit(item: Planned) -> bool:
            """Whether the job is to go on."""
            nonlocal done
            self._running.append(item.task.id)
            show(done, ", ".join(self._running))
            for _ in range(1 if self._agent.interactive else _TRIES):
                if self._stopping or self._voids >= VOIDS_IN_A_ROW or self._purse.empty:
                    return False
                trial = await self._settle(item)
                self._voids = 0 if trial["status"] in GRADED else self._voids + 1
                done += trial["status"] in GRADED
                say(f"[{done}/{total}] {_line(trial)}")
                if trial["status"] in GRADED:
                    break
            self._running.remove(item.task.id)
            return True

        def is_clocked_here(item: Planned) -> bool:
            return item.test.rules.setting == "realtime" and not self._cluster

        async def work(share: places.Share) -> None:
            for item in queue:
                async with share.seat(alone=is_clocked_here(item)):
                    if not await sit(item):
                        return

        shares = places.shares(at_once, realtime=any(map(is_clocked_here, pending)))
        if shares[0].own and len(shares) < min(at_once, len(pending)):
            say(f"Running realtime trials {len(shares)} at a time, since each needs two cores of its own.")
        with progress("Trials", total, live=not self._agent.interactive) as show:
            workers = [asyncio.create_task(work(share)) for share in shares for _ in range(share.seats)]

            def stop() -> None:
                self._stopping = True
                for worker in workers:
                    if not worker.cancelling():  # A second signal must not cut the clearing-up short.
                        worker.cancel()

            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(number, stop)
            await asyncio.wait(workers, return_when=asyncio.FIRST_EXCEPTION)
            stop()
            ends = await asyncio.gather(*workers, return_exceptions=True)
        for end in ends:
            if isinstance(end, Exception):
                raise end
        if self._purse.empty and done < total:
            say(f"Stopped by --max-cost, with ${self._purse.spent:,.2f} spent; a higher one resumes the job.")
        elif self._voids >= VOIDS_IN_A_ROW:
            say(f"Stopped after {VOIDS_IN_A_ROW} void trials in a row.")

    async def _settle(self, item: Planned) -> Trial:
        """Grade what an earlier try left, if the agent had done its part; otherwise run the agent."""
        last = self._latest[item.slot]
        if "agent_end" in last and last["end_reason"] in (None, "verifier_error") and not last.get("regraded"):
            folder = Path(last["path"])
            trial = grading.conclude(folder, last, await grading.verify(folder, last)) | {"regraded": True}
            results.write_trial(folder, trial)
            results.tell_harbor(folder, trial)
            self._latest[item.slot] = trial
            if trial["status"] in GRADED:
                return trial
        _, setting, seed, attempt = item.slot
        number = last.get("try", 0) + 1
        # Harnesses are told their trial's name, so it must not give a random seed away.
        instance = seed if seed < _RANDOM_FROM else f"-{cache.key(seed)[:8]}"
        stem = f"{item.task.alias(self._about['id'])}__{setting}__seed{instance}__{attempt}"
        while (self._folder / (name := stem + (f"__try{number}" if number > 1 else ""))).exists():
            number += 1
        state = results.blank(item.slot, item.test.digest, self._agent.label) | {"try": number}
        state["ablations"] = self._about["ablations"]
        if self._cluster:
            trial = await self._cluster.sit(name, self._agent, item.test, state, self._purse)
        else:
            job = uuid.UUID(self._about["id"])
            trial = await Attempt(self._folder, job, name, self._agent, item.task, item.test, state).run(self._purse)
        self._latest[item.slot] = trial | {"path": str(self._folder / name)}
        return self._latest[item.slot]


def _line(trial: Trial) -> str:
    why = "" if trial["status"] == "solved" else f" ({trial['end_reason']}{trial['detail'] and ': ' + trial['detail']})"
    why += f"; {trial['outcome']}" if trial.get("outcome") else ""
    if (pace := trial.get("pace")) and pace["lagged"]:
        why += f"; the clock lagged by up to {pace['lag_max']:.2f} s"
    return plain(f"{trial['task']} {trial['setting']}: {trial['status']}{why}")


def _buildable(pending: list[Planned], folder: Path, about: dict[str, Any], whole: bool) -> list[Planned]:
    """Leave out the suites that cannot be built, and keep the reasons for the report. `whole`: no trial is done."""
    suites = dict.fromkeys(item.task.suite for item in pending)
    failures = provision.failures(suites)
    tried = {suite.name for suite in suites}
    about["unbuilt"] = {name: why for name, why in about.get("unbuilt", {}).items() if name not in tried} | failures
    cache.write_json(folder / results.JOB_FILE, {"version": results.VERSION, **about})
    if whole and failures.keys() == tried:
        raise EfeError("; ".join(failures.values()))
    for name, failure in failures.items():
        say(f"Leaving out {name}, as {failure}")
    return [item for item in pending if item.task.suite.name not in failures]


async def ready(agent: Agent, pending: list[Planned], folder: Path) -> None:
    """Stage and try all that the trials need, before the first one starts."""
    if gpu.is_wanted():
        gpu.arguments()
    needs = {(item.task.suite.name, item.test.rules.setting): item.task for item in pending}
    for (_, setting), task in needs.items():
        agent.mounts(task, folder)
        roles.visible(Role.TRUSTED, task.suite)
        roles.visible(Role.PRIVILEGED_AGENT if setting == "privileged" else Role.AGENT, task.suite)
    if pending:
        await roles.prove(pending[0].task.suite)


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / results.JOB_FILE).exists() and any(
            not p.name.startswith((".", "job.")) for p in folder.iterdir()
        ):
            raise UsageError(f"{folder} holds other files and is not a job; choose another folder with -o")
        lock = FileLock(folder / results.LOCK_FILE, timeout=0.2).acquire()  # `efe view` takes it for an instant.
    except Timeout:
        raise UsageError(f"another efe is running the job in {folder}") from None
    except OSError as error:
        raise UsageError(f"cannot write to {folder}: {error.strerror}; choose another folder with -o") from None
    with lock:
        yield


def _open(folder: Path, agent: Agent, planned: Sequence[Planned], conditions: dict[str, Any]) -> dict[str, Any]:
    """The job's description, with these trials added to its plan."""
    same = {"agent": json.loads(json.dumps(agent.identity)), **conditions, "isolation": container.isolation()}
    about: dict[str, Any] = {"id": str(uuid.uuid4()), "efe": __version__, "label": agent.label, **same, "plan": []}
    about |= {"started": datetime.now(UTC).isoformat(), "command": shlex.join(["efe", *_without_values(sys.argv[1:])])}
    if (folder / results.JOB_FILE).exists():
        about = results.read(folder / results.JOB_FILE)
        for name, value in same.items():
            if about[name] != value:
                was = about["label"] if name == "agent" else about[name] or "the default"
                raise UsageError(f"{folder} holds a job with different {name} ({was}); choose another folder with -o")
    digests = {(task, seed): digest for task, _, seed, _, digest in about["plan"]}
    slots = {tuple(row[:4]) for row in about["plan"]}
    for item in planned:
        if digests.get((item.task.id, item.test.seed), item.test.digest) != item.test.digest:
            raise UsageError(
                f"{item.task.id} has changed since the job in {folder} began; choose another folder with -o"
            )
        if item.slot not in slots:
            about["plan"].append([*item.slot, item.test.digest])
    cache.write_json(folder / results.JOB_FILE, {"version": results.VERSION, **about})
    return about


def _without_values(words: list[str]) -> list[str]:
    """The command line, without the values given to --agent-env."""
    secret = [
        word.startswith("--agent-env=") or before == "--agent-env"
        for before, word in zip(["", *words], words, strict=False)
    ]
    return [
        "=".join([*word.split("=")[: 1 + word.startswith("--")], "..."]) if hide else word
        for word, hide in zip(words, secret, strict=True)
    ]


@contextmanager
def without_secrets() -> Iterator[None]:
    """Harbor's adapters copy keys, tokens and settings from this process's environment into the agent's."""
    taken = {
        name: os.environ.pop(name)
        for name in list(os.environ)
        if not name.startswith(_HARMLESS_VARIABLES) and not name.lower().endswith("_proxy")
    }
    try:
        yield
    finally:
        os.environ.update(taken)


def _write_harbor_job(job: Job, agent: Agent, task: Entry, at_once: int) -> None:
    from harbor.models.job.config import JobConfig
    from harbor.models.job.result import JobResult, JobStats
    from harbor.models.trial.result import TrialResult

    graded = []
    for trial in job.trials:
        with suppress(OSError, ValueError):
            if trial["status"] in GRADED:
                graded.append(TrialResult.model_validate_json((Path(trial["path"]) / "result.json").read_text()))
    total, now = len(job.about["plan"]), datetime.now(UTC)
    config = JobConfig(
        job_name=job.folder.name,
        jobs_dir=job.folder.parent,
        n_concurrent_trials=at_once,
        agents=[agent_config(agent, task, None)],
    )
    result = JobResult(
        id=job.about["id"],
        started_at=job.about["started"],
        finished_at=now if len(graded) == total else None,
        updated_at=now,
        n_total_trials=total,
        stats=JobStats.from_trial_results(graded, n_total_trials=total),
    )
    cache.write_json(job.folder / "config.json", config.model_dump(mode="json"))
    cache.write_json(job.folder / "result.json", result.model_dump(mode="json"))
