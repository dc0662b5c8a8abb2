"""Near misses and cheap tricks. Most are the reference with one thing done wrong."""

import math
from functools import partial

import mujoco
import numpy as np
import pytest

from efe_sealed import staging
from efe_sealed.skills.grasps import Hold
from efe_sealed.skills.handler import Handler, shifted, turned
from efe_sealed.staging import verdict_of
from efe_sealed.suites.dexterity import inhand, reorient_cube, swap_balls, turn_knob, turn_page
from efe_sim import task
from efe_sim.kit import degrees, geometry
from efe_sim.kit.geometry import Z
from efe_sim.robots.hands import FINGERS
from efe_sim.suites.dexterity.swap_balls import LEFT


def failure(name, script=None):
    """The foul, if there was one, and else the stage that was not done."""
    verdict = verdict_of(f"dexterity/{name}", script)
    assert verdict["reward"] == 0, verdict
    return verdict["detail"] or verdict["failed_stage"]


@pytest.mark.parametrize(
    "name", ["turn-knob.leap", "turn-knob.shadow", "reorient-cube.quarter-turn", "swap-balls.shadow"]
)
def test_no_command_moves_the_palm_in_a_task_for_fingers_alone(name):
    world, _ = task.load(f"dexterity/{name}", name.partition(".")[0].replace("-", "_")).build(0)
    model, (mode,) = world.model, world.modes.values()
    chains = []
    for finger in FINGERS[:4]:
        chains.append(chain := [model.site(finger).bodyid[0]])
        while chain[-1]:
            chain.append(model.body_parentid[chain[-1]])
    shared = sorted(set.intersection(*map(set, chains)))
    assert len(shared) > 2
    assert not model.body_jntnum[shared].any()
    before = world.poses()
    for row in [mode.low] * 10 + [mode.high] * 10:
        world.step(row)
    assert np.array_equal(world.poses()[shared], before[shared])
    assert not np.allclose(world.poses()[chains[0][0]], before[chains[0][0]], atol=0.01)


def test_the_mark_does_not_count_on_the_first_lap():
    def stop_early(robot, world):
        turn_knob.turn(robot, world, -math.tau, seconds=12)
        assert turn_knob.past(world) == pytest.approx(-math.tau, abs=degrees(5))

    assert failure("turn-knob.leap", stop_early) in ("turn half way round", "complete the turn")


def test_a_cube_that_is_tipped_half_way_does_not_count():
    def tip(robot, world):
        tilt = partial(reorient_cube.angle, world["cube"].normal(world["cube"].wanted[0]), Z)
        inhand.pursue(robot, world, [world["cube"]], tilt, degrees(44), last=False)

    verdict = verdict_of("dexterity/reorient-cube.quarter-turn", tip)
    assert (verdict["reward"], verdict["failed_stage"]) == (0, "show the face")


def test_the_right_face_does_not_count_with_the_cube_turned_aside():
    world, goal = task.load("dexterity/reorient-cube.quarter-turn", "reorient_cube").build(0)
    cube, last = world["cube"], goal.stages[-1].condition
    up, ahead = cube.normal(cube.wanted[-1]), cube.normal(cube.ahead)
    wanted = np.eye(4)
    wanted[:3, :3] = ahead, np.cross(up, ahead), up
    for aside, counts in ((-23, True), (23, True), (27, False), (-90, False), (180, False)):
        first = world.model.jnt_qposadr[world.model.body_jntadr[world.bodies["cube"]]]
        world.data.qpos[first + 3 : first + 7] = geometry.quaternion(turned(Z, degrees(aside)) @ wanted)
        mujoco.mj_forward(world.model, world.data)
        assert (last.margin(world.read(), world.read()) >= 0) == counts


@pytest.mark.parametrize("name", ["turn-knob.leap", "reorient-cube.quarter-turn", "swap-balls.once"])
def test_fingers_that_stir_blindly_are_not_told_when_to_stop(name):
    assert staging.test_of(f"dexterity/{name}").rules.hide_success


def test_balls_swapped_the_wrong_way_round_do_not_count():
    def backward(robot, world):
        swap_balls.roll(robot, world, math.tau, last=False)
        assert world.read().quantities[LEFT][0] == pytest.approx(math.tau, abs=degrees(20))

    verdict = verdict_of("dexterity/swap-balls.once", backward)
    assert (verdict["reward"], verdict["stages"]) == (0, {})


def test_a_flat_hand_drops_the_balls():
    assert failure("swap-balls.once", lambda robot, _: robot.act(np.zeros((150, 16)))).startswith("dropped")


