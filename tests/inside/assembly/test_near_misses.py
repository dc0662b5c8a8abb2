"""Each script is the reference with one thing done wrong, so the verdict's failed stage or foul names that thing."""

import math
from contextlib import suppress

import mujoco
import numpy as np
import pytest

from efe_sealed.errors import EndedError
from efe_sealed.skills.fitting import Fitter, turned
from efe_sealed.staging import verdict_of
from efe_sealed.suites.assembly import shelf, side_table, stool
from efe_sim.kit import geometry
from efe_sim.suites.assembly.frame import HEAD
from efe_sim.suites.assembly.side_table import PITCH


def failed_stage(task, script=None):
    verdict = verdict_of(f"assembly/{task}", script)
    assert (verdict["reward"], verdict["end_reason"]) == (0, "finished"), verdict
    return verdict["failed_stage"]


def test_a_leg_advances_only_as_far_as_it_is_turned(monkeypatch):
    sunk = []

    def push_then_turn(arm, thread, again, touch):
        world, (top, leg) = arm.world, touch

        def depth():
            return -(np.linalg.inv(world.pose(top) @ thread.frame) @ world.pose(leg))[2, 3]

        arm.shift((0, 0, -0.008), touch)
        arm.wait(1)
        sunk.append(depth())
        arm.turn(world.pose(leg)[:3, 3], math.pi, PITCH, touch)
        sunk.append(depth())

    monkeypatch.setattr(Fitter, "screw", push_then_turn)
    assert failed_stage("side-table.one-leg").startswith("screw in")
    assert sunk == pytest.approx([0, PITCH / 2], abs=0.0005)


def test_a_table_left_upside_down_is_not_finished(monkeypatch):
    monkeypatch.setattr(side_table, "turn_over", lambda arm, legs: None)
    assert failed_stage("side-table.last-leg") == "stand the table up"


def test_a_dowel_must_be_pressed_all_the_way(monkeypatch):
    monkeypatch.setattr(Fitter, "push", lambda arm, left, touch: arm.shift((0, 0, 0.004 - left()), touch, 0.03))
    assert failed_stage("stool.one-dowel") == "press a dowel into any leg"


def test_a_piece_that_is_still_held_is_not_finished(monkeypatch):
    monkeypatch.setattr(Fitter, "leave", lambda arm, touch: None)
    assert failed_stage("stool.one-dowel") == "let go"


def test_a_shelf_must_click_into_the_groove_that_is_shown():
    def script(robot, world):
        case = world["case"]
        ((part, shown),) = case.wanted
        case.wanted = [(part, other := next(snap for snap in case.snaps if snap is not shown))]
        shelf.solve(robot, world)
        assert other.held(world)

    assert failed_stage("shelf.one-shelf", script).startswith("snap in")


def test_fingers_cannot_turn_a_bolt():
    def script(robot, world):
        arm, base = Fitter(robot, world), world["base"]
        ((rail, (bolt,), (post,)),) = base.wanted
        before = post.left(world)
        arm.take(bolt, (0, 0, HEAD), 0.021, 0.009, 0)
        arm.carried.clear()
        arm.turn(world.pose(bolt)[:3, 3], 1, 0, [base, rail, bolt])
        arm.shift((0, 0, -0.003), [base, rail, bolt])
        assert world.read().contacts & {tuple(sorted((bolt.name, arm.arm.thing)))}
        assert post.left(world) == pytest.approx(before, abs=0.02)

    assert failed_stage("frame.one-bolt", script) == "pick up the hex key"


def test_the_key_must_come_out_of_the_bolt(monkeypatch):
    screw = Fitter.screw

    def and_let_go(arm, thread, again, touch):
        def again_unless_tight():  # A new hold would take the key out of a bolt that is tight enough.
            if thread.left(arm.world) < math.radians(30):
                raise EndedError
            again()

        with suppress(EndedError):
            screw(arm, thread, again_unless_tight, touch)
        arm.leave([arm.world["hex key"], *touch])
        arm.wait(2)
        raise EndedError

    monkeypatch.setattr(Fitter, "screw", and_let_go)
    assert failed_stage("frame.one-bolt") == "take the key out"


def test_a_part_dropped_off_the_workbench_ends_the_task():
    def script(robot, world):
        arm, dowel = Fitter(robot, world), world["dowel"]
        arm.take(dowel, (0, 0, 0.05), 0.014, 0.013, 0.06)
        arm.hover(dowel, turned(geometry.pose((0.15, math.copysign(0.7, world.pose(dowel)[1, 3]), 0.85))), 0.01, [])
        arm.release()
        arm.wait(2)

    verdict = verdict_of("assembly/stool.one-dowel", script)
    assert (verdict["reward"], verdict["end_reason"], verdict["detail"]) == (0, "broken_rule", "dropped a part")


@pytest.mark.parametrize(("depth", "reward"), [(0, 1), (0.003, 0)])
def test_a_part_that_was_once_forced_into_another_spoils_a_finished_piece(depth, reward):
    def script(robot, world):
        base, joint = world["base"], world.data.joint(world.model.body_jntadr[world.bodies["dowel"]])
        packed = joint.qpos.copy()
        on_a_stretcher = (*np.mean(base.places[:2], axis=0), 0.043 - depth)
        for pose in (geometry.flat(world.pose(base) @ geometry.pose(on_a_stretcher)), packed):
            joint.qpos, joint.qvel = pose, 0
            mujoco.mj_forward(world.model, world.data)
            Fitter(robot, world).wait(world.control_dt)
        stool.solve(robot, world)

    verdict = verdict_of("assembly/stool.one-dowel", script)
    assert (verdict["reward"], verdict["detail"]) == (reward, "" if reward else "forced a part")
