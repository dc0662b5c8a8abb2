"""The success rules are ours, so near misses are staged against them."""

import numpy as np
import pytest

from efe_client.robot import Robot
from efe_sealed import staging
from efe_sealed.planning.hands import UP, Hand, about, down
from efe_sim.episode import Episode
from efe_sim.session import Session


def episode_of(name):
    return Episode.of(staging.test_of(f"playground/{name}"))


def last_margin(episode):
    episode.world.refresh()
    return episode.goal.stages[-1].condition.margin(episode.world.read(), episode.start)


def test_the_right_arm_alone_has_not_handed_over():
    def alone(robot, world):
        left, right = Hand.all(robot, world)
        left.go((-0.25, 0.25, 0.3))
        world.data.qpos[-7:-5] = 0.1, -0.019  # As if it had fetched the block.
        turn = about("z", 180) * about("y", -70) * down()
        right.go((0.17, -0.019, 0.08), turn, seconds=4)
        right.grasp(np.array([0.1, -0.019, 0.035]), turn, back=0.06)
        right.shift(0.1 * UP)
        right.go(turn=about("z", 180) * about("y", -25) * down())
        for _ in range(3):
            right.shift(world.data.mocap_pos[0] - world.data.qpos[-7:-4], seconds=2)
        robot.wait(2)
        assert np.linalg.norm(world.data.mocap_pos[0] - world.data.qpos[-7:-4]) < 0.02

    verdict = staging.verdict_of("playground/hand-over", alone)
    assert not verdict["reward"] and verdict["failed_stage"] == "pick up"


@pytest.mark.parametrize(
    ("offset", "counts"),
    [((0.05, 0, 0), True), ((0.06, 0, 0), False), ((0.05, 0, 0.033), False), ((-0.1, 0, 0), False)],
)
def test_a_peg_counts_only_deep_inside_the_socket(offset, counts):
    episode = episode_of("insert-peg")
    qpos = episode.world.data.qpos
    qpos[-14:] = 0, 0, 0.2, 1, 0, 0, 0, *np.add((0, 0, 0.2), offset), 1, 0, 0, 0
    assert (last_margin(episode) >= 0) == counts


@pytest.mark.parametrize(("key", "counts"), [("handstand", True), ("footstand", False), ("home", False)])
def test_only_upstreams_handstand_pose_is_a_handstand(key, counts):
    episode = episode_of("handstand")
    episode.world.data.qpos = episode.world.model.key(key).qpos
    assert (last_margin(episode) >= 0) == counts


def test_the_cubes_spin_has_a_sign_and_does_not_wrap():
    world = episode_of("spin-cube").world
    world.model.opt.gravity = 0
    world.data.qpos[-7:], world.data.qvel[-6:] = (0, 0, 1, 1, 0, 0, 0), 0
    world.step(world.hold())
    (before,), world.data.qvel[-1] = world.read().quantities["cube's spin"], -4
    for _ in range(40):
        world.step(world.hold())
    assert world.read().quantities["cube's spin"][0] - before == pytest.approx(-8, abs=0.01)


@pytest.mark.parametrize("name", ["pick-cube.position", "insert-peg"])
def test_a_tool_reaches_its_target_despite_its_weight(name):
    episode = episode_of(name)
    robot = Robot(Session(episode).handle, episode.world.sim)
    rows = np.reshape(robot.spec["robot"]["example"], (-1, 8))
    rows[:, 1:3] += 0.05
    robot.act(rows.ravel(), duration=1)
    assert robot.wait(1).proprio["tool_pose"].reshape(-1, 7)[:, :3] == pytest.approx(rows[:, :3], abs=0.006)
