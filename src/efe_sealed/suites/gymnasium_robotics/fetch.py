"""Scripts for the Fetch arm."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize

from efe_client.robot import Robot
from efe_sealed.planning.trying import outcome, point
from efe_sim.ports.marks import MARKER
from efe_sim.world import Array

_OVER = np.array([0, 0, 0.08])
_LOW = 0.425


def _go(robot: Robot, place: ArrayLike, *gripper: float, seconds: float = 0.3) -> None:
    robot.act(np.append(place, gripper), duration=seconds)
    robot.wait(0.12)


def _behind(robot: Robot, world: Any, thing: str, way: Array) -> Array:
    """Come down beside a thing, ready to push it along a unit vector."""
    place = np.append(point(world, thing)[:2] - 0.07 * way[:2], _LOW)
    _go(robot, point(world, "gripper") + _OVER)
    _go(robot, place + _OVER)
    _go(robot, place)
    return place


def reach(robot: Robot, world: Any) -> None:
    _go(robot, point(world, MARKER))
    robot.wait(0.5)


def push(robot: Robot, world: Any) -> None:
    """Along x and along y in turn, so that the block is pushed on a face."""
    for _ in range(6):
        left = (point(world, MARKER) - point(world, "block"))[:2]
        if np.hypot(*left) < 0.035:
            break
        axis = int(np.argmax(np.abs(left)))
        way = np.eye(3)[axis] * np.sign(left[axis])
        _go(robot, _behind(robot, world, "block", way) + way * (abs(left[axis]) + 0.03), seconds=1.0)
    robot.wait(0.5)


def pick_place(robot: Robot, world: Any) -> None:
    block = point(world, "block")
    _go(robot, block + _OVER, 1)
    _go(robot, block, 1)
    _go(robot, block, 0)
    _go(robot, point(world, MARKER), 0, seconds=1.0)
    robot.wait(0.5)


def slide(robot: Robot, world: Any) -> None:
    """Search for the speed and the aim of one stroke."""
    goal = point(world, MARKER)
    x, y, _ = goal - point(world, "puck")
    way, across = np.array([[x, y, 0], [-y, x, 0]]) / math.hypot(x, y)
    start = _behind(robot, world, "puck", way)

    def stroke(speed: float, aside: float) -> Array:
        along = np.minimum(np.arange(-3, 50).clip(0) * speed * world.control_dt, 0.16)
        return start + aside * across + np.outer(along, way)

    def miss(choice: Array) -> float:
        return math.dist(outcome(world, stroke(*choice).tolist(), "tool_position")["puck"], goal)

    tries = [np.array([speed, aside]) for speed in np.linspace(0.4, 1.6, 9) for aside in (-0.01, 0, 0.01)]
    first = min(tries, key=miss)
    simplex = first + np.array([[0, 0], [0.08, 0], [0, 0.004]])
    best = minimize(miss, first, method="Nelder-Mead", options={"maxfev": 40, "initial_simplex": simplex})
    robot.act(stroke(*best.x))
    robot.wait(1.0)
