"""The tasks for two arms."""

from functools import partial

import numpy as np
from scipy.spatial.transform import Rotation

from efe_sealed.planning.hands import UP, Hand, about, down
from efe_sealed.suites.robosuite.moves import across, bring, heading, pick, position, release, rise, turn, wrapped
from efe_sealed.suites.robosuite.one_arm import Ways, grips
from efe_sim.suites.robosuite.world import Workcell
from efe_sim.world import Array


def lifts(first: Hand, second: Hand, world: Workcell) -> Ways:
    def lift() -> None:
        handles = sorted((world.data.site(f"pot_handle{i}").xpos.copy() for i in (0, 1)), key=lambda place: place[1])
        bar = np.cross(handles[1] - handles[0], UP)
        for hand, handle in zip((first, second), handles, strict=True):
            hand.aim(handle + 0.08 * UP, across(hand, bar))
        for rise_by, grip in ((0, 1), (-0.085, 1), (0, 0), (0.17, 0)):
            for hand in (first, second):
                hand.aim(hand.rows[hand.index, :3] + rise_by * UP, grip=grip)
            first.go()

    yield lift


def inserts(first: Hand, second: Hand, world: Workcell) -> Ways:
    """The peg and the plate each turn half of the way."""

    def insert(normal: Array) -> None:
        peg, axis = position(world, "peg"), turn(world, "peg").apply(UP)
        hole = position(world, "plate") + turn(world, "plate").apply([0.1, 0, 0])
        middle, way = (peg + hole) / 2, (axis + normal) / np.linalg.norm(axis + normal)
        first.go(*first.placing(peg, middle - 0.24 * way, Rotation.align_vectors(way, axis)[0]), within=0.01)
        second.go(*second.placing(hole, middle, Rotation.align_vectors(way, normal)[0]), within=0.01)
        first.shift(0.2 * way, seconds=1.5)

    normal = turn(world, "plate").apply(UP)
    facing = 1 if normal @ turn(world, "peg").apply(UP) > 0 else -1
    return (partial(insert, side * normal) for side in (facing, -facing))


def hands_over(giver: Hand, taker: Hand, world: Workcell) -> Ways:
    """The giver holds the hammer by its neck; the taker comes in at a slant, for the handle's end."""

    def hand_over(slant: float) -> None:
        centre, to_head = position(world, "hammer"), turn(world, "hammer").apply(UP)
        hammer = world.sim.transport.payload if "lid" in world.bodies else world.sim.hammer
        half, turning = hammer.handle_length / 2, wrapped(-90 - heading(to_head))
        pick(giver, centre + (half - 0.025) * to_head, across(giver, to_head, turning), 1.05)
        giver.go((0, -0.12, 1.05), about("z", turning) * giver.turn, within=0.01)
        giver.go(seconds=0.3)
        to_head = turn(world, "hammer").apply(UP)
        grip = about("x", -slant) * across(taker, to_head)
        taker.grasp(centre - max(min(half - 0.025, 0.12 - half), 0) * to_head, grip)
        giver.grip(1)
        giver.shift((0, -0.05, 0.1), within=0.02)

    return (partial(hand_over, slant) for slant in (50, 65))


def clears(hand: Hand, world: Workcell) -> Ways:
    def clear(grip: Rotation) -> None:
        home = hand.position, hand.turn
        pick(hand, position(world, "red cube").copy(), grip, 1.03)
        hand.go((*position(world, "waste bin")[:2], 1.03), home[1], within=0.02)
        hand.grip(1)
        hand.go(home[0], within=0.02)

    return (partial(clear, grip) for grip in grips(hand, world, "red cube"))


def uncovers(hand: Hand, world: Workcell) -> Ways:
    def uncover() -> None:
        lid = position(world, "lid")
        pick(hand, np.append(lid[:2], world.extent("lid")[1][2] - 0.012), down(90), 1.04)
        hand.shift((-0.38, 0, 0), within=0.02)
        rise(hand, 0.85)
        release(hand, 1.05)

    yield uncover


def delivers(hand: Hand, world: Workcell) -> Ways:
    def deliver() -> None:
        rise(hand, 1.1)
        bring(hand, position(world, "hammer"), (*position(world, "target bin")[:2], 1.03), within=0.02)
        hand.grip(1)
        hand.go(seconds=1.0)

    yield deliver
