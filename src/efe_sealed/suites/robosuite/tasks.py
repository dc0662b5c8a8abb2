"""The references. Each tries ways of doing a step, from a snapshot, until one works."""

from collections.abc import Callable
from functools import partial

from efe_client.robot import Robot
from efe_sealed.planning.hands import Hand
from efe_sealed.reference import Reference
from efe_sealed.suites.robosuite import one_arm, two_arms
from efe_sealed.suites.robosuite.moves import position
from efe_sealed.suites.robosuite.one_arm import Ways
from efe_sim.suites.robosuite.world import Workcell


def _last(hand: Hand, ways: Ways) -> None:
    """Only success ends these."""
    hand.first_that_works(ways, lambda: False)


def _in_one_step(ways: Callable[..., Ways]) -> Reference:
    def solve(robot: Robot, world: Workcell) -> None:
        hands = Hand.all(robot, world)
        _last(hands[0], ways(*hands, world))

    return solve


def _pick_place(robot: Robot, world: Workcell) -> None:
    def placed(thing: str) -> bool:
        return not world.sim.not_in_bin(position(world, thing), world.sim.object_to_id[thing])

    (hand,) = Hand.all(robot, world)
    for thing in ("cereal", "milk", "can", "bread"):  # The tall ones first, as they are in the hand's way.
        if thing in world.bodies:
            hand.first_that_works(one_arm.sorts(hand, world, thing), partial(placed, thing))


def _nuts(robot: Robot, world: Workcell) -> None:
    def seated(shape: str) -> bool:
        return world.sim.on_peg(position(world, f"{shape} nut"), world.sim.nut_to_id[shape])

    (hand,) = Hand.all(robot, world)
    home = hand.turn
    for shape in ("square", "round"):
        if f"{shape} nut" in world.bodies:
            hand.first_that_works(one_arm.fits(hand, world, shape), partial(seated, shape))
            hand.go((0, 0, 1.02), home, within=0.02)


def _tool_hang(robot: Robot, world: Workcell) -> None:
    (hand,) = Hand.all(robot, world)
    hand.first_that_works(one_arm.erects(hand, world), world.sim._check_frame_assembled)
    _last(hand, one_arm.hangs(hand, world))


def _transport(robot: Robot, world: Workcell) -> None:
    first, second = Hand.all(robot, world)
    second.first_that_works(two_arms.clears(second, world), lambda: world.sim.transport.trash_in_trash_bin)
    first.first_that_works(two_arms.uncovers(first, world), lambda: position(world, "lid")[2] < 0.9)
    first.first_that_works(two_arms.hands_over(first, second, world), lambda: position(world, "hammer")[2] > 0.95)
    _last(second, two_arms.delivers(second, world))


REFERENCES = {
    "lift": _in_one_step(one_arm.lifts),
    "stack": _in_one_step(one_arm.stacks),
    "door": _in_one_step(one_arm.opens),
    "wipe": _in_one_step(one_arm.wipes),
    "pick-place": _pick_place,
    "nut-assembly": _nuts,
    "tool-hang": _tool_hang,
    "two-arm-lift": _in_one_step(two_arms.lifts),
    "two-arm-peg-in-hole": _in_one_step(two_arms.inserts),
    "two-arm-handover": _in_one_step(two_arms.hands_over),
    "two-arm-transport": _transport,
}
