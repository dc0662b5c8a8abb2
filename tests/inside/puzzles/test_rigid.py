"""Pulling straight solves no puzzle, and a puzzle that was forced or dropped does not count."""

import math

import mujoco
import numpy as np
import pytest

from efe_sealed.errors import EndedError
from efe_sealed.staging import verdict_of
from efe_sealed.suites.puzzles import free_ring
from efe_sealed.suites.puzzles.handling import Solver
from efe_sim.kit import geometry
from efe_sim.suites.puzzles.undo_burr import CELL, Bar


def pull(solver, piece, by):
    """Command the hand straight on, whatever is in the way, and say how far the piece went."""
    robot, before = solver.robot, solver.world.pose(piece)[:3, 3]
    robot.act([[*geometry.flat(geometry.pose(by) @ solver.tool), 0]], "tool_pose", duration=3)
    return math.dist(before, solver.world.pose(piece)[:3, 3])


@pytest.mark.parametrize(
    ("task", "name", "stuck_at"),
    [
        ("free-ring.short", "ring", "take the ring off the post"),
        ("part-nails.clamped", "steel nail", "separate the nails"),
        ("free-hedgehog.four-spikes", "hedgehog", "take the hedgehog out"),
    ],
)
def test_pulling_straight_up_frees_nothing(task, name, stuck_at):
    def script(robot, world):
        (solver := Solver(robot, world)).take(world[name], [])
        pull(solver, world[name], (0, 0, 0.2))

    verdict = verdict_of(f"puzzles/{task}", script)
    assert verdict["reward"] == 0
    assert f"pick up the {name}" in verdict["stages"]
    assert stuck_at not in verdict["stages"]


def test_a_loop_that_is_pulled_straight_touches_the_wire():
    def script(robot, world):
        wand, line = world["wand"], world["stand"].line
        (solver := Solver(robot, world)).take(wand, [])
        pull(solver, wand, line[-1] - line[0] + (0, 0, 0.05))

    verdict = verdict_of("puzzles/steer-loop.wide", script)
    assert (verdict["reward"], verdict["detail"]) == (0, "touched the wire")


def test_a_bar_does_not_come_out_before_its_turn():
    went = []

    def script(robot, world):
        bars = [thing for thing in world.things.values() if isinstance(thing, Bar)]
        bar = bars[int(np.argmin(world["frame"].burr.undo()[-2]))]
        (solver := Solver(robot, world)).take(bar, [], opening=0.35)
        went.append(pull(solver, bar, -0.12 * bar.start[:3, 0]))

    verdict = verdict_of("puzzles/undo-burr.four-bars", script)
    assert (verdict["reward"], verdict["failed_stage"]) == (0, "draw out 1 of the bars")
    assert went[0] < CELL / 2


def test_the_bolt_holds_the_lid():
    went = []

    def script(robot, world):
        chest = world["chest"]
        (solver := Solver(robot, world)).take(chest.lid, [], opening=0.4)
        went.append(pull(solver, chest.lid, -0.08 * chest.start[:3, 0]))

    assert verdict_of("puzzles/open-lock.four-wards", script)["reward"] == 0
    assert went[0] < 0.005


def test_a_key_that_is_pushed_straight_down_stops_at_a_ward(monkeypatch):
    steer = Solver.steer

    def straight(solver, key, way, among, speed=0.05):
        chest = solver.world["chest"]
        if chest.works not in among or way[0][2, 3] > chest.start[2, 3] + chest.height(0.5):
            return steer(solver, key, way, among, speed)
        pull(solver, key, (0, 0, chest.height(chest.wards.count) - chest.height(0)))
        raise EndedError

    monkeypatch.setattr(Solver, "steer", straight)
    verdict = verdict_of("puzzles/open-lock.four-wards")
    assert verdict["reward"] == 0
    assert "pick up the key" in verdict["stages"]
    assert "pass every ward" not in verdict["stages"]


@pytest.mark.parametrize(("by", "detail"), [((0, 0, 0), ""), ((0.007, 0, 0), "forced a part")])
def test_a_ring_that_was_once_forced_into_the_post_does_not_count(by, detail):
    def script(robot, world):
        joint = world.data.joint(world.model.body_jntadr[world.bodies["ring"]])
        start = joint.qpos.copy()
        for shift in (by, 0):
            joint.qpos, joint.qvel = start, 0
            joint.qpos[:3] += shift
            mujoco.mj_forward(world.model, world.data)
            Solver(robot, world).wait(world.control_dt)
        free_ring.solve(robot, world)

    verdict = verdict_of("puzzles/free-ring.short", script)
    assert (verdict["reward"], verdict["detail"]) == (not detail, detail)


def test_a_freed_ring_that_falls_off_the_table_does_not_count(monkeypatch):
    def over_the_edge(solver, ring):
        solver.place(ring, [geometry.pose((0.1, 0.74, 0.9), geometry.turn(geometry.Z, 1.4))], [(0, 0, 0.03)])
        solver.wait(2)

    monkeypatch.setattr(Solver, "lay_in_tray", over_the_edge)
    verdict = verdict_of("puzzles/free-ring.short")
    assert (verdict["reward"], verdict["detail"]) == (0, "dropped the ring")
    assert "take the ring off the post" in verdict["stages"]
