"""The port against upstream's own environments. MJX compiles slowly, so it runs only with `ALL=1` or `MJX=1`."""

import copy
import os

import jax
import mujoco
import numpy as np
import pytest

from efe_sealed import staging
from efe_sealed.suites.playground import mjx
from efe_sealed.upstream import SEED, chosen
from efe_sim.episode import Episode
from efe_sim.suites.playground.tasks import TASKS

STRICTER = ("collapsed", "grounded")  # Our fouls that go beyond upstream's `done`.


def compiled(model):
    model = copy.copy(model)
    model.vis.global_.offwidth = model.vis.global_.offheight = 0
    mujoco.mj_saveModel(model, None, saved := np.zeros(mujoco.mj_sizeModel(model), np.uint8))
    return saved.tobytes()


def pair(name):
    episode = Episode.of(staging.test_of(f"playground/{name}", SEED))
    env = mjx.environment(episode.world.setup)
    return episode, env, mjx.start(env, episode.world)


def shaking(env):
    return np.random.default_rng(SEED).uniform(-1, 1, (8, env.action_size)).repeat(8, axis=0)


def follow(episode, env, state, action, step):
    """Step upstream through one control step, and the port to the same targets."""
    for _ in range(episode.world.setup.repeat):
        state = step(state, action)
    _, margins = episode.sense(state.data.ctrl.tolist())
    fouls = zip(episode.rule["fouls"], margins[len(episode.rule["stages"]) :], strict=True)
    return state, {foul["name"] for foul, margin in fouls if margin >= 0}


@pytest.mark.parametrize("name", chosen(TASKS, "hand-over", "walk-h1"))
def test_upstreams_code_on_our_engine_has_the_same_model_states_and_ends(name, monkeypatch):
    episode, env, state = pair(name)
    world, model = episode.world, env.mj_model
    assert compiled(model) == compiled(world.setup.model())
    data = copy.copy(world.data)

    def physics(_, theirs, ctrl, substeps):
        data.ctrl = ctrl
        mujoco.mj_step(model, data, substeps)
        mujoco.mj_forward(model, data)
        return mjx.copied(data, theirs)

    monkeypatch.setattr(mjx.module("mjx_env"), "step", physics)
    start = world.state()
    for action in shaking(env):
        state, fouls = follow(episode, env, state, action, env.step)
        assert world.state().tobytes() == np.append(data.qpos, data.qvel).tobytes()
        assert fouls if state.done else fouls <= set(STRICTER)
        if state.done:
            break
    assert np.abs(world.state() - start).max() > 0.1


@pytest.mark.skipif(not os.environ.keys() & {"ALL", "MJX"}, reason="MJX compiles slowly")
@pytest.mark.parametrize(("name", "steps", "within"), [("trot.go1", 5, 1e-9), ("pick-cube.position", 25, 0.01)])
def test_untouched_upstream_in_mjx_begins_the_same(name, steps, within):
    """The two engines drift apart after that; docs/ports/playground.md says how far."""
    episode, env, state = pair(name)
    step = jax.jit(env.step)
    for action in shaking(env)[:steps]:
        state, fouls = follow(episode, env, state, action, step)
        assert np.abs(episode.world.data.qpos - state.data.qpos).max() < within
        assert bool(fouls) == bool(state.done)
