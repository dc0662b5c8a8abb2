import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from efe_sim import gym
from efe_sim.kit import Goal, family, food, pick_up, workbench
from efe_sim.kit.batch import Batch
from efe_sim.rules import Test


@family(robot="panda", horizon=0.4)
def lift(scene, draw):
    return Goal("Lift the can.", [pick_up(scene.add(food.Can(), (draw.around(0.5, 0.1), 0), on=workbench(scene).top))])


@pytest.fixture
def test(monkeypatch):
    monkeypatch.setattr("efe_sim.task.load", lambda *_: lift[0])
    return Test("library/lift", "", 0, lift[0].rules("privileged"))


@pytest.mark.filterwarnings("ignore:.*(infinity|symmetric)")
def test_it_passes_gymnasiums_checker(test):
    check_env(gym.Env(test=test), skip_render_check=True)


def test_a_batch_takes_the_same_steps_as_one_and_starts_again(test):
    one, many = gym.Env(test=test), gym.batch(3, test=test)
    assert isinstance(many, Batch)
    many.action_space.seed(0)
    start = many.reset()[0]
    assert np.array_equal(one.reset()[0], start[1])
    for step in range(1, 21):
        states, rewards, ended, cut, info = many.step(actions := many.action_space.sample())
        state, *alone, told = one.step(actions[1])
        assert np.array_equal(state, states[1]) and np.array_equal(told["margins"], info["margins"][1])
        assert alone == [rewards[1], ended[1], cut[1]] and cut[1] == (step == 20)
    assert not np.array_equal(states[0], states[1]) and np.array_equal(many.step(actions)[0], start)
