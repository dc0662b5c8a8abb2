"""Scripts for the kitchen. The gripper faces the wall, with its fingers side by side."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from efe_client.robot import Robot
from efe_sealed.planning.trying import arrive, jointed, point

_FACING = Rotation.from_quat((0.5, -0.5, -0.5, -0.5), scalar_first=True)
_BACK = np.array([0, -0.12, 0])


def _go(robot: Robot, place: ArrayLike, gripper: float, turn: ArrayLike = (0, 0, 0)) -> None:
    """`turn` is a rotation vector in the world."""
    quaternion = (Rotation.from_rotvec(turn) * _FACING).as_quat(scalar_first=True)
    robot.act(np.hstack([place, quaternion, gripper]), duration=0.4)
    arrive(robot)


def _pull(site: str, joint: str, to: float, yaw: float, turning: float, robot: Robot, world: Any) -> None:
    """Grip a handle with a `yaw`, and follow it, turning by a share of its joint's travel."""
    handle = jointed(world, site, {})
    _go(robot, handle + _BACK, 1, (0, 0, yaw))
    _go(robot, handle, 1, (0, 0, yaw))
    for at in np.linspace(0, to, 8):
        _go(robot, place := jointed(world, site, {joint: at}), 0, turn := (0, 0, yaw + turning * at))
    _go(robot, place, 1, turn)
    _go(robot, place + Rotation.from_rotvec(turn).apply(_BACK / 2), 1, turn)


def _kettle(robot: Robot, world: Any) -> None:
    handle, on_end = world.data.site("kettle_site").xpos.copy(), (0, -np.pi / 2, 0)
    _go(robot, handle + _BACK, 1, on_end)
    _go(robot, handle, 1, on_end)
    for moved in ((0, 0, 0), (0, 0, 0.05), (0.04, 0.3, 0.05), (0.04, 0.3, 0.01)):
        _go(robot, handle + moved, 0, on_end)
    _go(robot, point(world, "gripper"), 1, on_end)
    _go(robot, point(world, "gripper") + 1.5 * _BACK, 1, on_end)


def _knob(site: str, robot: Robot, world: Any) -> None:
    knob = world.data.site(site).xpos.copy()
    _go(robot, knob + _BACK, 0.7)
    _go(robot, knob, 0.7)
    _go(robot, knob, 0)
    _go(robot, knob, 0, (0, 1.1, 0))


CHORES: dict[str, Callable[[Robot, Any], None]] = {
    "microwave": partial(_pull, "microhandle_site", "microwave", -0.7, 0.3, 0.5),
    "kettle": _kettle,
    "light switch": partial(_pull, "light_site", "light_switch", -0.7, 0, 0),
    "slide cabinet": partial(_pull, "slide_site", "slide_cabinet", 0.2, 0, 0),
    "hinge cabinet": partial(_pull, "hinge_site2", "right_hinge_cabinet", 1.4, 0, 0.6),
    "bottom burner": partial(_knob, "knob2_site"),
    "top burner": partial(_knob, "knob4_site"),
}


def chores(parts: Sequence[str], robot: Robot, world: Any) -> None:
    for part in parts:
        CHORES[part](robot, world)
