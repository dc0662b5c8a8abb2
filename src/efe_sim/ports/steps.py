"""Places to go to, for an arm whose own action is a small step from where its joints are."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import mujoco
import numpy as np

from efe_sim.world import Array, Mode, Row

_POSE = ("x", "y", "z", "qw", "qx", "qy", "qz")
_BASE = ("base_x", "base_y", "base_heading")
_FAR = 10.0  # The limit of a column that has none, in metres or radians.
_ARM = 7
_DAMPING, _ROUNDS, _MOST_TURN = 1e-4, 4, 0.3


class Chain:
    """The kinematics of the joints that carry a site. The first `base` of them are not the arm's, and are not moved."""

    def __init__(self, model: Any, joints: Sequence[str], tool: str, base: int = 0) -> None:
        self._model, self._scratch, self._site, self._base = model, mujoco.MjData(model), model.site(tool).id, base
        found = [model.joint(name) for name in joints]
        self._qpos, self._dofs = np.array([(joint.qposadr[0], joint.dofadr[0]) for joint in found]).T
        self.low, self.high = np.array([joint.range if joint.limited[0] else (-_FAR, _FAR) for joint in found]).T

    def pose(self, joints: Array) -> Array:
        scratch, pose = self._scratch, np.empty(7)
        scratch.qpos[self._qpos] = joints
        mujoco.mj_kinematics(self._model, scratch)
        pose[:3] = scratch.site_xpos[self._site]
        mujoco.mju_mat2Quat(pose[3:], scratch.site_xmat[self._site])
        return pose

    def approach(self, wanted: Array, joints: Array, rounds: int = _ROUNDS) -> Array:
        """Joints near the given ones that bring the tool toward a pose, by damped least squares."""
        joints, arm = joints.copy(), slice(self._base, None)
        miss, jacobian = np.empty(6), np.empty((6, self._model.nv))
        for _ in range(rounds):
            now = self.pose(joints)
            miss[:3] = wanted[:3] - now[:3]
            mujoco.mju_subQuat(turn := np.empty(3), wanted[3:], now[3:])
            mujoco.mju_rotVecQuat(miss[3:], turn, now[3:])
            mujoco.mj_comPos(self._model, self._scratch)
            mujoco.mj_jacSite(self._model, self._scratch, jacobian[:3], jacobian[3:], self._site)
            rows = jacobian[:, self._dofs[arm]]
            pushed = rows.T @ miss
            stuck = np.where(pushed < 0, joints[arm] <= self.low[arm], joints[arm] >= self.high[arm])
            rows[:, stuck] = 0
            damped = rows @ rows.T + (_DAMPING + 0.05 * (miss @ miss)) * np.eye(6)
            change = rows.T @ np.linalg.solve(damped, miss)
            joints[arm] += at_most(change, _MOST_TURN)
            joints[arm] = np.clip(joints[arm], self.low[arm], self.high[arm])
        return joints


class Steps(Chain):
    """It remembers the last target, so that holding goes on toward it and does not let the arm sag.

    A target is the joints, a planar base's three first if there is one, and then the gripper: 0 closed, 1 open.
    Upstream's actions do not tell a far target, so their replay would hold differently: allow no settling time.
    """

    def __init__(
        self, world: Any, joints: Sequence[str], tool: str, most: float, encode: Callable[[Array, float], Row]
    ) -> None:
        """`encode` gives upstream's action, from steps of at most `most` and an opening. `tool` is a site."""
        super().__init__(world.model, joints, tool, len(joints) - _ARM)
        self._data, self._most, self._encode = world.data, most, encode
        self.target = np.append(self._data.qpos[self._qpos], 1.0)
        self._sent: tuple[Row | None, Array] = None, self.target
        world.kept.add(self, "target")

    def note(self, action: Row, steps: Array, opening: float) -> None:
        """Call it before each step, with what the action stands for."""
        sent, target = self._sent
        self.target = target if action is sent else np.append(self._data.qpos[self._qpos] + steps, opening)

    def hold(self) -> Row:
        return self._toward(self.target)

    def modes(self, joint_speed: float, tool_speed: float, base_speed: float = 0.5) -> dict[str, Mode]:
        """The speeds are those of waypoint moves, in rad/s and m/s."""
        base = self._base
        names = [*_BASE[:base], *(f"joint{number + 1}" for number in range(_ARM)), "gripper"]
        units = [*("m", "m", "rad")[:base], *["rad"] * _ARM, ""]
        low, high = [*self.low.tolist(), 0.0], [*self.high.tolist(), 1.0]
        speeds = [*[base_speed] * base, *[joint_speed] * _ARM, math.inf]
        modes = {
            "tool_pose": Mode(
                "The tool frame's pose in the world, and the gripper: 0 closed, 1 open. The arm goes as near as it can "
                "reach, and avoids nothing" + ("; the base stays where it is." if base else "."),
                (*_POSE, "gripper"),
                ("m", "m", "m", "", "", "", "", ""),
                (*[-_FAR] * 3, *[-1.0] * 4, 0.0),
                (*[_FAR] * 3, *[1.0] * 5),
                lambda row: self._toward(np.append(self.approach(np.array(row[:7]), self.target[:-1]), row[7])),
                lambda: [*self.pose(self.target[:-1]).tolist(), float(self.target[-1])],
                (*[tool_speed] * 3, *[joint_speed] * 4, math.inf),
                (3,),
            ),
            "joint_position": Mode(
                "A target for each joint; the gripper is 0 closed and 1 open.",
                *(names, units, low, high),
                lambda row: self._toward(np.array(row)),
                lambda: self.target.tolist(),
                speeds,
            ),
        }
        if base:
            modes["base_pose"] = Mode(
                "Drives the base to a pose in the world, in a straight line; the arm rides along.",
                *(names[:base], units[:base], low[:base], high[:base]),
                lambda row: self._toward(np.append(row, self.target[base:])),
                lambda: self.target[:base].tolist(),
                speeds[:base],
            )
        return modes

    def _toward(self, target: Array) -> Row:
        base, arm = np.split(target[:-1] - self._data.qpos[self._qpos], [self._base])
        steps = np.append(at_most(base, self._most), at_most(arm, self._most))
        action = self._encode(np.clip(steps, -self._most, self._most), float(target[-1]))
        self._sent = action, target
        return action


def at_most(change: Array, most: float) -> Array:
    """Scaled down as a whole, so that it keeps its direction."""
    largest = np.abs(change).max(initial=most)
    return change * (most / largest)
