"""For scripted references: reading the true state, trying rows out on it, and waiting for an arm."""

from collections.abc import Iterable, Mapping
from typing import Any

import mujoco
import numpy as np

from efe_client.robot import Robot
from efe_sim.world import Array, Quantities, Row


def point(world: Any, name: str) -> Array:
    """A quantity, as it is now."""
    return np.array(world.read().quantities[name])


def jointed(world: Any, site: str, joints: Mapping[str, float]) -> Array:
    """Where a site of a MuJoCo world would be, with some joints at other positions."""
    data = mujoco.MjData(world.model)
    data.qpos = world.data.qpos
    for name, position in joints.items():
        data.joint(name).qpos = position
    mujoco.mj_kinematics(world.model, data)
    return data.site(site).xpos.copy()


def arrive(robot: Robot, slower_than: float = 0.05) -> None:
    """Wait until a lagging arm has all but stopped, for 15 s at most."""
    for _ in range(75):
        status = robot.wait(0.2)
        if status.done or np.abs(status.proprio["joint_vel"]).max() < slower_than:
            return


def outcome(world: Any, rows: Iterable[Row], mode: str | None = None) -> Quantities:
    """The quantities that these rows would lead to."""
    now, reduce = world.save(), world.modes[mode or world.base_mode].reduce
    try:
        for row in rows:
            world.step(reduce(row) if reduce else row)
        return world.read().quantities
    finally:
        world.restore(now)
