"""The agent's calls in realtime. Those that wait run in threads, so that a joint reading never waits for a picture."""

import math
import multiprocessing
import os
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from efe_client import RobotError
from efe_client.link import SOCKET
from efe_client.wire import Message
from efe_sim.cameras import Cameras, Shots
from efe_sim.episode import Episode
from efe_sim.realtime.remote import RemoteEpisode
from efe_sim.render.store import Store
from efe_sim.server import Server
from efe_sim.session import NOT_BEGUN, Session
from efe_sim.world import Array, Row

_NAP = 0.05  # The longest that a waiting call sleeps before it looks again, as another may end or reset the episode.
_painter: Session  # The renderer's own session, in its process.


class RealtimeSession(Session):
    episode: RemoteEpisode

    def __init__(self, episode: RemoteEpisode, store: Store, renderer: ProcessPoolExecutor) -> None:
        super().__init__(episode, store)
        self._renderer, self._lock = renderer, threading.Lock()

    def handle(self, request: Message) -> Message:
        with self._lock:
            if (deadline := self.episode.ask()["deadline"]) == math.inf:
                raise RobotError(NOT_BEGUN)
            self._began = min(deadline - self.rules.minutes * 60, time.monotonic())
            return super().handle(request)

    def _run(self, rows: Array, mode: str, at: int | None) -> int:
        room = max(self.episode.horizon - (self.episode.step if at is None else at), 0)
        return self.episode.ask("plan", rows=rows[:room], mode=mode, at=at)["dropped"]

    def _row_before(self, at: int | None, mode: str) -> Row | None:
        if at is None or at <= self.episode.step:
            return None
        return self.episode.link.call({"call": "planned", "mode": mode, "at": at})["row"]

    def _pass(self, steps: int, start: bool = True) -> None:
        episode, period = self.episode, self.world.control_dt * self.rules.slowdown
        (epoch, until), state = episode.state["moment"], episode.ask("start" if start else "state")
        until += steps
        while state["origin"] and state["moment"][0] == epoch and episode.step < until and not episode.end_reason:
            with self._unlocked():
                time.sleep(min(max(state["origin"] + (until - 1) * period - time.monotonic(), 0.0005), _NAP))
            state = episode.ask()

    def _observation(self, shots: Shots) -> Message:
        if not shots.names:
            return super()._observation(shots)
        with self._unlocked():
            return self._renderer.submit(_paint, shots).result()

    @contextmanager
    def _unlocked(self) -> Iterator[None]:
        self._lock.release()
        try:
            yield
        finally:
            self._lock.acquire()


def serve(forked: Episode, store: Store, cores: set[int], ready: int) -> None:
    """The front's process. It keeps off the clock's core; the renderer may use that core when it is idle."""
    renderer = ProcessPoolExecutor(1, multiprocessing.get_context("fork"), _prepare, (forked, store))
    renderer.submit(int).result()
    os.sched_setaffinity(0, cores)
    os.nice(5)
    server = Server()
    server.listen(Path(SOCKET), RealtimeSession(RemoteEpisode(forked), store, renderer).handle, _waits)
    os.write(ready, b"\n")
    server.run()


def _waits(request: Message) -> bool:
    call, cameras = str(request.get("call")), request.get("cameras")
    looks = call == "observe" and (not isinstance(cameras, list) or bool(cameras) or "after" in request)
    return looks or call == "wait" or "observe" in request


def _prepare(forked: Episode, store: Store) -> None:
    global _painter
    _painter = Session(RemoteEpisode(forked), store)
    cameras: Cameras = _painter.cameras
    os.sched_setscheduler(
        0, os.SCHED_BATCH, os.sched_param(0)
    )  # Set before the driver starts threads, which inherit it.
    os.nice(19)
    cameras.take(cameras.check({"depth": True}), 0)  # Shaders are compiled before the agent's time starts.
    for thread in os.listdir("/proc/self/task"):
        os.sched_setscheduler(int(thread), os.SCHED_IDLE, os.sched_param(0))


def _paint(shots: Shots) -> Message:
    assert isinstance(_painter.episode, RemoteEpisode)
    _painter.episode.ask()
    return _painter._observation(shots)
