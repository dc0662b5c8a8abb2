"""The port against upstream's own environments."""

import numpy as np
import pytest

from efe_sealed.upstream import SEED, agreed, chosen, shaking, solved
from efe_sim.ports.robosuite.world import SETTLING_STEPS
from efe_sim.suites.libero.tasks import PORTS, TASKS

PLAIN = [task for task in TASKS if not PORTS[task.name].event]
FEW = ("goal-bowl-on-plate", "long-book-in-caddy")


@pytest.mark.parametrize("name", chosen(PLAIN, *FEW))
def test_states_and_verdicts_equal_upstreams_at_every_step(name):
    episode, solution = solved(f"libero/{name}")
    env = PORTS[name].problem.upstream(SEED)
    for _ in range(SETTLING_STEPS):
        env.step(episode.world.open_hands())

    def theirs(action):
        env.step(action)
        env.sim.forward()  # Upstream would judge the positions of one physics step earlier.
        return np.concatenate([env.sim.data.qpos, env.sim.data.qvel]), env._check_success()

    assert agreed(episode, np.vstack([solution, shaking(episode, moves=3)]), theirs) == {False, True}
