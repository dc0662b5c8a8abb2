"""Runs a sensor solution as a reference: its three deployments, then its controller, all in this process."""

import io
import sys
from functools import partial
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any

from efe_client.robot import Robot
from efe_client.wire import Message
from efe_sealed import telemetry
from efe_sim.episode import Episode
from efe_sim.record import Record
from efe_sim.rules import CASE_MINUTES, Rules, Test
from efe_sim.session import Session
from efe_sim.suites import engineering

_SOLUTIONS = Path(__file__).with_name("sensor")
_FIRST_START = 10**9  # Of the deployments: not one that a check or a rehearsal will be on.
sys.path += [str(_SOLUTIONS), str(Path(engineering.__file__).with_name("assets"))]  # As they lie in a sandbox.


def _solve(module: str, robot: Robot, world: Any) -> None:
    solution, starts = import_module(module), count(_FIRST_START)
    rules = Rules("standard", CASE_MINUTES, robot.spec["budgets"]["steps"] * world.control_dt)

    def deploy(model: Message) -> Message:
        plant, goal = world.secret(seed := next(starts))
        episode = Episode(Test("", module, seed, rules), plant, goal, file := io.BytesIO())
        solution.control(Robot(Session(episode).handle), model)
        episode.finish("exited")
        record = Record.load(file)
        episode.reset()
        return telemetry.table(plant, record)

    solution.control(robot, import_module("workshop").study(solution.learn, deploy, robot.spec))


REFERENCES = {
    path.stem.replace("_", "-"): partial(_solve, path.stem)
    for path in Path(__file__).with_name("secret").glob("[a-z]*.py")
}
