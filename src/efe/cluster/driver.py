"""Sends trials to nodes, and brings what they leave into the job's folder."""

import asyncio
import io
import logging
import os
import shutil
import tarfile
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from efe import results
from efe.agent import Agent
from efe.cluster import node, spool
from efe.errors import EfeError, UsageError
from efe.gateway.ledger import Purse
from efe.sandbox import container, gpu
from efe.terminal import plain
from efe.trials import grading
from efe_sim.rules import Test

os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
try:
    import ray
    from ray.exceptions import RayError, RayTaskError
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy
except ImportError:
    raise UsageError("--ray needs Ray, here and on every node: pip install '.[ray]' in efe's repository") from None

_SIMULATOR_MB = 1024
_RESOURCES = "CPU", "memory", "GPU"


class _Accounts:
    def __init__(self, spent: float) -> None:
        self._spent = spent

    def spend(self, more: float) -> float:
        self._spent += more
        return self._spent


def _sit(order: node.Order, accounts: Any) -> None:
    node.sit(order, accounts.spend.remote)


class Cluster:
    def __init__(self, address: str, folder: Path, job: str) -> None:
        self._folder, self._job = folder, job
        self._accounts: Any = None
        self._collecting = asyncio.Lock()
        try:
            ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
        except (OSError, ValueError, RuntimeError) as error:
            raise EfeError(f"cannot reach Ray at {address}: {plain(error)}") from None
        asyncio.run(self._collect())  # What ended after an earlier driver had gone.

    @property
    def room(self) -> int:
        """Enough trials to keep every core busy. Ray queues those that do not fit."""
        return max(int(ray.cluster_resources().get("CPU", 0)), 1)

    async def sit(self, name: str, agent: Agent, test: Test, state: results.Trial, purse: Purse) -> results.Trial:
        """A node that is smaller than the task's limits gives what it has, as a local machine does."""
        largest = {kind: max(each["Resources"].get(kind, 0) for each in _nodes()) for kind in _RESOURCES}
        cores = int(min(max(test.rules.limits.cores, 2 * (test.rules.setting == "realtime")), largest["CPU"]))
        if cores < 1 + (test.rules.setting == "realtime"):
            raise EfeError(f"no node has enough cores for {test.task} in the {test.rules.setting} setting")
        if gpu.is_wanted() and not largest["GPU"]:
            raise EfeError("--gpu needs a node with a GPU")
        memory = min((test.rules.limits.memory_mb + _SIMULATOR_MB) << 20, largest["memory"])
        self._accounts = self._accounts or ray.remote(_Accounts).options(num_cpus=0).remote(purse.spent)
        sent = replace(agent, host={})
        order = node.Order(self._job, name, sent, test, state, purse, cores, container.environment(), gpu.is_wanted())
        needs = {"num_cpus": cores, "memory": memory, "num_gpus": int(order.gpu)}
        running = ray.remote(_sit).options(max_retries=0, **needs).remote(order, self._accounts)
        lost = "it left nothing"
        try:
            await running
        except RayError as error:
            lost = plain(error.cause if isinstance(error, RayTaskError) else type(error).__name__)
        except asyncio.CancelledError:
            ray.cancel(running, force=True)
            raise
        await self._collect()
        with suppress(RayError):
            purse.spent = await self._accounts.spend.remote(0)
        (place := self._folder / name).mkdir(exist_ok=True)
        trial = results.read(place / results.TRIAL_FILE) if (place / results.TRIAL_FILE).exists() else state
        if trial["end_reason"] is None and "agent_end" not in trial:
            results.write_trial(place, trial := grading.conclude(place, trial, grading.void("node_error", lost)))
        return trial

    async def _collect(self) -> None:
        """A trial leaves its spool only once it is whole in the job, and one whose name is taken never enters."""
        async with self._collecting:
            for each in _nodes():
                with suppress(RayError):
                    for name in await _on(each, spool.ended, self._job):
                        if not (self._folder / name).exists():
                            await asyncio.to_thread(self._unpack, name, await _on(each, spool.packed, self._job, name))
                        await _on(each, spool.discard, self._job, name)

    def _unpack(self, name: str, packed: bytes) -> None:
        with tempfile.TemporaryDirectory(prefix=".", dir=self._folder) as aside:
            with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
                archive.extractall(aside, filter="data")
            for shared in (*Path(aside).glob(f"{results.SCENES}/*"), *Path(aside).glob("tasks/*")):
                (target := self._folder / shared.relative_to(aside)).parent.mkdir(exist_ok=True)
                if not target.exists():
                    shutil.move(shared, target)
            if Path(aside, name, results.TRIAL_FILE).exists():
                Path(aside, name).rename(self._folder / name)


def _nodes() -> list[dict[str, Any]]:
    return [each for each in ray.nodes() if each["Alive"]]  # type: ignore[no-untyped-call]


async def _on(where: dict[str, Any], function: Callable[..., Any], *arguments: object) -> Any:
    there = NodeAffinitySchedulingStrategy(where["NodeID"], soft=False)
    return await ray.remote(function).options(num_cpus=0, scheduling_strategy=there).remote(*arguments)
