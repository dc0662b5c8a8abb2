"""Limbs are steered by least squares. What has to be done by contact is found by sampling."""

from functools import partial
from typing import Any

import numpy as np

from efe_client.robot import Robot
from efe_sealed.planning.futures import Futures
from efe_sealed.planning.sampling import Cost, Planner
from efe_sealed.suites.myosuite.shooting import coarse, shoot, to_ctrl
from efe_sim.world import Array


def _pose(robot: Robot, world: Any, ahead: float = 0.12, **options: Any) -> None:
    target = world.sim.target_jnt_value

    def misses(futures: Futures) -> Array:
        return futures.qpos[:, -1, : len(target)] + 0.03 * futures.qvel[:, -1, : len(target)] - target

    shoot(misses, robot, world, ahead=ahead, caution=1.0, effort=0.05, **options)


def _reach(robot: Robot, world: Any, ahead: float = 0.12, **options: Any) -> None:
    env, targets = world.sim, world.data.site_xpos[world.sim.target_sids]

    def misses(futures: Futures) -> Array:
        gaps = [futures.site(tip)[:, -1] - target for tip, target in zip(env.tip_sids, targets, strict=True)]
        return np.hstack([*gaps, 0.001 * futures.qvel[:, -1]])

    shoot(misses, robot, world, ahead=ahead, caution=0.15, effort=0.005, **options)


def _sample(cost: Cost, robot: Robot, world: Any) -> None:
    future = {"to_ctrl": partial(to_ctrl, world), "model": coarse(world, 0.005)}
    planner = Planner(robot, world, cost, ahead=0.2, noise=0.5, knots=3, samples=48, elites=6, start=-0.1, **future)
    planner.improve(4)
    planner.follow(every=round(0.04 / world.control_dt))


def _far(points: Array, others: Array) -> Array:
    return np.linalg.norm(points - others, axis=-1)


def _key(robot: Robot, world: Any) -> None:
    env = world.sim

    def cost(futures: Futures) -> Array:
        gaps = [_far(futures.site(tip), futures.site(env.keyhead_sid)) for tip in (env.IF_sid, env.TH_sid)]
        return -futures.qpos[..., -1] + sum(20 * np.maximum(gap - 0.03, 0) for gap in gaps)

    _sample(cost, robot, world)


def _egg(robot: Robot, world: Any) -> None:
    target = world.data.site_xpos[world.sim.goal_sid].copy()
    _sample(lambda futures: _far(futures.qpos[..., -7:-4], target), robot, world)


def _die(robot: Robot, world: Any) -> None:
    env, data = world.sim, world.data
    home, wanted = data.site_xpos[env.goal_sid] - env.goal_obj_offset, data.xquat[env.goal_bid].copy()

    def cost(futures: Futures) -> Array:
        cosine = np.abs(futures.quaternion(env.object_bid) @ wanted)
        return 2 * np.arccos(np.minimum(cosine, 1)) + (_far(futures.site(env.object_sid), home) / 0.03) ** 2 / 3

    _sample(cost, robot, world)


REFERENCES = {
    "finger-reach": _reach,
    "finger-pose": _pose,
    "elbow-pose": _pose,
    "hand-sign": _pose,
    "hand-reach": _reach,
    "turn-key": _key,
    "hold-egg": _egg,
    "turn-die": _die,
    "arm-reach": partial(_reach, ahead=0.2, refresh=6),
    "sit-up": partial(_pose, ahead=0.2, timestep=0.005, refresh=30),
}
