"""Many copies of a scene on `mujoco.batch`. Each takes the same steps, bit for bit, as it would alone."""

import os
from contextlib import suppress
from typing import Any, ClassVar

import mujoco.batch
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from efe_sim.gym import Env, Info, outcome
from efe_sim.judge import Judge
from efe_sim.kit.world import KitWorld
from efe_sim.world import Array


class Batch(VectorEnv[Array, Array, Array]):
    """One world serves them all for commands and rules; `physics` is the `mujoco.batch.Batch`."""

    metadata: ClassVar[dict[str, Any]] = {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, env: Env, count: int) -> None:
        assert isinstance(env.world, KitWorld)
        self._env, self._world, self.num_envs = env, env.world, count
        self.single_action_space, self.single_observation_space = env.action_space, env.observation_space
        self.action_space = batch_space(env.action_space, count)
        self.observation_space = batch_space(env.observation_space, count)
        self.physics = mujoco.batch.Batch(self._world.model, count, len(os.sched_getaffinity(0)))
        self._start, self._states = self._world.save(), self.physics.state
        self._conditions = env.episode.goal.conditions()

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=seed)
        self._states[:], self._ended = self._start, np.zeros(self.num_envs, bool)
        self._judges = [Judge(self._env.episode.rule) for _ in range(self.num_envs)]
        return self._observations(), {}

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        world, episode, running = self._world, self._env.episode, np.flatnonzero(~self._ended)
        for index in np.flatnonzero(self._ended):
            self._states[index], self._judges[index] = self._start, Judge(episode.rule)
        for index, row in zip(running, self._env.clipped(actions)[running].tolist(), strict=True):
            world.restore(self._states[index])
            world.command(row)
            self._states[index] = world.save()
        times = self.physics.time.copy()
        with suppress(mujoco.batch.SimulationError):
            self.physics.step(running, world.substeps)

        rewards, ended = np.zeros(self.num_envs), np.zeros(self.num_envs, bool)
        margins = np.zeros((self.num_envs, len(self._conditions)))
        for index in running:
            world.restore(self._states[index])
            reading, judge, before = world.read(), self._judges[index], len(self._judges[index].done_at())
            margins[index] = seen = [condition.margin(reading, episode.start) for condition in self._conditions]
            judge.see(seen)
            rewards[index], ended[index] = outcome(judge, before)
            # Physics that blows up either stays where it was, or is put back to time 0.
            ended[index] |= world.data.time < times[index] + 0.99 * world.control_dt
        cut = np.array([judge.step >= episode.horizon for judge in self._judges])
        self._ended = ended | cut
        info = {"success": np.array([judge.success for judge in self._judges]), "margins": margins}
        return self._observations(), rewards, ended, cut, info

    def _observations(self) -> Array:
        return np.hstack([self.physics.qpos, self.physics.qvel])
