"""The LEAP hand's tasks."""

import math
from typing import Any

import mujoco
import numpy as np
from numpy.random import Generator

from efe_sim.conditions import Between
from efe_sim.render.scene import Camera
from efe_sim.stages import Foul, Goal, Stage
from efe_sim.suites.playground.setups import Setup
from efe_sim.suites.playground.world import OVERLAP, Playground, angle_between, any_turn, listed
from efe_sim.world import Array

_ABOUT = (
    "A LEAP right hand, fixed with its palm up and its fingers along +x. In joint names, `if`, `mf`, `rf` and `th` are "
    "the index, middle and ring finger and the thumb."
)
_LOWEST = -0.05


def spin_cube(setup: Setup, draw: Generator) -> tuple[Playground, Goal]:
    world = _holding(setup, draw, None)
    now = world.data.qpos[-4:]

    def turned(before: Array) -> Array:
        """The sum so far, and the orientation up to which it goes."""
        mujoco.mju_subQuat(step := np.empty(3), now, before[1:])
        mujoco.mju_rotVecQuat(in_world := np.empty(3), step, now)
        return np.append(before[0] + in_world[2], now)

    total = world.track(np.append(0.0, now), turned)
    spin = world.measure("cube's spin", lambda: total()[0])
    text = (
        "Spin the cube in the hand, anticlockwise as seen from above. Its spin is its angular velocity about +z, "
        "integrated from the start."
    )
    return world, _goal(world, text, Between(spin, low=2 * math.pi, unit="rad", of="cube"), 0.5)


def reorient_cube(setup: Setup, draw: Generator) -> tuple[Playground, Goal]:
    world = _holding(setup, draw, wanted := any_turn(draw))
    now = world.data.qpos[-4:]
    miss = world.measure("cube's turn from the goal", lambda: angle_between(now, wanted))
    text = (
        f"Turn the cube in the hand to the orientation of the second cube beside it, which is {listed(wanted)}. Its "
        f"own orientation starts as {listed(now)}."
    )
    return world, _goal(world, text, Between(miss, high=0.1, unit="rad", of="cube"), 0.25)


def _holding(setup: Setup, draw: Generator, goal: Array | None) -> Playground:
    """The cube has landed in the hand. A second cube shows the goal, if there is one."""
    world, at = Playground(setup, _ABOUT, {"hand": "leap_mount", "cube": "cube"}), (0.14, 0.04, 0.01)
    world.cameras = {
        "front": Camera.looking("fixed, beyond the fingertips; +y is right", (0.58, 0, 0.27), at),
        "side": Camera.looking("fixed, on the -y side; +x is right", (0.1, -0.38, 0.24), at),
        "top": Camera.looking("fixed, above; +x is right and +y is up", (0.14, 0.03, 0.5), at, up=(0, 1, 0)),
    }

    def place(data: Any) -> None:
        data.qpos[:16] = data.ctrl[:] = (data.qpos[:16] + draw.normal(0, 0.1, 16)).clip(world.low, world.high)
        data.qpos[16:] = *data.qpos[16:19] + draw.uniform(-0.01, 0.01, 3), *any_turn(draw)
        if goal is not None:
            data.mocap_quat[0] = goal
        else:
            data.mocap_pos[0] = -100

    def fit() -> bool:
        is_far = goal is None or angle_between(world.data.qpos[-4:], goal) > math.pi / 4
        return is_far and world.data.qpos[-5] > _LOWEST and np.abs(world.data.qvel[-6:]).max() < 0.05

    world.begin(place, 1.5, fit)
    return world


def _goal(world: Playground, text: str, rule: Between, settle: float) -> Goal:
    height = world.measure("height of the cube's centre", lambda: world.data.qpos[-5])
    turned = Stage("turn", "regrasp", "pose", rule, contact=("hand", "cube"), lasting=True)
    return Goal(text, [turned], [Foul("dropped", Between(height, high=_LOWEST))], settle, overlap=OVERLAP)
