"""Work that needs a suite's runtime, done in a trusted sandbox and kept in the cache."""

import asyncio
import json
import platform
import shutil
import tempfile
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from efe import cache
from efe.catalogue import Entry, Suite, fingerprint
from efe.errors import EfeError
from efe.sandbox import roles
from efe.sandbox.mounts import Mount
from efe.sandbox.roles import Role
from efe_sim import instruction
from efe_sim.rules import GIVEN, Test

_TIME_LIMIT = 1800


@dataclass(frozen=True)
class Instance:
    """A test whose world has been built once on this machine."""

    test: Test
    rule: dict[str, Any]
    spec: dict[str, Any]
    given: Path  # The folder of the pictures that come with the instruction.

    @property
    def instruction(self) -> str:
        return instruction.write(self.rule, self.spec, self.test.rules)


async def work(suite: Suite, job: str, argument: str, out: Path) -> Any:
    """Run a job of `efe_sealed.worker`, and return its result."""
    try:
        async with (
            asyncio.timeout(_TIME_LIMIT),
            roles.sandbox(Role.TRUSTED, suite, Mount(out, Path("/out"), True)) as box,
        ):
            output = await box.capture(["python", "-m", "efe_sealed.worker", job, argument])
    except TimeoutError:
        raise EfeError(f"`{job}` did not end within {_TIME_LIMIT // 60} minutes") from None
    if output.code:
        raise EfeError(output.last_line)
    return json.loads((out / f"{job}.json").read_text())


async def kept(kind: str, task: Entry, test: Test, fill: Callable[[Path], Awaitable[object]]) -> Path:
    """A cache folder for one instance on this machine, filled the first time that it is asked for."""
    inputs = (test.digest, fingerprint(roles.files(Role.TRUSTED, task.suite)), platform.node(), platform.machine())
    folder = cache.root() / kind / f"{task.id.replace('/', '.')}-{cache.key(inputs)}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        partial = Path(tempfile.mkdtemp(suffix=".partial", dir=folder.parent))
        try:
            await fill(partial)
            if not folder.exists():
                partial.rename(folder)
        except OSError:
            if not folder.exists():  # Else another process was quicker.
                raise
        finally:
            shutil.rmtree(partial, ignore_errors=True)
    return folder


async def prepare(task: Entry, test: Test) -> Instance:
    folder = await kept("instances", task, test, lambda out: work(task.suite, "prepare", test.dumps(), out))
    found = json.loads((folder / "prepare.json").read_text())
    built = replace(test, start_hash=found["start_hash"], scene=found["scene"])
    return Instance(built, found["rule"], found["spec"], folder / GIVEN)


async def reference_rows(task: Entry, test: Test, obeying: bool = False) -> Path:
    """For a twin, `remarks.json` lies beside them."""
    kind, job = ("obeyed", "obey") if obeying else ("solutions", "solve")
    folder = await kept(kind, task, test, lambda out: work(task.suite, job, test.dumps(), out))
    return folder / "rows.npy"
