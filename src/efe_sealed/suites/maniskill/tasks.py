"""Scripted references, on the true state."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from efe_client.robot import Robot
from efe_sealed.planning.hands import UP, Hand, about, down
from efe_sim.ports.marks import MARKER
from efe_sim.world import Array

_X = np.array([1.0, 0.0, 0.0])


def _pose(world: Any, thing: str) -> tuple[Array, Rotation]:
    pose = world.bodies[thing].entity_pose
    return pose.p.astype(float), Rotation.from_quat(pose.q, scalar_first=True)


def _at(world: Any, thing: str) -> Array:
    return _pose(world, thing)[0]


def _yaw(turn: Rotation) -> float:
    x, y, _ = turn.apply(_X)
    return math.degrees(math.atan2(y, x))


def _nearest(yaw: float, to: float, period: float) -> float:
    return to + (yaw - to + period / 2) % period - period / 2


def _leaning(yaw: float, by: float) -> Rotation:
    """Down, and then tipped so that the fingers point toward the yaw."""
    return about("z", yaw) * about("y", -by) * down()


def _take(hand: Hand, world: Any, thing: str, yaw: float | None = None, lean: float = 0.0, along: float = 0.0) -> None:
    """Grasp a thing squarely, `along` its x axis, and lift it."""
    place, turn = _pose(world, thing)
    yaw = _nearest(_yaw(turn), _yaw(hand.turn), 90) if yaw is None else yaw
    hand.grasp(place + turn.apply(along * _X), _leaning(yaw, lean))
    hand.shift(0.08 * UP)


def _take_gently(hand: Hand, world: Any, thing: str) -> None:
    """The SO-100's fixed jaw goes down beside the thing. The other would squeeze it out if it closed all the way."""
    place, turn = _pose(world, thing)
    turn = down(_nearest(_yaw(turn), _yaw(hand.turn), 90))
    for height in (0.04, -0.001):
        hand.go(place + turn.apply((0, 0.014, -height)), turn, 0.4, within=0.001)
    for opening in np.arange(0.17, 0, -0.002):
        hand.grip(opening)
        if world.sim.agent.is_grasping(world.actors[thing]):
            break
    hand.shift(0.02 * UP, seconds=0.5)


def _bring(hand: Hand, world: Any, thing: str, place: ArrayLike, turn: Rotation | None = None, rounds: int = 2) -> None:
    """Move what the hand holds to a pose, making up for any slip."""
    for _ in range(rounds):
        now, turned = _pose(world, thing)
        by = Rotation.identity() if turn is None else turn * turned.inv()
        hand.go(*hand.placing(now, place, by), within=0.0003)


def _put(hand: Hand, world: Any, thing: str, place: Array, turn: Rotation | None = None) -> None:
    _bring(hand, world, thing, place + 0.04 * UP, turn, 1)
    _bring(hand, world, thing, place + 0.001 * UP, turn)
    hand.grip(1)
    hand.shift(-0.08 * hand.turn.apply(UP))


def _slide(robot: Robot, world: Any) -> None:
    (hand,), cube = Hand.all(robot, world), _at(world, "cube")
    way = _X * np.sign(_at(world, "target")[0] - cube[0])
    hand.go(cube - 0.05 * way + 0.08 * UP, down(), 0)
    hand.go(cube - 0.05 * way)
    hand.shift(0.16 * way, seconds=1.5)


def _pick(robot: Robot, world: Any) -> None:
    (hand,) = Hand.all(robot, world)
    (_take_gently if world.sim.robot_uids == "so100" else _take)(hand, world, "cube")
    _bring(hand, world, "cube", _at(world, MARKER), rounds=4)
    robot.wait(1)


def _stack(robot: Robot, world: Any) -> None:
    (hand,) = Hand.all(robot, world)
    _take(hand, world, "red cube", _clear_yaw(hand, world, "red cube"))
    _put(hand, world, "red cube", _at(world, "green cube") + 0.04 * UP)


def _clear_yaw(hand: Hand, world: Any, cube: str) -> float:
    """Of the two ways to grasp a cube, the one whose open fingers keep further from the others."""
    place, turn = _pose(world, cube)
    others = np.array([_at(world, name) for name in world.bodies if name != cube])

    def room(yaw: float) -> float:
        fingers = place + down(yaw).apply([(0, 0.05, 0), (0, -0.05, 0)])
        return float(np.linalg.norm(fingers[:, None] - others, axis=2).min())

    return max((_nearest(_yaw(turn) + side, _yaw(hand.turn), 180) for side in (0, 90)), key=room)


def _pyramid(robot: Robot, world: Any) -> None:
    (hand,) = Hand.all(robot, world)
    _take(hand, world, "red cube", _clear_yaw(hand, world, "red cube"))
    green, turn = _pose(world, "green cube")
    sides = [green + about("z", _yaw(turn) + 90 * side).apply(0.043 * _X) for side in range(4)]
    beside = max(sides, key=lambda place: float(np.linalg.norm(place - _at(world, "blue cube"))))
    row = math.degrees(math.atan2(*(beside - green)[1::-1]))

    def lined_up(cube: str) -> Rotation:
        return about("z", _nearest(row, 90, 180) - _yaw(hand.turn)) * _pose(world, cube)[1]

    _put(hand, world, "red cube", beside, lined_up("red cube"))
    _take(hand, world, "blue cube", _clear_yaw(hand, world, "blue cube"))
    _put(hand, world, "blue cube", (beside + green) / 2 + 0.04 * UP, lined_up("blue cube"))


