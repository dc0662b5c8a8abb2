"""Where a robot's tools are, and its forward and inverse kinematics, in a MuJoCo model."""

from collections.abc import Callable, Sequence
from typing import Any

import mujoco
import numpy as np

from efe_client import RobotError
from efe_sim import arguments
from efe_sim.world import Array

type Tool = Callable[[Any], Sequence[float]]  # x y z qw qx qy qz, from MuJoCo's data.


def at_site(name: str) -> Tool:
    def pose(data: Any) -> list[float]:
        site = data.site(name)
        mujoco.mju_mat2Quat(turn := np.empty(4), site.xmat)
        return site.xpos.tolist() + turn.tolist()

    return pose


class Tools:
    def __init__(self, model: Any, data: Any, tools: Sequence[Tool], joints: Sequence[str], arm: Sequence[str]) -> None:
        """`joints` are all that the robot's readings list, and `arm` those of them that `ik` moves."""
        self._model, self._data, self._tools = model, data, tools
        self._all, self._arm = (np.array([model.joint(j).qposadr[0] for j in names], int) for names in (joints, arm))
        ranges = [model.joint(j).range if model.joint(j).limited[0] else (-np.inf, np.inf) for j in arm]
        self._low, self._high = np.reshape(ranges, (-1, 2)).T

    def poses(self, data: Any) -> list[float]:
        return [value for tool in self._tools for value in tool(data)]

    def fk(self, joints: Array) -> Array:
        """From the arm's joints, or from all. The others stay where they are."""
        data = self._scratch()
        arguments.vector("joints", joints, *sorted({len(self._arm), len(self._all)}))
        data.qpos[self._arm if len(joints) == len(self._arm) else self._all] = joints
        mujoco.mj_kinematics(self._model, data)
        return np.array(self.poses(data))

    def ik(self, pose: Array) -> Array | None:
        from scipy.optimize import least_squares

        data = self._scratch()
        wanted = arguments.vector("pose", pose, 7 * len(self._tools)).reshape(-1, 7)
        turns = arguments.unit_quaternions(wanted[:, 3:])

        def miss(joints: Array) -> Array:
            data.qpos[self._arm] = joints
            mujoco.mj_kinematics(self._model, data)
            reached, angles = np.reshape(self.poses(data), (-1, 7)), np.zeros((len(turns), 3))
            for angle, turn, now in zip(angles, turns, reached, strict=True):
                mujoco.mju_subQuat(angle, turn, now[3:])
            return np.concatenate([reached[:, :3] - wanted[:, :3], angles], axis=None)

        start = np.clip(data.qpos[self._arm], self._low, self._high)
        best = least_squares(miss, start, bounds=(self._low, self._high), max_nfev=100)
        return best.x if np.abs(best.fun).max() < 1e-4 else None

    def _scratch(self) -> Any:
        if not self._tools:
            raise RobotError("this robot has no arm, so no tool pose")
        data = mujoco.MjData(self._model)
        data.qpos = self._data.qpos
        return data
