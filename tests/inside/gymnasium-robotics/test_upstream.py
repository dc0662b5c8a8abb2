"""The port against upstream's own environments, and its modes against measurement."""

import numpy as np
import pytest

from efe_client.robot import Robot
from efe_sealed import staging
from efe_sealed.upstream import SEED, agreed, chosen, shaking, solved
from efe_sim.episode import Episode
from efe_sim.session import Session
from efe_sim.suites.gymnasium_robotics.tasks import PORTS, TASKS

ROWS = {port.name: port for port in PORTS}
FEW = ("fetch-push", "fetch-pick-place", "shadow-block-z", "adroit-door", "adroit-relocate", "kitchen-top-burner")


def upstream(name, world):
    env = ROWS[name].upstream(SEED)
    for row in world.settling:
        env.step(np.array(row))
    return env


@pytest.mark.parametrize("name", [name for name in chosen(TASKS, *FEW) if name != "kitchen-complete"])
def test_states_and_verdicts_equal_upstreams_at_every_step(name):
    episode, solution = solved(f"gymnasium-robotics/{name}")
    env = upstream(name, episode.world)
    env.remove_task_when_completed = False  # So that the kitchen judges every step afresh.

    def theirs(action):
        info = env.step(action)[4]
        success = info.get("is_success") or info.get("success") or info.get("step_task_completions")
        return np.concatenate([env.data.qpos, env.data.qvel]), bool(success)

    verdicts = agreed(episode, np.vstack([solution, shaking(episode)]), theirs)
    assert verdicts == {False, bool(len(solution))}


def test_several_chores_are_done_when_upstream_ends_its_episode():
    episode, solution = solved("gymnasium-robotics/kitchen-complete")
    env = upstream("kitchen-complete", episode.world)
    for action in solution:
        episode.apply([action.tolist()])
        _, _, ended, _, info = env.step(action)
        assert (set(episode.judge.done_at()), episode.success) == (set(info["episode_task_completions"]), ended)
    assert episode.success


def connect(name):
    episode = Episode.of(staging.test_of(f"gymnasium-robotics/{name}"))
    return Robot(Session(episode).handle)


@pytest.mark.parametrize("name", ["fetch-pick-place", "kitchen-microwave"])
def test_the_tool_goes_where_it_is_sent_and_stays(name):
    robot = connect(name)
    row = np.array(robot.spec["robot"]["example"])
    row[:3] += 0.05, 0.02, 0.08
    row[-1] = 0.5
    robot.act(row, duration=1.0)
    readings = robot.wait(5.0).proprio
    assert readings["tool_pose"][:3] == pytest.approx(row[:3], abs=0.002)
    assert readings["gripper"][0] == pytest.approx(0.5, abs=0.03)
    assert robot.fk(readings["joint_pos"])[:3] == pytest.approx(row[:3], abs=0.002)


@pytest.mark.parametrize(
    ("joint", "by", "axis", "sign"),
    [("ARTx", 0.1, 0, -1), ("ARTy", 0.1, 2, 1), ("ARTz", 0.1, 1, 1), ("ARRx", -0.2, 2, 1), ("ARRy", 0.2, 0, -1)],
)
def test_adroits_arm_moves_as_its_sheet_says(joint, by, axis, sign):
    robot = connect("adroit-relocate")
    column, row = robot.spec["modes"]["joint_position"]["columns"].index(joint), np.zeros(30)
    robot.act(row, duration=0.5)
    before = robot.wait(1.0).proprio["tool_pose"][axis]
    row[column] = by
    robot.act(row, duration=0.5)
    readings = robot.wait(1.5).proprio
    assert readings["joint_pos"][column] == pytest.approx(by, abs=0.01)
    assert sign * (readings["tool_pose"][axis] - before) == pytest.approx(0.1, abs=0.015)


def test_a_puck_that_only_passes_the_marker_fails():
    def too_hard(robot, world):
        puck, goal = (np.array(world.read().quantities[name]) for name in ("puck", "magenta marker"))
        world.data.joint("object0:joint").qvel[:2] = 2.5 * (goal - puck)[:2]
        robot.wait(3.0)

    verdict = staging.verdict_of("gymnasium-robotics/fetch-slide", too_hard)
    assert "strike" in verdict["stages"] and not verdict["reward"]
