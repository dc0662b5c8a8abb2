"""The port against upstream's own environments, and what the instruction says against measurement."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from efe_client.robot import Robot
from efe_sealed import staging
from efe_sealed.upstream import SEED, agreed, chosen, shaking, solved
from efe_sim.episode import Episode
from efe_sim.session import Session
from efe_sim.suites.maniskill.tasks import PORTS, TASKS
from efe_sim.suites.maniskill.world import SETTLING_STEPS, action, begin, state, upstream

FEW = ("pick-cube.panda", "stack-cube", "lift-peg-upright", "peg-insertion-side", "two-robot-stack-cube")


def tilt(env):
    return np.arccos(min(abs(env.peg.pose.to_transformation_matrix()[0, 2, 0].item()), 1))


# Where the port is stricter than upstream: what else must hold.
ALSO = {
    "lift-peg-upright": lambda env: tilt(env) <= 0.08,
    "peg-insertion-side": lambda env: env.has_peg_inserted()[1][0, 0] <= 0.04,
}


@pytest.mark.parametrize("name", chosen(TASKS, *FEW))
def test_states_and_verdicts_equal_upstreams_at_every_step(name):
    episode, solution = solved(f"maniskill/{name}")
    # Stay at the goal, go back the same way, and shake, so that the rule's edge is crossed from both sides.
    actions = np.vstack([solution, solution[-1:].repeat(10, axis=0), solution[:-30:-1], shaking(episode, 3)])
    begin(env := upstream(episode.world.sim.spec.id), SEED)
    for _ in range(SETTLING_STEPS):
        env.step(action(env, episode.world.hold()))

    turns = []

    def theirs(row):
        info = env.step(action(env, row))[4]
        if "valve" in name:  # The port asks for two whole turns, which upstream's wrapped angle cannot count.
            turns.append(info["valve_rotation"].item())
            return state(env), np.unwrap(turns)[-1] >= 4 * np.pi
        return state(env), info["success"].item() and ALSO.get(name, bool)(env)

    assert agreed(episode, actions, theirs) == {False, bool(len(solution))}


def robot_of(name):
    episode = Episode.of(staging.test_of(f"maniskill/{name}", SEED))
    return Robot(Session(episode).handle, episode.world.sim), episode


@pytest.mark.parametrize("name", ["two-robot-pick-cube", "pick-cube.so100"])
def test_kinematics_agree_with_the_simulator(name):
    robot, episode = robot_of(name)
    before = robot.status().proprio
    robot.act(np.subtract(episode.world.hold(), 0.2), "pd_joint_pos", duration=0.5)
    now = robot.wait(1.5).proprio
    assert np.abs(now["tool_pose"] - before["tool_pose"]).max() > 0.05
    assert np.abs(robot.fk(now["joint_pos"])) == pytest.approx(np.abs(now["tool_pose"]), abs=1e-4)
    assert np.abs(robot.fk(robot.ik(before["tool_pose"]))) == pytest.approx(np.abs(before["tool_pose"]), abs=1e-4)
    assert robot.ik([3, 0, 0, 1, 0, 0, 0] * len(before["gripper"])) is None


def test_the_depth_picture_shows_the_cube_where_physics_has_it():
    robot, episode = robot_of("push-cube")
    top = np.add(episode.world.objects()["cube"]["position"], (0, 0, 0.02))
    for name in ("left", "right", "wrist"):
        camera = robot.observe([name], depth=True).cameras[name]
        seen = camera.intrinsics @ (camera.world_to_camera @ [*top, 1])[:3]
        u, v = np.round(seen[:2] / seen[2]).astype(int)
        assert camera.depth[v, u] == pytest.approx(seen[2], abs=0.003) and camera.rgb[v, u].argmax() == 2


def test_the_valve_counts_clockwise_turns():
    episode, solution = solved("maniskill/rotate-valve.even")

    def turn():
        return Rotation.from_quat(episode.world.objects()["valve"]["quaternion"], scalar_first=True)

    total = 0
    for row in solution.tolist():
        before = turn()
        episode.apply([row])
        total += (turn() * before.inv()).as_rotvec()[2]
    assert episode.success and total == pytest.approx(-4 * np.pi, abs=0.3)


def test_a_peg_held_level_at_an_upright_pegs_height_passes_only_upstream():
    _, episode = robot_of("lift-peg-upright")
    peg, world = episode.world.bodies["peg"].entity, episode.world
    peg.pose = type(peg.pose)((0, 0.3, 0.12), Rotation.from_euler("z", np.pi / 2).as_quat(scalar_first=True))
    (rule,) = (port.rule for port in PORTS if port.name == "lift-peg-upright")
    assert world.sim.evaluate()["success"] and rule.margin(world.read(), episode.start) < 0
