"""The arms are scripted. The hand's tasks and getting up are found by sampling."""

import math
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from efe_client.robot import Robot
from efe_sealed.planning.futures import Futures
from efe_sealed.planning.hands import UP, Hand, about, down
from efe_sealed.planning.sampling import Cost, Planner
from efe_sealed.suites.playground.walking import walk
from efe_sim.world import Array

_X = np.array([1.0, 0.0, 0.0])
_FACING_THE_DRAWER = [0, -0.5, 0, -2.4, 0, 3.4, -math.pi / 4, 0.04]


def _pose(world: Any, name: str) -> tuple[Array, Rotation]:
    body = world.data.body(name)
    return body.xpos.copy(), Rotation.from_quat(body.xquat, scalar_first=True)


def _leaning(yaw: float, by: float) -> Rotation:
    """Down, and then tipped so that the fingers point toward the yaw."""
    return about("z", yaw) * about("y", -by) * down()


def _bring(hand: Hand, world: Any, name: str, place: Array, turn: Rotation, rounds: int = 2) -> None:
    """Move what the hand holds to a pose, making up for any slip."""
    for _ in range(rounds):
        now, turned = _pose(world, name)
        hand.go(*hand.placing(now, place, turn * turned.inv()), within=0.001)


def _pick(robot: Robot, world: Any) -> None:
    (hand,) = Hand.all(robot, world)
    hand.grasp(_pose(world, "box")[0] + 0.005 * UP, _leaning(0, 35))
    hand.shift(0.1 * UP)
    _bring(hand, world, "box", *_pose(world, "mocap_target"))
    robot.wait(2)


def _open(robot: Robot, world: Any) -> None:
    """Aslant, since an arm that faces the drawer squarely cannot fold far enough."""
    robot.act(_FACING_THE_DRAWER, "joint_position", duration=1.5)
    robot.wait(0.3)
    (hand,) = Hand.all(robot, world)
    hand.grasp(_pose(world, "handle")[0] + (-0.004, -0.05, 0), about("z", 40) * hand.turn, back=0.05)
    for seconds in (2.0, 0.3, 0.3):
        hand.shift(_pose(world, "mocap_target")[0] - _pose(world, "handle")[0], 0.001, seconds)
    robot.wait(3)


def _from_base(hand: Hand, place: Array) -> tuple[float, float]:
    """The bearing and the distance of a place from one of ALOHA's arms."""
    x, y = place[:2] - ((-0.469, 0.469)[hand.index], -0.019)
    return math.degrees(math.atan2(y, x)), math.hypot(x, y)


def _take(hand: Hand, place: Array, turn: Rotation) -> None:
    """ALOHA's wrist swings round slowly, so it gets time to arrive before it comes near."""
    hand.go(place - 0.07 * turn.apply(UP), turn, 1)
    hand.go(seconds=0.8)
    hand.go(place, seconds=1)
    hand.grip(0)


def _hand_over(robot: Robot, world: Any) -> None:
    (left, right), block = Hand.all(robot, world), _pose(world, "box")[0]
    _take(left, block + 0.015 * UP, _leaning(_from_base(left, block)[0], 45))
    left.shift(0.08 * UP)
    left.go((-0.03, -0.019, 0.235), _leaning(0, 45))
    left.go(seconds=0.8)
    _take(right, _pose(world, "box")[0] - 0.017 * UP, _leaning(180, 85))
    left.grip(1)
    left.shift(-0.08 * left.turn.apply(UP))
    goal = _pose(world, "mocap_target")[0]
    bearing, distance = _from_base(right, goal)
    # The nearer and lower the goal, the more the fingers have to point down.
    turn = _leaning(bearing, np.clip(200 * (distance + goal[2]) - 50, 5, 85))
    for _ in range(3):
        right.go(*right.placing(_pose(world, "box")[0], goal, turn * right.turn.inv()))
        right.go(seconds=1)
    robot.wait(2)


def _insert(robot: Robot, world: Any) -> None:
    left, right = Hand.all(robot, world)
    for hand, name, yaw, offset in ((left, "socket", 0, -0.01 * _X), (right, "peg", 180, 0.02 * _X + 0.004 * UP)):
        _take(hand, _pose(world, name)[0] + offset, _leaning(yaw, 30))
        _bring(hand, world, name, 0.13 * UP + math.copysign(0.08, offset[0]) * _X, Rotation.identity())
    for gap in (0.105, 0.08, 0.045, 0.04):
        place, turn = _pose(world, "socket")
        _bring(right, world, "peg", place + turn.apply(gap * _X), turn, 1)
    robot.wait(2)


def _sample(robot: Robot, world: Any, cost: Cost, **options: Any) -> Planner:
    def limited(rows: Array) -> Array:
        ctrl, most = np.empty_like(rows), world.setup.most
        for step in range(rows.shape[1]):
            before = ctrl[:, step - 1] if step else world.data.ctrl
            ctrl[:, step] = rows[:, step].clip(before - most, before + most)
        return ctrl

    return Planner(robot, world, cost, to_ctrl=limited, **options)


def _astray(futures: Futures) -> Array:
    """How far the cube is from the middle of the hand."""
    return (np.linalg.norm(futures.qpos[..., -7:-4] - (0.11, 0, 0.02), axis=-1) / 0.03) ** 2


def _spin(robot: Robot, world: Any) -> None:
    def cost(futures: Futures) -> Array:
        turns = Rotation.from_quat(futures.qpos[..., -4:].reshape(-1, 4), scalar_first=True)
        spin = turns.apply(futures.qvel[..., -3:].reshape(-1, 3))[:, 2].reshape(futures.time.shape)
        return _astray(futures) ** 2 - np.minimum(spin, 1.5)

    _sample(robot, world, cost, ahead=0.4, noise=0.5, knots=3, samples=24).follow()


def _reorient(robot: Robot, world: Any) -> None:
    def cost(futures: Futures) -> Array:
        miss = 2 * np.arccos(np.minimum(np.abs(futures.qpos[..., -4:] @ world.data.mocap_quat[0]), 1))
        return 0.4 * _astray(futures) + 2 * miss + (miss > 0.09)

    _sample(robot, world, cost, ahead=0.3, noise=0.35, knots=3, samples=24).follow(every=2)


def _get_up(robot: Robot, world: Any) -> None:
    """Search for a way onto the belly. From there, the legs only have to fold and stretch."""
    folded, standing = np.tile((0, 1.3, -2.6), 4), np.tile((0, 0.8, -1.45), 4)

    def cost(futures: Futures) -> Array:
        upright = 1 - 2 * (futures.qpos[..., 4:6] ** 2).sum(axis=-1)
        return np.arccos(upright.clip(-1, 1)) + 0.03 * np.abs(futures.qpos[..., 7:] - folded).sum(axis=-1)

    def is_righted() -> bool:
        return world.data.body("trunk").xmat[8] > 0.9

    while not robot.status().done:
        planner = _sample(robot, world, cost, ahead=0.6, noise=1.2, knots=3, samples=20)
        planner.improve(2)
        planner.follow(every=5, until=is_righted)
        for pose, seconds in ((folded, 0.5), (standing, 0.6)):
            if is_righted() and not robot.status().done:
                robot.act(pose, duration=seconds)
        if is_righted() and not robot.status().done:
            robot.wait(1.5)


REFERENCES = {
    "pick-cube": _pick,
    "open-cabinet": _open,
    "hand-over": _hand_over,
    "insert-peg": _insert,
    "spin-cube": _spin,
    "reorient-cube": _reorient,
    "trot": walk,
    "walk-h1": walk,
    "get-up": _get_up,
}
