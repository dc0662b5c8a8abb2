"""The port against upstream's own environments."""

import numpy as np
import pytest

from efe_sealed.upstream import SEED, agreed, chosen, shaking, solved
from efe_sim.ports.robosuite.world import SETTLING_STEPS
from efe_sim.suites.robosuite.tasks import PORTS, TASKS
from efe_sim.suites.robosuite.world import upstream

FEW = ("stack.gen3", "door.panda", "wipe.ur5e", "two-arm-lift.panda-pair", "two-arm-peg-in-hole.baxter")


@pytest.mark.parametrize("name", chosen(TASKS, *FEW))
def test_states_and_verdicts_equal_upstreams_at_every_step(name):
    episode, solution = solved(f"robosuite/{name}")
    env = upstream(PORTS[name].kind, PORTS[name].robot, SEED)
    for _ in range(SETTLING_STEPS):
        env.step(episode.world.open_hands())

    def theirs(action):
        env.step(action)
        env.sim.forward()  # Upstream would judge the positions of one physics step earlier.
        return np.concatenate([env.sim.data.qpos, env.sim.data.qvel]), env._check_success()

    assert agreed(episode, np.vstack([solution, shaking(episode, moves=2)]), theirs) == {False, True}
