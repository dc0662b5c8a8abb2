"""Walking: the feet follow a fixed cycle, and sampling finds the corrections that keep the pace and the balance."""

import copy
import math
from dataclasses import dataclass
from typing import Any

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from efe_client.robot import Robot
from efe_sealed.errors import EndedError
from efe_sealed.planning.futures import Futures
from efe_sealed.planning.sampling import Planner
from efe_sim.suites.playground.legs import SMOOTHING
from efe_sim.world import Array

_RAMP = 1.0  # Seconds in which the stride grows.
_NEAR, _GOOD, _RETRIES = 0.15, 0.125, 4
_LEARNING = 0.08  # Per step: it aims further past a pace that it falls short of.
_EVERY = 2
_PLANNING_STEP = 0.004


@dataclass(frozen=True)
class _Gait:
    feet: str  # Their sites. The first and the fourth step together.
    steps: int  # Control steps in a cycle.
    lift: float
    press: float  # How far below the ground a standing foot aims, as the servos give under the weight.
    noise: float
    ahead: float
    stride: float = 1.0  # More than 1 where the feet slip.


_GAITS = {
    "unitree_go1": _Gait("FR FL RR RL", 20, 0.1, 0.04, 0.13, 0.32, 1.3),
    "boston_dynamics_spot": _Gait("FL FR HL HR", 26, 0.13, 0.05, 0.1, 0.36, 1.2),
    "unitree_h1": _Gait("left_foot right_foot", 32, 0.09, 0, 0.12, 0.5),
}


def walk(robot: Robot, world: Any) -> None:
    gait, dt, height = _GAITS[world.setup.robot.partition("/")[2]], world.control_dt, world.data.qpos[2]
    in_place, moving = (_cycle(world, gait, command) for command in (np.zeros(3), gait.stride * world.command))
    steps, shortfall = np.arange(round(gait.ahead / dt)), np.zeros(3)

    kept = math.exp(-dt / SMOOTHING)
    smoothing = np.tril((1 - kept) * kept ** (steps[:, None] - steps))

    def share() -> Array:
        return np.minimum((world.data.time + steps[:, None] * dt) / _RAMP, 1)

    def usual() -> Array:
        at = (round(world.data.time / dt) + steps) % gait.steps
        return in_place[at] + share() * (moving - in_place)[at]

    def cost(futures: Futures) -> Array:
        frames = Rotation.from_quat(futures.qpos[..., 3:7], scalar_first=True).as_matrix()
        velocity = np.einsum("...i,...ij->...j", futures.qvel[..., :3], frames)
        speeds, wanted = np.dstack([velocity[..., :2], futures.qvel[..., 5]]), share() * world.command
        judged = world.pace() + smoothing @ (speeds - world.pace())
        pace = (speeds - wanted - shortfall) ** 2 @ (1, 1, 0.3) + 80 * ((judged - wanted) ** 2).sum(axis=-1)
        poise = 40 * (1 - frames[..., 2, 2]) + 10 * (futures.qpos[..., 2] / height - 1) ** 2
        calm = 0.03 * (futures.qvel[..., 3:5] ** 2).sum(axis=-1) + 0.3 * velocity[..., 2] ** 2
        return pace + poise + calm + 0.01 * (((futures.rows - usual()) / gait.noise) ** 2).sum(axis=-1)

    model = copy.copy(world.model)
    model.opt.timestep = _PLANNING_STEP
    legs = np.eye(model.nu)[np.ptp(moving, axis=0) > 1e-6]
    planner = Planner(
        robot,
        world,
        cost,
        ahead=gait.ahead,
        noise=gait.noise,
        samples=32,
        elites=4,
        start=usual(),
        basis=legs,
        model=model,
    )

    def miss() -> float:
        forward, left, turning = world.command - world.pace()
        return max(math.hypot(forward, left), abs(turning))

    def stride() -> float:
        """Half a cycle, and the worst miss in it."""
        worst = 0.0
        for _ in range(gait.steps // _EVERY // 2):
            planner.improve()
            if planner.act(_EVERY).done:
                raise EndedError
            planner.plan[-_EVERY:], worst = usual()[-_EVERY:], max(worst, miss())
        return worst

    while True:
        saved, plan, bound = robot.save(), planner.plan.copy(), max(miss(), _GOOD) if miss() < _NEAR else math.inf
        for _ in range(_RETRIES):  # A step that would lose the pace is taken back.
            if stride() <= bound:
                break
            robot.restore(saved)
            planner.plan = plan.copy()
        else:
            stride()
        if world.data.time > _RAMP:
            shortfall += _LEARNING * (world.command - world.pace())


def _cycle(world: Any, gait: _Gait, command: Array) -> Array:
    """The joints' targets, (steps, joints), for feet that move back along the ground as fast as the body goes on."""
    model, scratch = world.model, mujoco.MjData(world.model)
    feet, joints = [model.site(name).id for name in gait.feet.split()], scratch.qpos[7:]
    joints[:] = model.key(world.setup.key).qpos[7:]
    mujoco.mj_kinematics(model, scratch)
    homes, level = scratch.site_xpos[feet], Rotation.from_matrix(scratch.site_xmat[feet].reshape(-1, 3, 3))
    stance = gait.steps * world.control_dt / 2
    strides = stance * (command * (1, 1, 0) + np.cross(command * (0, 0, 1), homes))
    weights = np.repeat([1, 0.3 * (len(feet) == 2)], 3)  # Only a humanoid's feet have soles to keep level.
    jacobian, cycle = np.empty((len(feet), 6, model.nv)), []
    for step in range(gait.steps):
        phases = (2 * step / gait.steps + np.array([[0], [1], [1], [0]])[: len(feet)]) % 2  # On the ground below 1.
        along = np.where(phases < 1, 0.5 - phases, 0.5 * np.cos(math.pi * phases))
        rise = -np.sin(math.pi * phases) * np.where(phases < 1, gait.press, gait.lift) - gait.press / 2
        places = homes + strides * along + rise * (0, 0, 1)
        turns = Rotation.from_rotvec(along * stance * command * (0, 0, 1)) * level
        for _ in range(5):
            mujoco.mj_comPos(model, scratch)
            for foot, rows in zip(feet, jacobian, strict=True):
                mujoco.mj_jacSite(model, scratch, rows[:3], rows[3:], foot)
            now = Rotation.from_matrix(scratch.site_xmat[feet].reshape(-1, 3, 3))
            miss = np.hstack([places - scratch.site_xpos[feet], (turns * now.inv()).as_rotvec()]) * weights
            slopes = (jacobian * weights[:, None]).reshape(-1, model.nv)[:, 6:]
            joints += np.linalg.solve(slopes.T @ slopes + 0.002 * np.eye(model.nu), slopes.T @ miss.ravel())
            joints.clip(world.low, world.high, out=joints)
            mujoco.mj_kinematics(model, scratch)
        cycle.append(joints.copy())
    return np.array(cycle)
