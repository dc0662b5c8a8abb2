"""References for the Adroit hand."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import least_squares

from efe_client.robot import Robot
from efe_sealed.planning.futures import Futures
from efe_sealed.planning.sampling import Planner
from efe_sealed.planning.trying import jointed, point
from efe_sim.ports.marks import MARKER
from efe_sim.world import Array

_FINGERS = ("FF", "MF", "RF", "LF")
_CURL = {finger + joint: 1.0 for finger in _FINGERS for joint in ("J2", "J1", "J0")}
_OPPOSED = {"THJ4": 0.4, "THJ3": 1.3}
_FIST = dict.fromkeys(_CURL, 1.3) | _OPPOSED | {"THJ1": -0.5, "THJ0": -1.0, "LFJ4": 0.3}


def _row(world: Any, values: Mapping[str, float]) -> Array:
    return np.array([values.get(name, 0.0) for name in world.modes["action"].columns])


def _move(robot: Robot, world: Any, seconds: float, targets: Mapping[str, float]) -> None:
    mode = world.modes["joint_position"]
    robot.act(_row(world, dict(zip(mode.columns, mode.current(), strict=True)) | dict(targets)), duration=seconds)
    robot.wait(0.5)


def _bring(robot: Robot, world: Any, thing: str, to: ArrayLike) -> None:
    """By the arm's three slides, correcting for their sag."""
    for seconds in (0.6, 0.1):
        x, y, z = to - point(world, thing)
        now = world.modes["joint_position"].current()
        _move(robot, world, seconds, {"ARTx": now[0] - x, "ARTy": now[1] + z, "ARTz": now[2] + y})


def _apart(a: Array, b: Array) -> Array:
    return np.linalg.norm(a - b, axis=-1)


def relocate(robot: Robot, world: Any) -> None:
    _move(robot, world, 0.3, _OPPOSED | {"THJ4": -0.4, "THJ3": 0.6, "ARTy": 0.15, "ARRx": 0.4, "WRJ0": -0.3})
    ball = point(world, "ball")
    _bring(robot, world, "hand", np.add(ball, (0, -0.01, 0.08)))
    _bring(robot, world, "hand", np.add(ball, (0, -0.01, 0.01)))
    _move(robot, world, 0.6, _FIST)
    _move(robot, world, 0.6, {"ARTy": 0.1, "ARRx": 0.05})
    _bring(robot, world, "ball", point(world, MARKER))


def door(robot: Robot, world: Any) -> None:
    """Hook the fingers over the handle, follow it down and out, and push the door on from behind."""

    def follow(latch: float, hinge: float, off: ArrayLike) -> None:
        handle = jointed(world, "S_handle", {"latch": latch, "door_hinge": hinge}) + off
        roll, yaw = latch, min(hinge, 0.15)
        fit = least_squares(lambda arm: robot.fk([*arm, roll, yaw, 0])[:3] - handle, np.zeros(3))
        _move(robot, world, 0.3, dict(zip(("ARTz", "ARRx", "ARRy", "ARRz", "WRJ1"), [*fit.x, roll, yaw], strict=True)))

    _move(robot, world, 0.3, dict.fromkeys(_CURL, 0.3))
    for off in ((0, -0.15, 0.06), (0, -0.03, 0.05), (0, -0.02, -0.02)):
        follow(0, 0, off)
    _move(robot, world, 0.3, dict.fromkeys(_CURL, 1.3))
    for latch in (0.5, 1.0, 1.5):
        follow(latch, 0, (-0.03 * np.sin(latch), -0.02, -0.03 * np.cos(latch)))
    for hinge in (0.3, 0.6, 0.9):
        follow(1.5, hinge, (-0.02, -0.02, 0))
    _move(robot, world, 0.3, dict.fromkeys(_CURL, 0.0))
    for targets in ({"ARTz": -0.3}, {"ARRx": 0.0, "ARRy": 0.4}, {"ARTz": 0.2}, {"ARRy": -0.75}):
        _move(robot, world, 0.5, targets)


def hammer(robot: Robot, world: Any) -> None:
    _move(robot, world, 0.4, _OPPOSED | {"THJ4": -0.4})
    _move(robot, world, 0.5, {"ARRx": 0.25})
    _move(robot, world, 0.6, _FIST)
    _move(robot, world, 0.6, {"ARRx": 0.0})
    nail = world.model.joint("nail_dir").qposadr[0]

    def cost(futures: Futures) -> Array:
        held = _apart(futures.site("S_grasp"), futures.position("Object"))
        return _apart(futures.site("tool"), futures.site("S_target")) + 3 * held - 20 * futures.qpos[..., nail]

    moves = [{"ARRx": 0.4}, {"ARRy": 0.5}, {"WRJ0": 0.6}, {"WRJ1": 0.8}, dict.fromkeys(_CURL, 0.2)]
    basis = np.array([_row(world, move) for move in moves])
    planner = Planner(robot, world, cost, ahead=0.4, noise=1.0, basis=basis, knots=3, samples=20, to_ctrl=world.to_ctrl)
    planner.follow(5.0, every=15, rounds=2)
