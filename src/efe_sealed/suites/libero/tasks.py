"""One reference for every task: it works through the clauses of the BDDL goal, trying grasps until one succeeds."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from efe_client.robot import Robot
from efe_sealed.planning.hands import Hand
from efe_sealed.suites.libero import carrying, mechanisms
from efe_sim.conditions import All
from efe_sim.suites.libero.rules import Clause, clauses
from efe_sim.suites.libero.world import LiberoWorld

_OPEN_ENOUGH = 0.13


def solve(robot: Robot, world: LiberoWorld) -> None:
    (hand,) = Hand.all(robot, world)
    goal = clauses(world)
    for index, clause in enumerate(goal):
        if clause.type == "put in" and clause.joint and _travel(world, clause) < _OPEN_ENOUGH:
            pulls = mechanisms.pulls(hand, world, clause.joint)
            hand.first_that_works(pulls, lambda clause=clause: _travel(world, clause) > _OPEN_ENOUGH)  # type: ignore[misc]
        if not (holds := partial(_hold, world, goal[: index + 1]))():
            hand.first_that_works(_ways(hand, world, clause, goal), holds)


def _ways(hand: Hand, world: LiberoWorld, clause: Clause, goal: list[Clause]) -> Iterator[Callable[[], None]]:
    if clause.type == "push":
        return mechanisms.drags(hand, world, clause.thing, clause.target)
    if clause.target:
        sharing = [other.thing for other in goal if other.target == clause.target]
        side = np.linspace(1, -1, len(sharing))[sharing.index(clause.thing)] if len(sharing) > 1 else 0
        return carrying.ways(hand, world, clause.thing, clause.target, side)
    closing = mechanisms.swings if clause.thing == "microwave" else mechanisms.pushes
    return {"open": mechanisms.pulls, "close": closing, "switch": mechanisms.twists}[clause.type](
        hand, world, clause.joint
    )


def _travel(world: LiberoWorld, clause: Clause) -> float:
    return -world.data.joint(clause.joint).qpos.item()


def _hold(world: LiberoWorld, goal: list[Clause]) -> bool:
    now = world.read()
    return All(*(condition for clause in goal for condition in clause.conditions)).margin(now, now) >= 0
