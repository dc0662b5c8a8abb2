"""Runs one trial on a node."""

import asyncio
import os
import tempfile
import uuid
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from time import sleep

from filelock import FileLock, Timeout

from efe import catalogue, jobs, results
from efe.agent import Agent
from efe.cluster import spool
from efe.errors import EfeError
from efe.gateway.ledger import Purse
from efe.sandbox import container, cores, gpu
from efe.trials.attempt import Attempt
from efe_sim.rules import Test

type Spend = Callable[[float], Awaitable[float]]  # Adds to what the job has spent, and returns the total.


@dataclass(frozen=True)
class Order:
    job: str
    name: str
    agent: Agent
    test: Test
    state: results.Trial
    purse: Purse
    cores: int
    environment: str
    gpu: bool


def sit(order: Order, spend: Spend) -> None:
    task, agent = catalogue.one(order.test.task), replace(order.agent, host=dict(os.environ))
    if task.test(seed=order.test.seed).digest != order.test.digest:
        raise EfeError(f"this node has another version of {task.id}; install the same efe on every node")
    if agent.folder and not agent.folder.is_dir():
        raise EfeError(f"this node has no {agent.folder}; --agent-dir must be on every node")
    os.environ |= {container.ENVIRONMENT_VARIABLE: order.environment, gpu.VARIABLE: "1" * order.gpu}
    (folder := spool.of(order.job) / order.name).mkdir(parents=True, exist_ok=True)

    async def keep_accounts() -> None:
        purse, told = order.purse, order.purse.spent
        try:
            while True:
                more, told = purse.spent - told, purse.spent
                others = await spend(more) - told
                purse.spent, told = purse.spent + others, told + others
                await asyncio.sleep(0.5)
        finally:
            await spend(purse.spent - told)

    async def run(own: tuple[int, ...]) -> None:
        cores.ALLOTTED.set(own)
        accounts = asyncio.create_task(keep_accounts())
        attempt = Attempt(folder, uuid.UUID(order.job), order.name, agent, task, order.test, order.state)
        await attempt.run(order.purse)
        accounts.cancel()
        await asyncio.wait([accounts])

    with FileLock(folder / results.LOCK_FILE):
        asyncio.run(jobs.ready(agent, [jobs.Planned(task, order.test, 1)], folder))
        with _own_cores(order.cores) as own, jobs.without_secrets():
            asyncio.run(run(own))


@contextmanager
def _own_cores(count: int) -> Iterator[tuple[int, ...]]:
    """Ray counts cores, and gives no particular ones. So each trial holds a lock on each of its own."""
    usable, locks = sorted(os.sched_getaffinity(0)), Path(tempfile.gettempdir(), f"efe-cores-{os.getuid()}")
    locks.mkdir(exist_ok=True)
    while True:
        with ExitStack() as held:
            own: list[int] = []
            with FileLock(locks / "choosing"):
                for core in usable:
                    if len(own) < count:
                        with suppress(Timeout):
                            held.enter_context(FileLock(locks / str(core), timeout=0))
                            own.append(core)
            if len(own) == min(count, len(usable)):
                yield tuple(own)
                return
        sleep(0.2)
