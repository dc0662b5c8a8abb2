"""Serves an agent's `deploy`: its controller runs on the hidden plant as a case would, and telemetry comes back."""

import asyncio
import json
import posixpath
import shutil
import socket
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from efe import workers
from efe.catalogue import Entry
from efe.errors import EfeError
from efe.sandbox import files, scratch
from efe.terminal import plain, say
from efe.trials import cases
from efe.trials.environment import LocalEnvironment
from efe.trials.simulator import Simulator
from efe_client import RobotError
from efe_sim.record import Record, RecordError
from efe_sim.rules import ANSWER_BYTES, GIVEN, RECORD_FILE, Test

_QUOTED = 3000  # Characters of a refused controller's output.


class Deployments:
    def __init__(self, trial: Path, task: Entry, environment: LocalEnvironment) -> None:
        self._folder, self._task, self._environment = trial / "deployments", task, environment
        self._test, self._used = environment.test, 0

    async def serve(self, listener: socket.socket) -> None:
        """The simulator's service calls, one at a time, with a path on a line."""
        with listener:
            listener.setblocking(False)
            while True:
                caller, _ = await asyncio.get_running_loop().sock_accept(listener)
                reader, writer = await asyncio.open_connection(sock=caller)
                try:
                    writer.write(json.dumps(await self._answer(await reader.readline())).encode())
                finally:
                    writer.close()

    async def _answer(self, line: bytes) -> dict[str, Any]:
        try:
            async with AsyncExitStack() as stack:
                stack.push_async_callback(asyncio.to_thread, scratch.remove, work := scratch.new())
                return await self._deploy(json.loads(line), work, stack)
        except RobotError as refusal:
            return {"error": str(refusal)}
        except (EfeError, RecordError, OSError, ValueError) as error:  # What it says may be of the plant.
            say(plain(f"A deployment of {self._task.id} broke down: {error}"))
            return {"error": f"the deployment broke down; {self._left} are left"}

    @property
    def _left(self) -> int:
        return self._test.rules.deployments - self._used

    async def _deploy(self, path: str, work: Path, stack: AsyncExitStack) -> dict[str, Any]:
        """Whatever has met the hidden plant counts, so that nothing is learnt of it for free."""
        if not self._left:
            raise RobotError(f"no deployments are left (this test allows {self._used})")
        controller, task = await asyncio.to_thread(self._fetch, path, work / "controller"), self._task
        nominal = replace(self._test, rules=cases.lockstep(self._test.rules))
        real = cases.unseen(task, self._test, f"deployment {self._used + 1}")
        rehearsal, plant = (self._simulator(test, work / name, stack) for name, test in (("a", nominal), ("b", real)))
        for outcome in await asyncio.gather(rehearsal.start(), plant.start(), return_exceptions=True):
            if outcome:
                raise outcome

        output = await cases.drive(controller, task, nominal, rehearsal)
        stop = Record.read(work / "a" / RECORD_FILE.name).stop
        if output.code or (stop and not stop["step"]):
            why = "failed" if output.code else "commanded nothing"
            said = cases.printed(output)[-_QUOTED:]
            raise RobotError(f"the controller {why} in its rehearsal, so it costs no deployment\n{said}".strip())

        self._used += 1
        output = await cases.drive(controller, task, real, plant)
        folder = f"/app/deployments/{self._used}"
        reply = await workers.work(task.suite, "debrief", real.dumps(), work / "b")
        reply |= {"deployments_left": self._left, "folder": folder}
        (work / "b" / GIVEN / "printed.txt").write_text(cases.printed(output))
        (work / "b" / GIVEN / "result.json").write_text(json.dumps(reply))
        shutil.copytree(work / "b" / GIVEN, kept := self._folder / str(self._used))
        files.copy_in(kept, *self._environment.place_of(folder))
        shutil.copyfile(work / "b" / RECORD_FILE.name, kept / RECORD_FILE.name)
        return reply

    def _simulator(self, test: Test, folder: Path, stack: AsyncExitStack) -> Simulator:
        simulator = Simulator(self._task.suite, test, folder, folder.with_suffix(".log"))
        stack.push_async_callback(simulator.close)
        return simulator

    def _fetch(self, path: str, folder: Path) -> Path:
        """A copy of what the agent names, under the same limits as its answer."""
        if not (path := posixpath.normpath(path)).startswith("/app/"):
            raise RobotError("deploy takes a folder or a file below /app, such as /app/output")
        target = folder / cases.CONTROLLER.name if path.endswith(".py") else folder
        try:
            files.copy_out(*self._environment.place_of(path), target, files.Allowance(ANSWER_BYTES))
        except OSError as error:
            raise RobotError(f"cannot read {path}: {error.strerror}") from None
        if fault := cases.fault(folder):
            raise RobotError(fault[1] if fault[0] == "bad_file" else f"{path} has no {cases.CONTROLLER.name}")
        return folder
