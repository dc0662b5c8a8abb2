"""For a port's test against the untouched upstream environment.

`ALL=1` in the environment runs it on every task, and `SEED=N` on another instance.
"""

import os
from collections.abc import Callable, Sequence

import numpy as np

from efe_sealed import reference, staging
from efe_sim.episode import Episode
from efe_sim.task import Task
from efe_sim.world import Array

SEED = int(os.environ.get("SEED", 0))


def chosen(tasks: Sequence[Task], *few: str) -> list[str]:
    """The names of the tasks to test."""
    return [task.name for task in tasks] if os.environ.get("ALL") else list(few)


def solved(name: str) -> tuple[Episode, Array]:
    """An episode of `suite/task` at its start, and its reference's actions, of which there may be none."""
    episode = Episode.of(test := staging.test_of(name, SEED))
    if reference.find(test.task, test.module):
        reference.drive(episode)
    actions = episode.trajectory()
    episode.reset()
    return episode, actions


def shaking(episode: Episode, moves: int = 6, steps: int = 8) -> Array:
    """Random rows of the base mode, each held for some steps."""
    mode = episode.world.modes[episode.world.base_mode]
    return np.random.default_rng(SEED).uniform(mode.low, mode.high, (moves, len(mode.low))).repeat(steps, axis=0)


def agreed(episode: Episode, actions: Array, theirs: Callable[[Array], tuple[Array, bool]]) -> set[bool]:
    """Hold the port's state and last stage to upstream's at every step, and return the verdicts that occurred.

    `theirs` steps upstream, which is at the same start, and returns its state, as `World.state` has it, and success.
    """
    world, verdicts = episode.world, set()
    rule = episode._conditions[len(episode.rule["stages"]) - 1]
    for step, action in enumerate(actions):
        world.step(action.tolist())
        state, success = theirs(action.copy())
        ours, margin = world.state(), rule.margin(world.read(), episode.start)
        assert ours.tobytes() == state.tobytes(), f"states differ by {np.abs(ours - state).max():g} at step {step}"
        assert (margin >= 0) == bool(success), f"upstream says {success} at step {step}; our margin is {margin:g}"
        verdicts.add(bool(success))
    return verdicts
