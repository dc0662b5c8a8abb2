"""Upstream's scripted experts, and our own references where those are unreliable."""

import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any

import metaworld
import numpy as np

from efe_client.robot import Robot
from efe_sim.ports.marks import MARKER
from efe_sim.suites.metaworld.tasks import TASKS
from efe_sim.world import Array

_WITHHELD = "/opt/efe/withheld/metaworld"  # The runtime keeps the experts here, where only this role is given them.
_OPEN, _SHUT = 1.0, 0.0


def _expert(name: str, robot: Robot, world: Any) -> None:
    if _WITHHELD not in metaworld.__path__:
        metaworld.__path__.append(_WITHHELD)
    from metaworld.policies import ENV_POLICY_MAP

    warnings.filterwarnings("ignore", module="metaworld.policies")  # They warn of their own clipped actions.
    policy = ENV_POLICY_MAP[name + "-v3"]()
    while not robot.act(policy.get_action(robot.sim._get_obs()), mode="hand_delta").done:
        pass


def _at(world: Any, name: str) -> Array:
    return np.array(world.read().quantities[name])


def _go(robot: Robot, place: Sequence[float] | Array, gripper: float, seconds: float = 0.3) -> None:
    """Move the fingertips' target, then let the hand catch up."""
    robot.act([*place, gripper], duration=seconds)
    robot.wait(0.25)


def _grasp(robot: Robot, place: Array) -> None:
    _go(robot, (*place[:2], 0.15), _OPEN)
    _go(robot, place, _OPEN)
    _go(robot, place, _SHUT)


def _carry(robot: Robot, world: Any, point: str, to: Sequence[float] | Array) -> None:
    """Move the hand so that a point of what it holds comes to a place."""
    _go(robot, _at(world, "gripper") + to - _at(world, point), _SHUT, 0.8)


def _box_close(robot: Robot, world: Any) -> None:
    seat = _at(world, "lid's seat")
    _grasp(robot, np.add(_at(world, "lid"), (0, 0, 0.045)))
    _carry(robot, world, "lid", (*_at(world, "lid")[:2], 0.25))
    _carry(robot, world, "lid", (*seat[:2], 0.25))
    _carry(robot, world, "lid", seat)


def _basketball(robot: Robot, world: Any) -> None:
    ball, spot = _at(world, "ball"), _at(world, "spot above the hoop")
    _grasp(robot, np.subtract(ball, (0, 0, 0.015)))
    _carry(robot, world, "ball", (*ball[:2], 0.32))
    _carry(robot, world, "ball", spot)


def _disassemble(robot: Robot, world: Any) -> None:
    handle = _at(world, "wrench's handle")
    _grasp(robot, np.subtract(handle, (0.03, 0, 0.01)))
    _carry(robot, world, "wrench's handle", (*handle[:2], 0.22))


def _bring(thing: str, robot: Robot, world: Any) -> None:
    """Take hold of a thing on the table, and slide it to the marker from the robot's side or from beyond."""
    marker, start = _at(world, MARKER), _at(world, thing)
    _grasp(robot, np.array([*start[:2], 0.015]))
    _carry(robot, world, thing, (marker[0], start[1], start[2]))
    _carry(robot, world, thing, (*marker[:2], start[2]))


def _stick_pull(robot: Robot, world: Any) -> None:
    tip, handle = "stick's +x end", _at(world, "thermos's handle")
    _grasp(robot, np.add(_at(world, "stick"), (-0.03, 0, -0.01)))
    _carry(robot, world, tip, np.add(handle, (-0.12, 0, 0)))
    _carry(robot, world, tip, np.add(handle, (-0.04, 0, 0)))
    _carry(robot, world, tip, np.add(handle, (0.02, 0, 0)))
    for _ in range(4):
        way = _at(world, MARKER) - _at(world, "thermos's handle")
        _go(robot, _at(world, "gripper") + way * (1, 1, 0), _SHUT, 1.5)


REFERENCES = {task.name: partial(_expert, task.name) for task in TASKS} | {
    "basketball": _basketball,
    "disassemble": _disassemble,
    "box-close": _box_close,
    "push-back": partial(_bring, "block"),
    "soccer": partial(_bring, "ball"),
    "stick-pull": _stick_pull,
}
