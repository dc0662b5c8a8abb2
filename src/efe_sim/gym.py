"""Any task as a Gymnasium environment, for training a policy in a privileged agent's sandbox."""

import math
from dataclasses import replace
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import SyncVectorEnv, VectorEnv

from efe_sim.episode import Episode
from efe_sim.judge import Judge
from efe_sim.rules import TEST_FILE, Test
from efe_sim.world import Array

type Info = dict[str, Any]


def outcome(judge: Judge, done_before: int) -> tuple[float, bool]:
    """A step's reward, and whether the episode has ended: 1 for each stage done, 1 for success, -1 for a foul."""
    fouled = judge.foul is not None
    return float(len(judge.done_at()) - done_before + judge.success - fouled), judge.success or fouled


class Env(gymnasium.Env[Array, Array]):
    """An action is a row of the base mode, and an observation the simulator's positions and velocities.

    Every episode has the instance's one start. `info["margins"]` is 0 or more for each stage, then foul, that holds.
    """

    metadata: ClassVar[Info] = {"render_modes": []}

    def __init__(self, instance: int | None = None, test: Test | None = None) -> None:
        """By default the test's own instance; `instance` is the seed of another."""
        test = test or Test.loads(TEST_FILE.read_text())
        rules = replace(test.rules, setting="standard", hide_success=False)  # So that it keeps no trajectory.
        self.episode = Episode.of(
            replace(test, seed=test.seed if instance is None else instance, rules=rules, start_hash="")
        )
        self.world = world = self.episode.world
        mode = world.modes[world.base_mode]
        self.action_space = Box(np.array(mode.low, float), np.array(mode.high, float), dtype=np.float64)
        self.observation_space = Box(-math.inf, math.inf, world.state().shape, np.float64)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=seed)
        self.episode.reset()
        return self.world.state(), {}

    def step(self, action: Array) -> tuple[Array, float, bool, bool, Info]:
        episode, before = self.episode, len(self.episode.judge.done_at())
        episode.advance(self.clipped(action).tolist())
        reward, ended = outcome(episode.judge, before)
        info = {"success": episode.success, "margins": np.array(episode.judge.margins)}
        return self.world.state(), reward, ended or bool(episode.end_reason), episode.step >= episode.horizon, info

    def clipped(self, action: Array) -> Array:
        assert isinstance(self.action_space, Box)
        return np.clip(action, self.action_space.low, self.action_space.high)


def batch(count: int, instance: int | None = None, test: Test | None = None) -> VectorEnv[Array, Array, Array]:
    """So many copies, which reset on the step after they end. Where it can, `mujoco.batch` steps them on every core."""
    first = Env(instance, test)
    if getattr(first.world, "can_be_batched", False) and not first.episode.goal.quick:
        from efe_sim.kit.batch import Batch

        return Batch(first, count)
    return SyncVectorEnv([lambda: first, *[lambda: Env(instance, test)] * (count - 1)])
