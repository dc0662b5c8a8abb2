"""The port against upstream's own environments, and its modes against measurement."""

import numpy as np
import pytest

from efe_client.robot import Robot
from efe_sealed import staging
from efe_sealed.suites.kinder.driver import Driver
from efe_sealed.upstream import SEED, agreed, chosen, shaking, solved
from efe_sim.episode import Episode
from efe_sim.session import Session
from efe_sim.suites.kinder import making
from efe_sim.suites.kinder.tasks import PORTS, TASKS

VARIANTS = {port.name: port.variant for port in PORTS}


@pytest.mark.parametrize("name", chosen(TASKS, "fr3-pick-place", "shelf", "dynamo"))
def test_states_and_verdicts_equal_upstreams_at_every_step(name):
    episode, solution = solved(f"kinder/{name}")
    env = making.upstream(VARIANTS[name], SEED)
    data = env._robot_env.sim.data.mj_data
    for row in episode.world.settling:
        env.step(np.array(row))

    def theirs(action):
        success = env.step(action)[2]
        return np.concatenate([data.qpos, data.qvel]), success

    assert agreed(episode, np.vstack([solution, shaking(episode, steps=4)]), theirs) == {False, True}


def connect(name):
    return Robot(Session(Episode.of(staging.test_of(f"kinder/{name}"))).handle)


@pytest.mark.parametrize("name", ["fr3-pick-place", "pick-place"])
def test_the_tool_goes_where_it_is_sent_and_stays(name):
    robot = connect(name)
    row = np.array(robot.spec["robot"]["example"])
    row[:3] += 0.08, 0.04, 0.02
    row[-1] = 0.5
    robot.act(row, duration=1.0)
    readings = robot.wait(4.0).proprio
    assert readings["tool_pose"][:3] == pytest.approx(row[:3], abs=0.002)
    assert readings["gripper"][0] == pytest.approx(0.5, abs=0.03)
    assert robot.fk(readings["joint_pos"])[:3] == pytest.approx(row[:3], abs=0.002)


def test_the_base_drives_to_a_pose_and_the_arm_rides_along():
    robot = connect("pick-place")
    arm = robot.status().proprio["joint_pos"][3:10]
    robot.act([-0.5, 0.3, 1.0], mode="base_pose", duration=1.0)
    assert robot.wait(2.0).proprio["joint_pos"][:10] == pytest.approx([-0.5, 0.3, 1.0, *arm], abs=0.005)


def test_a_cube_on_the_shelf_below_fails():
    def too_low(robot, world):
        low, high = np.reshape(world.read().quantities["shelf's zone"], (2, 3))
        place = (low + high) / 2 - (0.06, 0, 0.2)
        driver = Driver(robot, world)
        driver.pick("cube", 0)
        driver.over(place - (0.3, 0, 0), pitch=0.3, back=0.7)
        driver.carry("cube", place)
        driver.grip(1)
        x, y, z = world.read().quantities["cube"]
        assert low[0] < x < high[0] and low[1] < y < high[1] and 0.2 < z < low[2]

    verdict = staging.verdict_of("kinder/shelf", too_low)
    assert (verdict["reward"], verdict["failed_stage"]) == (0, "put in")
