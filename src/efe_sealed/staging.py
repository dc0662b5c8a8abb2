"""For a suite's tests: stage a near miss or a cheap trick, and see how it is judged."""

import io
from importlib.util import find_spec

from efe_client.wire import Message
from efe_sealed import reference
from efe_sim import task
from efe_sim.episode import Episode
from efe_sim.record import Record
from efe_sim.rules import Test, package_of


def test_of(name: str, seed: int = 0) -> Test:
    """For a task whose module is named like its family, or a port's, whose table is the module `tasks`."""
    suite, _, own = name.partition("/")
    module = (
        "tasks" if find_spec(f"efe_sim.suites.{package_of(suite)}.tasks") else own.partition(".")[0].replace("-", "_")
    )
    return Test(name, module, seed, task.load(name, module).rules("privileged"))


def verdict_of(name: str, script: reference.Reference | None = None, seed: int = 0) -> Message:
    """Run a `script(robot, world)`, by default the reference. See `Record.verdict` for the result."""
    reference.drive(Episode.of(reference.private(test_of(name, seed)), file := io.BytesIO()), script)
    return Record.load(file).verdict
