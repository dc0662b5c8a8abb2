"""The port against upstream's own environments."""

import numpy as np
import pytest

from efe_sealed import staging
from efe_sealed.upstream import SEED, agreed, chosen, shaking, solved
from efe_sim.episode import Episode
from efe_sim.suites.myosuite.tasks import ROWS, TASKS

QUICK = ("finger-reach.sarcopenia", "elbow-pose.fatigue", "elbow-pose.exoskeleton", "hand-reach.tendon-transfer")
UNPROVEN = ("wind-key", "twirl-pen", "flip-die", "relocate", "stand", "walk")


@pytest.mark.parametrize("name", chosen(TASKS, *QUICK, "hold-egg", "turn-key", *UNPROVEN))
def test_states_verdicts_and_fouls_equal_upstreams_at_every_step(name):
    episode, solution = solved(f"myosuite/{name}")
    env = next(row for row in ROWS if row.name == name).upstream(SEED)
    world, start, fouls = episode.world, env.data.qpos.copy(), episode._conditions[len(episode.rule["stages"]) :]

    def theirs(action):
        _, _, done, _, info = env.step(action)
        assert any(foul.margin(world.read(), episode.start) >= 0 for foul in fouls) == done
        far_enough = name != "walk" or start[1] - env.data.qpos[1] >= 2  # Our two further clauses.
        near_enough = "elbow" not in name or abs(env.data.qpos[0] - env.target_jnt_value[0]) <= np.radians(2)
        return np.concatenate([env.data.qpos, env.data.qvel]), info["solved"] and far_enough and near_enough

    verdicts = agreed(episode, np.vstack([solution, shaking(episode, 10, 12)]), theirs)
    assert verdicts >= ({False} if name in UNPROVEN else {False, True})


@pytest.mark.parametrize("name", ["twirl-pen", "flip-die", "relocate"])
def test_rules_without_a_reference_agree_around_their_goal(name):
    episode = Episode.of(staging.test_of(f"myosuite/{name}", SEED))
    world, env, draw = episode.world, episode.world.sim, np.random.default_rng(SEED)
    rule, home, verdicts = episode._conditions[len(episode.rule["stages"]) - 1], world.data.qpos[-6:].copy(), set()

    def margin(joints):
        world.data.qpos[-6:] = joints
        success = bool(env.forward()[4]["solved"])
        found = rule.margin(world.read(), episode.start)
        assert (found >= 0) == success
        verdicts.add(success)
        return found

    for _ in range(400):  # Put the object where the margin grows.
        home = max(home, home + draw.normal(0, [0.01] * 3 + [0.15] * 3), key=margin)
    assert verdicts == {False, True}


def test_the_walk_measures_upstreams_velocity_error():
    episode = Episode.of(staging.test_of("myosuite/walk"))
    world, verdicts = episode.world, set()
    for _ in range(40):
        world.step(world.hold())
        _, _, fallen, _, info = world.sim.forward()
        assert (world.read().quantities["velocity error"][0] < 0.5 and not fallen) == info["solved"]
        verdicts.add(info["solved"])
    assert verdicts == {False, True}
