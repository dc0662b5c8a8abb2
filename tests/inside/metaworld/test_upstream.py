"""The port against upstream's own environments, and its readings against measurement."""

import numpy as np
import pytest

from efe_client.robot import Robot
from efe_sealed import staging
from efe_sealed.upstream import SEED, agreed, shaking, solved
from efe_sim.episode import Episode
from efe_sim.session import Session
from efe_sim.suites.metaworld.tasks import TASKS
from efe_sim.suites.metaworld.world import OPEN_HAND, SETTLING_STEPS, upstream


@pytest.mark.parametrize("name", [task.name for task in TASKS])
def test_states_and_verdicts_equal_upstreams_at_every_step(name):
    episode, solution = solved(f"metaworld/{name}")
    # Go on past the goal, shake, and come back, so that the rule's edge is crossed from several sides.
    shaken = shaking(episode)
    shaken[:32, 3] = solution[-1, 3]
    actions = np.vstack([solution, solution[-1:].repeat(12, axis=0), shaken, solution[:-30:-1] * (-1, -1, -1, 1)])
    env = upstream(name, SEED)
    for _ in range(SETTLING_STEPS):
        env.step(np.array(OPEN_HAND))

    def theirs(action):
        success = env.step(action)[4]["success"]
        return np.concatenate([env.data.qpos, env.data.qvel]), success

    assert agreed(episode, actions, theirs) == {False, True}


@pytest.fixture
def robot():
    episode = Episode.of(staging.test_of("metaworld/reach", SEED))
    return Robot(Session(episode).handle, episode.world.sim)


def finger_gap(env):
    pads = [env.data.geom(f"{side}pad_geom").xpos for side in ("left", "right")]
    return np.linalg.norm(pads[0] - pads[1]) - 2 * env.model.geom("leftpad_geom").size[1]


def test_the_gripper_reading_gives_the_gap_as_the_instruction_says(robot):
    readings = []
    for _ in range(60):
        readings.append(robot.act([0, 0, 0, 1], mode="hand_delta").proprio["gripper"][0])
        assert 0.018 + 0.07 * readings[-1] == pytest.approx(max(finger_gap(robot.sim), 0.018), abs=0.001)
    assert readings[0] > 0.9 and readings[-1] == 0
    assert finger_gap(robot.sim) == pytest.approx(0.018, abs=0.001)


@pytest.mark.parametrize("place", [(0.2, 0.55, 0.1), (-0.2, 0.5, 0.3), (0.1, 0.75, 0.05)])
def test_the_fingertips_go_where_they_are_sent(robot, place):
    robot.act([*place, 1], duration=0.5)
    tool = robot.wait(0.6).proprio["tool_pose"][:3]
    assert tool == pytest.approx(place, abs=0.001)
    pad = robot.sim.data.geom("leftpad_geom")
    lowest = pad.xpos[2] - np.abs(pad.xmat[6:]) @ robot.sim.model.geom("leftpad_geom").size
    assert tool[2] == pytest.approx(lowest, abs=0.002)


def test_joint_readings_are_the_arms_where_the_model_lists_an_object_first():
    world = Episode.of(staging.test_of("metaworld/coffee-push", SEED)).world
    readings = world.proprio()
    assert readings["joint_pos"] == world.data.qpos[7:16].tolist()
    assert world.fk(np.array(readings["joint_pos"])) == pytest.approx(readings["tool_pose"])
