"""The sampling planner, on a pendulum whose motor is too weak to lift it directly."""

from types import SimpleNamespace

import mujoco
import numpy as np
import pytest

from efe_sealed.planning.futures import Foresight
from efe_sealed.planning.sampling import Planner
from efe_sim.mujoco.world import MujocoWorld
from efe_sim.world import Mode

XML = """
<mujoco><option timestep="0.01"/><worldbody>
  <body name="pole"><joint name="pivot" axis="0 1 0" damping="0.01"/>
    <geom size="0.05" pos="0 0 -0.3" mass="1"/><site name="tip" pos="0 0 -0.3"/></body>
  <body name="wall" mocap="true" pos="0 2 0"><geom size="0.1"/></body>
</worldbody><actuator><motor joint="pivot"/></actuator><sensor><jointpos name="angle" joint="pivot"/></sensor></mujoco>
"""
TORQUE = 1.8  # Gravity's is 2.9 at most.


class Pendulum(MujocoWorld):
    """It also stands for the robot."""

    control_dt, base_mode = 0.04, "effort"

    def __init__(self):
        model = mujoco.MjModel.from_xml_string(XML)
        super().__init__(model, mujoco.MjData(model), {})
        self.modes = {"effort": Mode("", ["effort"], [""], [-1], [1])}

    def hold(self):
        return [0.0]

    def act(self, rows, mode=None):
        for row in rows:
            assert abs(row[0]) <= 1
            self.data.ctrl = TORQUE * row
            self.simulate(4)
        return self.status()

    def status(self):
        return SimpleNamespace(done=False, time=self.data.time)


def swing(world, **options):
    def cost(futures):
        return -futures.site("tip")[..., 2] + 0.001 * futures.qvel[..., 0] ** 2

    return Planner(world, world, cost, ahead=1.2, noise=1, knots=7, to_ctrl=lambda rows: TORQUE * rows, **options)


@pytest.mark.parametrize("elites", [1, 4])
def test_it_swings_a_pendulum_up_and_keeps_it_there(elites):
    world = Pendulum()
    assert swing(world, elites=elites).follow(4, every=2).time == pytest.approx(4)
    assert world.data.site("tip").xpos[2] > 0.28 and abs(world.data.qvel[0]) < 1


def test_planning_repeats_with_its_seed_and_leaves_the_world_alone():
    world = Pendulum()
    before = world.fingerprint()
    planners = [swing(world, seed=seed) for seed in (0, 0, 1)]
    costs = [planner.improve(3) for planner in planners]
    assert costs[0] == costs[1] != costs[2]
    assert planners[0].improve() <= costs[0]
    assert world.fingerprint() == before


def test_a_future_is_what_then_happens_also_after_a_mocap_body_has_moved():
    world, rows = Pendulum(), np.ones((1, 15, 1))
    foresee = Foresight(world, lambda rows: TORQUE * rows)
    free = foresee(rows)[0].qpos.max()
    world.data.mocap_pos[0] = -0.27, 0, -0.2
    futures, _ = foresee(rows)
    world.act(rows[0])
    assert futures.qpos.max() < free / 2
    assert futures.qpos[0, -1] == pytest.approx(world.data.qpos, abs=1e-9)
    assert futures.quaternion("pole")[0, -1] == pytest.approx(world.data.body("pole").xquat, abs=1e-9)
    assert futures.position("wall")[0, -1] == pytest.approx(world.data.mocap_pos[0])
    assert futures.sensor("angle")[0, -1] == pytest.approx(world.data.qpos - 0.01 * world.data.qvel, abs=1e-9)


def test_a_future_that_blows_up_is_marked():
    rows = np.array([1.0, 9e9]).reshape(2, 1, 1).repeat(10, axis=1)
    assert Foresight(Pendulum())(rows)[1].tolist() == [True, False]
