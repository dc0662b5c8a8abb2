"""Near misses with rope and cloth."""

from dataclasses import replace

import mujoco
import numpy as np

from efe_sealed.skills.pinching import Hands, Pinch
from efe_sealed.staging import verdict_of
from efe_sealed.suites.puzzles import fold_cloth, thread_cord
from efe_sim.kit import geometry, topology
from efe_sim.kit.rope import Eyelet
from efe_sim.kit.soft import up
from efe_sim.suites.puzzles.thread_cord import passes


def outcome(task, script=None):
    verdict = verdict_of(f"puzzles/{task}", script)
    return verdict["reward"], verdict["failed_stage"]


def test_pulling_the_free_end_only_tightens_a_knot():
    def script(robot, world):
        line = world.points("rope")
        at, (x, y, _) = line[-2] - up(0.0035), line[-1] - line[-3]
        far = line[0] + 0.75 * world["rope"].length * geometry.unit((0.45 - line[0, 0], -2 * line[0, 1], 0))
        Hands(robot, world).do(Pinch([at, at + up(0.05), far + up(0.01)], np.arctan2(y, x) + np.pi / 2, 0.026))

    assert outcome("untie-knot.overhand", script) == (0, "undo the knot")


def test_a_rope_that_is_driven_through_itself_fouls():
    def script(robot, world):
        under, over, _ = topology.crossings(world.points("rope"))[-1]
        step = world.simulate

        def swapped(*arguments):
            for place, by in ((under, 0.025), (over, -0.006)):
                for vertex in range(round(place) - 1, round(place) + 2):
                    world.data.joint(f"rope {vertex} z").qpos += by
            mujoco.mj_forward(world.model, world.data)
            world.simulate = step

        world.simulate = swapped
        robot.wait(0.1)

    assert verdict_of("puzzles/untie-knot.overhand", script)["detail"] == "forced the rope through"


def test_a_rope_that_falls_hard_on_the_table_is_not_forced():
    def script(robot, world):
        step = world.simulate

        def lands(*arguments):
            world.simulate = step
            step(*arguments)
            world.data.joint(f"rope {len(world['rope'].along) - 1} z").qvel = -3  # As from 45 cm up.
            world.data.joint(f"rope {len(world['rope'].along) - 1} z").qpos -= 3 * world.model.opt.timestep
            mujoco.mj_forward(world.model, world.data)

        world.simulate = lands
        robot.wait(world.control_dt)
        assert world.data.contact.dist.min() < -0.012

    assert verdict_of("puzzles/untie-knot.overhand", script)["end_reason"] == "finished"


def test_an_eyelet_threaded_out_of_turn_does_not_count():
    def script(robot, world):
        first, second, _ = (thing for thing in world.things.values() if isinstance(thing, Eyelet))
        thread_cord.thread(hands := Hands(robot, world), world, second)
        hands.wait(1.5)
        assert passes(world.points("cord"), [first, second]) == [(second.name, 1)]

    verdict = verdict_of("puzzles/thread-cord.two-eyelets", script)
    assert (verdict["reward"], list(verdict["stages"])) == (0, ["take hold of the cord"])


def test_a_loop_pushed_through_an_eyelet_is_not_threaded():
    eyelet = Eyelet()
    eyelet.start, eyelet.centre, eyelet.radius = np.eye(4), np.zeros(3), 0.015
    there = [(-0.05, -0.005, 0), (0.05, -0.005, 0), (0.05, 0.005, 0)]
    assert passes(np.array([*there, (-0.05, 0.005, 0)]), [eyelet]) == []
    assert passes(np.array([*there, (0.05, 0.1, 0), (-0.05, 0.1, 0)]), [eyelet]) == [("eyelet", 1)]


def test_a_fold_that_covers_the_wrong_side_does_not_count():
    def script(robot, world):
        cloth = world["cloth"]
        cloth.creases = [replace(crease, normal=-crease.normal) for crease in cloth.creases]
        fold_cloth.solve(robot, world)
        heights = cloth.points(world)[:, 2]
        assert heights[cloth.creases[0].beyond(cloth.places) > 0.05].min() > 0.004

    assert outcome("fold-cloth.triangle", script) == (0, "fold along the red line")


def test_a_cloth_with_folds_left_in_it_is_not_spread(monkeypatch):
    pinches = [Hands.do]
    monkeypatch.setattr(Hands, "do", lambda *how: pinches.pop()(*how) if pinches else how[0].wait(0.1))
    assert outcome("spread-cloth.rumpled") == (0, "spread it flat")
