"""How many trials this machine runs at once, and on which cores."""

import asyncio
import os
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from efe.errors import EfeError
from efe.sandbox import cores

_TRIAL_MB, _TO_A_CORE = 1536, 4  # A simulator and a harness. An agent with a model spends most of its time waiting.


def default(waits: bool) -> int:
    free = int(re.findall(r"MemAvailable:\s*(\d+)", Path("/proc/meminfo").read_text())[0]) >> 10
    return max(min(len(os.sched_getaffinity(0)) * (_TO_A_CORE if waits else 1), free // _TRIAL_MB), 1)


class Share:
    """Some cores, which hold either one realtime trial or up to `seats` others. None stands for all."""

    def __init__(self, own: tuple[int, ...], seats: int) -> None:
        self.own, self.seats = own, seats
        self._door, self._free = asyncio.Lock(), asyncio.Semaphore(seats)

    @asynccontextmanager
    async def seat(self, alone: bool) -> AsyncIterator[None]:
        taken = 0
        try:
            async with self._door:
                while taken < (self.seats if alone else 1):
                    await self._free.acquire()
                    taken += 1
            cores.ALLOTTED.set(self.own)
            yield
        finally:
            for _ in range(taken):
                self._free.release()


def shares(at_once: int, realtime: bool) -> list[Share]:
    if not realtime:
        return [Share((), at_once)]
    if not (dealt := cores.shares(at_once)):
        raise EfeError("realtime needs two cores, and this process may use only one")
    return [Share(own, len(range(index, at_once, len(dealt)))) for index, own in enumerate(dealt)]
