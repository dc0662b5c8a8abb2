"""The tasks for one arm. Each function gives ways to try."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy.spatial.transform import Rotation

from efe_sealed.planning.hands import UP, Hand, about, down
from efe_sealed.suites.robosuite.moves import (
    across,
    bring,
    easiest,
    pick,
    position,
    reach,
    release,
    rise,
    strain,
    turn,
    wrapped,
    yaw,
)
from efe_sim.suites.robosuite.world import Wiping, Workcell

type Ways = Iterator[Callable[[], None]]
_QUARTERS = np.arange(4) * 90.0


def grips(hand: Hand, world: Workcell, thing: str) -> list[Rotation]:
    """Across each pair of a box's sides."""
    return [down(angle) for angle in easiest(hand, yaw(turn(world, thing)) + _QUARTERS)[:2]]


def lifts(hand: Hand, world: Workcell) -> Ways:
    for grip in grips(hand, world, "cube"):
        yield partial(pick, hand, position(world, "cube").copy(), grip, 0.95)


def stacks(hand: Hand, world: Workcell) -> Ways:
    def stack(grip: Rotation) -> None:
        red, green = position(world, "red cube"), position(world, "green cube")
        pick(hand, red.copy(), grip, 0.92)
        bring(hand, red, green + 0.07 * UP)
        hand.shift(-0.023 * UP)
        release(hand, 0.95)

    return (partial(stack, grip) for grip in grips(hand, world, "red cube"))


def opens(hand: Hand, world: Workcell) -> Ways:
    def open_(tilt: float, flip: float) -> None:
        latch, hinge = (world.data.joint(f"Door_{name}") for name in ("latch_joint", "hinge"))
        pivot, axis, handle = latch.xanchor.copy(), latch.xaxis.copy(), world.data.site("Door_handle").xpos.copy()
        grip = Rotation.from_rotvec(np.cross(-UP, axis) * tilt, True) * across(hand, handle - pivot + 0.1 * axis)
        grip = grip * about("z", flip)
        hand.go(handle - 0.12 * axis + 0.05 * UP, grip, within=0.02)
        hand.grasp(handle, grip, back=0.06)
        for down_by, open_by in ((30, 0), (60, 0), (90, 0), (95, 10), (95, 20), (95, 30)):
            pressed, swung = Rotation.from_rotvec(axis * down_by, True), about("z", open_by)
            place = hinge.xanchor + swung.apply(pivot + pressed.apply(handle - pivot) - hinge.xanchor)
            hand.go(place, swung * pressed * grip, within=0.02)

    return (partial(open_, tilt, flip) for tilt in (90, 65) for flip in (0, 180))


def sorts(hand: Hand, world: Workcell, thing: str) -> Ways:
    def sort(grip: Rotation) -> None:
        centre = position(world, thing)
        x, y, _ = world.read().quantities[f"centre of the {thing}'s compartment"]
        standing = centre[2]
        pick(hand, np.array([*centre[:2], max(standing, world.extent(thing)[1][2] - 0.03)]), grip, 1.1)
        if centre[2] > standing + 0.05:
            bring(hand, centre, (x - 0.03, y - 0.04, centre[2]), within=0.015)
            hand.shift((standing + 0.015 - centre[2]) * UP, within=0.01)
            release(hand, 1.05)

    as_it_is = [down(yaw(hand.turn))] if thing == "can" else []
    return (partial(sort, grip) for grip in as_it_is + grips(hand, world, thing))


def fits(hand: Hand, world: Workcell, shape: str) -> Ways:
    nut, peg = position(world, f"{shape} nut"), position(world, f"{shape} peg")
    now = yaw(turn(world, f"{shape} nut"))

    def fit(angle: float, turning: float) -> None:
        pick(hand, world.data.site(f"{shape.title()}Nut_handle_site").xpos + 0.002 * UP, down(angle), 1.0)
        bring(hand, nut, (*peg[:2], 0.98), about("z", turning), within=0.003)
        hand.shift(-0.1 * UP, within=0.01)
        release(hand, 1.0)

    # With its handle away from the robot, a nut on its peg would be out of reach.
    choices = [(now + flip, wrapped(final - now)) for flip in (0, 180) for final in (90, 180, 270)]
    return (partial(fit, *choice) for choice in sorted(choices, key=lambda choice: strain(hand, *choice))[:3])


def erects(hand: Hand, world: Workcell) -> Ways:
    """The frame is grasped at a slant, so that the hand slants the other way once the frame is upright."""

    def erect(slant: float) -> None:
        tip, walls = world.data.site("frame_tip_site").xpos, [world.data.geom(f"stand_wall{i}").xpos for i in range(4)]
        mouth = np.append(np.mean(walls, axis=0)[:2], world.extent("stand")[1][2])
        grip = turn(world, "frame") * about("x", -90 - slant) * about("z", 90)
        hand.go((*hand.position[:2], 1.1), down(-60), within=0.02)  # So that the wrist turns the way it has room to.
        pick(hand, world.data.geom("frame_grip_frame").xpos + 0.004 * UP, grip, 1.2, 0.7)
        upright = about("z", -90)  # The hand then points away from the robot.
        for height, within in ((0.05, 0.01), (0.008, 0.001)):
            bring(hand, tip, mouth + height * UP, upright * turn(world, "frame").inv(), within)
        hand.shift(-0.03 * UP, seconds=0.8)
        hand.shift(-0.115 * UP, seconds=2.0)
        hand.grip(0.7)
        hand.shift(-0.08 * hand.turn.apply(UP), within=0.01)
        rise(hand, 1.15)
        hand.go(turn=down(), within=0.01)

    return (partial(erect, slant) for slant in (62, 66))


def hangs(hand: Hand, world: Workcell) -> Ways:
    """The ring goes level over the lip at the arm's end, and the wrench swings down about it."""

    def hang(droop: float) -> None:
        ring, lip = world.data.site("tool_hole1_center").xpos, world.data.geom("frame_hook_frame").xpos
        along, outward = turn(world, "wrench").apply([1, 0, 0]), turn(world, "frame").apply([-1, 0, 0])
        turning = wrapped(yaw(turn(world, "frame")) + 180 - yaw(turn(world, "wrench")))
        pick(hand, position(world, "wrench").copy(), across(hand, along, turning), 1.1)
        bring(hand, ring, lip + 0.025 * UP - 0.003 * outward, about("z", turning), 0.0015)
        hand.shift(-0.025 * UP, seconds=0.6)
        tilt = Rotation.from_rotvec(np.cross(UP, outward) * droop / 3, True)
        for _ in range(3):
            hand.go(*hand.placing(ring, lip - 0.004 * (outward + UP), tilt), seconds=0.4)
        hand.grip(1)
        hand.shift(-0.05 * hand.turn.apply(UP), seconds=2.0)

    return (partial(hang, droop) for droop in (30, 45, 10))


def wipes(hand: Hand, world: Wiping) -> Ways:
    def wipe() -> None:
        spots = world.data.xpos[world.spots]
        reach(hand, spots[0] + 0.03 * UP, down(yaw(hand.turn)))
        for depth, seconds in ((0.012, 0.0), (0.02, 0.5), (0.04, 0.5)):
            for index, spot in enumerate(spots):
                if not world.wiped[index]:
                    hand.go(spot - depth * UP, within=depth + 0.008, seconds=seconds)

    yield wipe
