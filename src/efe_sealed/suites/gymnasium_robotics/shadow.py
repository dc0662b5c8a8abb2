"""References for the Shadow hand."""

import copy
from typing import Any

import numpy as np
from scipy.optimize import least_squares

from efe_client.robot import Robot
from efe_sealed.planning.futures import Foresight, Futures
from efe_sealed.planning.sampling import Planner
from efe_sealed.planning.trying import point
from efe_sim.suites.gymnasium_robotics.hands import FINGERS, TURN
from efe_sim.world import Array


def reach(robot: Robot, world: Any) -> None:
    """Solve for the targets at which the fingers come to rest on the markers."""
    foresee = Foresight(world, world.to_ctrl)

    def misses(action: Array) -> Array:
        futures = foresee(np.tile(action, (1, 20, 1)))[0]
        return np.concatenate([futures.site(f"robot0:S_{name}tip")[0, -1] for name in FINGERS]) - world.sim.goal

    start = np.clip(world.hold(), -0.9, 0.9)
    best = least_squares(misses, start, bounds=(-1, 1), diff_step=1e-3, max_nfev=25)
    robot.act(np.tile(best.x, (30, 1)), mode="action")


def turn(robot: Robot, world: Any) -> None:
    goal, at = world.sim.goal, world.model.joint("object:joint").qposadr[0]

    def cost(futures: Futures) -> Array:
        pose = futures.qpos[..., at : at + 7]
        angle = 2 * np.arccos(np.clip(pose[..., 3:] @ goal[3:], -1, 1))
        away = np.linalg.norm(pose[..., :3] - goal[:3], axis=2)
        costs = angle + 30 * np.maximum(away - 0.025, 0)
        return costs.mean(axis=1) + costs[:, -1]

    coarse = copy.copy(world.model)
    coarse.opt.timestep *= 2
    planner = Planner(
        robot, world, cost, ahead=0.24, noise=0.6, knots=3, samples=24, to_ctrl=world.to_ctrl, model=coarse
    )
    while not planner.follow(2 * world.control_dt, every=2, rounds=2).done:
        planner.noise = np.clip(1.5 * point(world, TURN), 0.1, 0.6)  # Finer near the goal, where it has to stay.
