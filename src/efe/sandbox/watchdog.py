"""Keeps a sandbox's peak use, and holds it to its limits. It needs neither root nor cgroups."""

import asyncio
import math
import os
import platform
import re
import resource
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from efe.sandbox import usage
from efe_sim.rules import Limits

_MB = 1 << 20
_TICK, _IDLE_TICK = 0.1, 1.0  # Seconds between looks, with limits and without.
_DISK_EVERY = 10.0  # Seconds; and sooner whenever the file system has filled by a twentieth of the limit.
_RESERVE = 512 * _MB  # Of the file system, which no agent may fill: records and results have to be written.
_MOST_PROCESSES = 1 << 22


class Watchdog:
    def __init__(
        self,
        proc: int,
        folders: Sequence[Path],
        limits: Limits | None,
        kill: Callable[[int], Awaitable[None]],
        reader: Sequence[str],
    ) -> None:
        """`proc` is the sandbox's /proc, open. `kill` takes -1 for all. For `reader`, see `usage.disk`."""
        self._handle, self._folders, self._limits, self._kill, self._reader = proc, folders, limits, kill, reader
        self._proc = Path(f"/proc/self/fd/{self._handle}")
        self._memory = self._processes = self._disk = 0
        self.exceeded: list[str] = []  # Of "memory", "process" and "disk", in the order of their last breach.
        self._tasks = [asyncio.create_task(watch()) for watch in (self._watch_processes, self._watch_disk)]

    async def close(self, cpu_seconds: float, largest_process: int) -> dict[str, Any]:
        """The peaks. The kernel's own counts are given too, as they take in what ended between two looks."""
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)
        try:
            self._disk = max(self._disk, await usage.disk(self._proc, self._folders, self._reader))
        finally:
            os.close(self._handle)
        peaks = {
            "cpu_seconds": round(cpu_seconds, 2),
            "memory_mb": round(max(self._memory, largest_process) / _MB),
            "processes": max(self._processes, 1),
            "disk_mb": round(self._disk / _MB, 1),
        }
        return peaks | ({"exceeded": self.exceeded, "enforced_by": "watchdog"} if self._limits else {})

    async def _watch_processes(self) -> None:
        limits = self._limits
        while True:
            await asyncio.sleep(_TICK if limits else _IDLE_TICK)
            found = await asyncio.to_thread(self._look)
            threads, memory = sum(each.threads for each in found), sum(each.memory for each in found)
            self._processes, self._memory = max(self._processes, threads), max(self._memory, memory)
            if limits and threads > limits.processes:
                self._note("process")
                await self._kill(-1)
            while limits and memory > limits.memory_mb * _MB:
                self._note("memory")
                found.remove(largest := max(found))
                memory -= largest.memory
                await self._kill(int(largest.folder.name))

    def _look(self) -> list[usage.Process]:
        most = self._limits.processes if self._limits else _MOST_PROCESSES
        found = usage.processes(self._proc, 2 * most)
        if self._limits and len(found) <= most and sum(each.memory for each in found) > self._limits.memory_mb * _MB:
            # A fork or an exit between two reads counts shared pages twice, so the lowest of three readings stands.
            readings = [[usage.apportioned(each) for each in found] for _ in range(3)]
            return min(readings, key=lambda reading: sum(each.memory for each in reading))
        return found

    async def _watch_disk(self) -> None:
        allowed = self._limits.disk_mb * _MB if self._limits else math.inf
        measured, room, stopped_at = time.monotonic(), self._room(), 0
        while True:
            await asyncio.sleep(_TICK if self._limits else _DISK_EVERY)
            now = self._room()
            filled = max(before - after for before, after in zip(room, now, strict=True))
            if filled < min(allowed, room[0] + _RESERVE) / 20 and time.monotonic() < measured + _DISK_EVERY:
                continue
            used = await usage.disk(self._proc, self._folders, self._reader)
            self._disk, measured, room = max(self._disk, used), time.monotonic(), now
            # What is still there after a stop is let be, so that the agent's logs can be collected.
            if self._limits and used > max(_RESERVE if now[0] < _RESERVE < allowed else allowed, stopped_at):
                self._note("disk")
                await self._kill(-1)
                stopped_at = await usage.disk(self._proc, self._folders, self._reader) + 16 * _MB

    def _room(self) -> tuple[int, int]:
        """What the file system has left, in bytes and in entries' worth of them."""
        system = os.statvfs(self._folders[0])
        return system.f_bavail * system.f_frsize, system.f_favail * usage.ENTRY_BYTES

    def _note(self, limit: str) -> None:
        self.exceeded = [name for name in self.exceeded if name != limit] + [limit]


def backstop(first: int, limits: Limits, own_users: bool) -> None:
    """Bounds that the kernel keeps between two looks. It exempts root from the one on processes."""
    bounds = {resource.RLIMIT_FSIZE: 2 * limits.disk_mb * _MB, resource.RLIMIT_CORE: 0}
    # Without a user namespace, or before Linux 5.14, all a user's processes would count.
    if own_users and tuple(map(int, re.findall(r"\d+", platform.release())[:2])) >= (5, 14):
        bounds[resource.RLIMIT_NPROC] = 2 * limits.processes
    for kind, bound in bounds.items():
        with suppress(PermissionError):  # It is lower already.
            resource.prlimit(first, kind, (bound, bound))
