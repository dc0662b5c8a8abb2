"""Muscle excitations by bounded least squares, on how the near future answers to each muscle."""

import copy
from collections.abc import Callable
from typing import Any

import mujoco
import numpy as np
from scipy.optimize import lsq_linear

from efe_client.robot import Robot
from efe_sealed.planning.futures import Foresight, Futures
from efe_sim.world import Array

type Misses = Callable[[Futures], Array]  # (samples, ...): what should be zero.

_NUDGE = 0.02


def to_ctrl(world: Any, rows: Array) -> Array:
    """As upstream maps actions, but for fatigue."""
    model = world.model
    ctrl = np.where(_muscles(model), 1 / (1 + np.exp(-5 * (rows - 0.5))), rows)
    if "reroute" in world.sim.ctrl_stages:
        lost, driven = model.actuator("EIP_r").id, model.actuator("EPL_r").id
        ctrl[..., driven], ctrl[..., lost] = ctrl[..., lost], 0
    return ctrl


def coarse(world: Any, timestep: float) -> Any:
    model = copy.copy(world.model)
    model.opt.timestep = timestep
    return model


def shoot(
    misses: Misses,
    robot: Robot,
    world: Any,
    *,
    ahead: float,
    caution: float,
    effort: float,
    refresh: int = 4,
    timestep: float = 0.004,
) -> None:
    """At each step, one Gauss-Newton step on excitations that are held for `ahead` seconds.

    `caution` is the cost of changing them, and `effort` of their size. The slopes are measured every `refresh` steps.
    """
    muscles, steps = _muscles(world.model), round(ahead / world.control_dt)
    foresee = Foresight(world, lambda rows: to_ctrl(world, rows), coarse(world, timestep))
    low, high = np.where(muscles, 1 / (1 + np.exp(7.5)), -1), np.where(muscles, 1 / (1 + np.exp(-2.5)), 1)
    levels, unit = np.full(len(muscles), 0.05), np.eye(len(muscles))

    def actions(levels: Array) -> Array:
        share = np.where(muscles, levels, 0.5)
        return np.where(muscles, 0.5 + np.log(share / (1 - share)) / 5, levels).clip(-1, 1)

    def outcomes(tried: Array) -> Array:
        return misses(foresee(actions(tried)[:, None].repeat(steps, axis=1))[0]).reshape(len(tried), -1)

    while True:
        (miss,) = outcomes(levels[None])
        nudges = np.where(levels < 0.5, _NUDGE, -_NUDGE)
        slopes = (outcomes(levels + np.diag(nudges)) - miss).T / nudges
        terms = np.vstack([slopes, caution * unit, effort * unit])
        for step in range(refresh):
            miss = outcomes(levels[None])[0] if step else miss
            wanted = np.concatenate([slopes @ levels - miss, caution * levels, np.zeros(len(levels))])
            levels = lsq_linear(terms, wanted, (low, high), method="bvls").x.clip(low, high)
            if robot.act(actions(levels)).done:
                return


def _muscles(model: Any) -> Array:
    return model.actuator_dyntype == mujoco.mjtDyn.mjDYN_MUSCLE