def _stand(robot: Robot, world: Any) -> None:
    (hand,) = Hand.all(robot, world)
    upright = about("y", 90) * _pose(world, "peg")[1]
    _take(hand, world, "peg", 0, lean=50, along=-0.06)
    hand.shift(0.08 * UP)
    _put(hand, world, "peg", np.array([-0.15, 0, 0.12]), upright)


def _poke(robot: Robot, world: Any) -> None:
    (hand,), behind = Hand.all(robot, world), np.array([-0.16, 0, 0.008])
    _take(hand, world, "peg", 0, lean=20, along=-0.06)
    _bring(hand, world, "peg", _at(world, "cube") + behind, Rotation.identity())
    hand.shift(0.1 * _X, seconds=1.5)
    robot.wait(1)


def _place_ball(robot: Robot, world: Any) -> None:
    (hand,) = Hand.all(robot, world)
    _take(hand, world, "ball", 0)
    _put(hand, world, "ball", _at(world, "bin") + 0.0235 * UP)
    robot.wait(5)


def _hook(robot: Robot, world: Any) -> None:
    (hand,), over = Hand.all(robot, world), _at(world, "cube") + np.array([-0.11, -0.065, 0.008])
    _take(hand, world, "hook", 0, lean=25, along=0.04)
    for place in (over + 0.06 * UP, over):
        _bring(hand, world, "hook", place, Rotation.identity())
    hand.shift(-0.35 * _X, seconds=2.5)


def _bowl(robot: Robot, world: Any) -> None:
    """Carry the ball along the table toward the target, and let go on the way."""
    (hand,), ball = Hand.all(robot, world), _at(world, "ball")
    way = (_at(world, "target") - ball) * (1, 1, 0)
    way /= np.linalg.norm(way)
    turn, held = down(math.degrees(math.atan2(way[1], way[0]))), ball + 0.005 * UP
    hand.grasp(held, turn)
    quaternion = turn.as_quat(scalar_first=True)
    robot.act([[*held + 0.002 * UP + 0.025 * step * way, *quaternion, step > 5] for step in range(12)], "tool_pose")
    robot.wait(20)


def _insert(hand: Hand, world: Any, thing: str, goal: Any, distances: list[float]) -> None:
    turn = Rotation.from_quat(goal.q, scalar_first=True)
    for distance in distances:
        _bring(hand, world, thing, goal.p - turn.apply(distance * _X), turn)


def _insert_peg(robot: Robot, world: Any) -> None:
    (hand,), half = Hand.all(robot, world), world.sim.peg_half_sizes[0, 0].item()
    _take(hand, world, "peg", _yaw(_pose(world, "peg")[1]), lean=30, along=0.03 - half)
    _insert(hand, world, "peg", world.sim.goal_pose.sp, [half + 0.03, half + 0.005, half - 0.02, 0.04, 0])


def _plug(robot: Robot, world: Any) -> None:
    (hand,) = Hand.all(robot, world)
    _take(hand, world, "charger", _yaw(_pose(world, "charger")[1]), lean=25, along=-0.02)
    for _ in range(3):
        _insert(hand, world, "charger", world.sim.goal_pose.sp, [0.03, 0.019, 0.017, 0.0155, 0.013, 0.008, 0])


def _outward(hand: Hand, world: Any, cube: str) -> float:
    """The square grasp that is nearest to facing away from the arm's base."""
    return _nearest(_yaw(_pose(world, cube)[1]), (90, -90)[hand.index], 90)


def _hand_over(robot: Robot, world: Any) -> None:
    left, right = Hand.all(robot, world)
    _take(left, world, "cube", _outward(left, world, "cube"))
    _put(left, world, "cube", 0.02 * UP)
    left.go((0, -0.3, 0.2))
    _take(right, world, "cube", _outward(right, world, "cube"))
    _bring(right, world, "cube", _at(world, MARKER))
    robot.wait(1)


def _stack_together(robot: Robot, world: Any) -> None:
    left, right = Hand.all(robot, world)
    _take(left, world, "blue cube", _outward(left, world, "blue cube"))
    left.go((0, -0.35, 0.15))
    _take(right, world, "green cube", yaw := _outward(right, world, "green cube"), lean=35)
    ahead = about("z", -90 - yaw) * _pose(world, "green cube")[1]
    _put(right, world, "green cube", _at(world, "target") * (1, 1, 0) + (0, 0.03, 0.02), ahead)
    right.go((0, 0.25, 0.2))
    _put(left, world, "blue cube", _at(world, "green cube") + 0.04 * UP)


def _turn_valve(robot: Robot, world: Any) -> None:
    """All three fingertips sweep past the hub, taking the spokes along, and come back curled outward."""
    signs = np.array([[-1, 1, 1], [-1, 1, 1], [-1, 1, -1]])  # By joint and finger: onward, inward, curled outward.
    stride = [(-0.45, 0, 1), (-0.45, 0.15, 0), (0.4, 0.15, 0), (0.4, 0, 1)]
    gait = (np.array(stride)[..., None] * signs).reshape(len(stride), -1)
    while not robot.act(gait, duration=2).done:
        pass


REFERENCES = {
    "push-cube": _slide,
    "pull-cube": _slide,
    "pick-cube": _pick,
    "stack-cube": _stack,
    "stack-pyramid": _pyramid,
    "lift-peg-upright": _stand,
    "poke-cube": _poke,
    "place-sphere": _place_ball,
    "pull-cube-tool": _hook,
    "roll-ball": _bowl,
    "peg-insertion-side": _insert_peg,
    "plug-charger": _plug,
    "two-robot-pick-cube": _hand_over,
    "two-robot-stack-cube": _stack_together,
    "rotate-valve": _turn_valve,
}