def test_a_lid_needs_the_other_hand_on_the_jar(monkeypatch):
    take = Handler.take
    monkeypatch.setattr(
        Handler, "take", lambda hand, thing, *a, **k: thing.name == "lid" and take(hand, thing, *a, **k)
    )
    monkeypatch.setattr(Handler, "open", lambda hand: hand.robot.finish())
    assert failure("open-jar.leap") == "loosen the lid"


def test_a_plug_does_not_go_in_the_wrong_way_round(monkeypatch):
    carry = Handler.carry
    monkeypatch.setattr(Handler, "carry", lambda hand, part, to, **k: carry(hand, part, to @ turned(Z, math.pi), **k))
    monkeypatch.setattr(Handler, "open", lambda hand: None)
    verdict = verdict_of("dexterity/plug-usb.upright")
    assert (verdict["reward"], verdict["failed_stage"]) == (0, "enter the port")


def test_two_pages_at_once_are_a_foul():
    def one_deeper(robot, world):
        world["book"].read += 1 if world["book"].forward else -1
        turn_page.solve(robot, world)

    assert failure("turn-page.board", one_deeper) == "turned a second leaf"


def twisted(monkeypatch, name, angle):
    put = Handler.put
    monkeypatch.setattr(Handler, "put", lambda hand, it, to: put(hand, it, to @ turned(Z, angle * (it.name == name))))


def test_a_guard_that_is_just_over_5_degrees_out_is_not_fitted(monkeypatch):
    twisted(monkeypatch, "guard", degrees(6.3))
    assert failure("fit-guard.level") == "fit the guard"


def test_a_battery_the_wrong_way_round_is_not_fitted(monkeypatch):
    twisted(monkeypatch, "new battery", math.pi)
    assert failure("change-battery.shadow") == "fit the new battery"


@pytest.mark.parametrize(
    ("name", "work", "foul"),
    [
        ("drive-nail.block", "nail", "touched the nail"),
        ("turn-screw.half-turn", "screw", "touched the screw"),
        ("sweep-crumbs.ability", "crumb 0", "touched a crumb"),
        ("flip-pancake.small", "pancake", "touched something hot"),
    ],
)
def test_a_bare_hand_cannot_do_the_work_of_a_tool(name, work, foul):
    def poke(robot, world):
        hand, place = Handler(robot, world), world.pose(world[work])[:3, 3]
        hand.shift((0, 0, 0.15))
        hand.point(np.add(place, (0, 0, 0.08)))
        hand.point(np.add(place, (0, 0, 0.005)), speed=0.05)

    assert failure(name, poke) == foul


def test_a_flick_that_is_over_within_a_control_step_is_a_foul():
    def bounce_a_crumb_off_a_fingertip(robot, world):
        joint = world.model.joint(world.model.body_jntadr[world.bodies["crumb 0"]])
        world.data.qpos[joint.qposadr[0] :][:3] = world.data.site("index").xpos - (0, 0, 0.012)
        world.data.qvel[joint.dofadr[0] + 2] = -1
        assert robot.wait(world.control_dt).done
        assert not any("crumb 0" in pair for pair in world.contacts())

    assert failure("sweep-crumbs.ability", bounce_a_crumb_off_a_fingertip) == "touched a crumb"


def with_the_hammer(robot, world):
    hand, hammer = Handler(robot, world), world["hammer"]
    hand.take(hammer, Hold(world.pose(hammer) @ geometry.pose((0, 0.015, 0.015)), hammer.width, span=0.05, force=14))
    hand.shift((0, 0, 0.2))
    return hand


def test_pressing_on_a_nail_does_not_sink_it():
    def press(robot, world):
        hand, hammer, nail = with_the_hammer(robot, world), world["hammer"], world.pose(world["nail"])
        face = geometry.pose((-hammer.half, 0, 0)) @ turned(geometry.Y, math.pi / 2)
        hand.carry(hammer.head, shifted(nail, (0, 0, 0.03)), face, again=1)
        hand.shift((0, 0, -0.036), speed=0.03)
        assert ("hammer's head", "nail") in world.contacts()
        assert np.array_equal(world.pose(world["nail"]), nail)

    assert failure("drive-nail.block", press) == "start the nail"


def test_a_drop_ends_the_episode():
    assert failure("drive-nail.block", lambda *both: with_the_hammer(*both).open()) == "dropped the hammer"


def test_a_knock_ends_the_episode():
    assert failure("drive-nail.block", lambda *both: Handler(*both).shift((0, 0, -0.2))) == "knocked against something"
