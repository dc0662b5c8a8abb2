"""One arm under robosuite's operational-space controller, with its gripper."""

import math
from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np
import robosuite
from numpy.linalg import _umath_linalg as lapack  # Without the wrappers' checks.

from efe_sim.world import Array

OLD = robosuite.__version__.startswith("1.4")
REACH, TURN = 0.05, 0.5  # The metres and radians that an action of 1 stands for.
_SITE_TO_TOOL = np.array([1.0, 0.0, 0.0, 1.0]) / math.sqrt(2)  # Upstream's fingers close along x, and ours along y.
_POSTURE_GAIN = 10


class Arm:
    def __init__(self, env: Any, robot: Any, side: str = "right", first: int = 0) -> None:
        """`first` is the column of the environment's action at which the robot's own begin."""
        self.robot, self._model, self._data = robot, env.sim.model._model, env.sim.data._data
        self.controller = own = robot.controller if OLD else robot.part_controllers[side]
        self.gripper = robot.gripper if OLD else robot.gripper[side]
        self.site = self._model.site(own.eef_name if OLD else own.ref_name).id
        self.joints = [self._model.joint(joint).name for joint in own.joint_index]
        parts = {"right": (0,), "right_gripper": (6,)} if OLD else robot._action_split_indexes
        self.columns = slice(first + parts[side][0], first + parts[side][0] + 6)
        self.grip_column: Any = first + parts[side + "_gripper"][0] if self.gripper.dof else None
        if self.gripper.dof:
            self._finger = self._model.actuator(self.gripper.actuators[0])
            self.gripper.format_action(np.ones(1))
            self._closing = np.sign(self.gripper.current_action[0])
            self.gripper.current_action = np.zeros_like(self.gripper.current_action)
            substeps = round(env.control_timestep / env.model_timestep)
            self.grip_step = self.gripper.speed * (substeps if OLD else 1) / 2  # Of the full opening, in a step.

        self._qpos, self._dofs = (slice(each[0], each[-1] + 1) for each in (own.qpos_index, own.qvel_index))
        self._motors = np.array(robot._ref_joint_actuator_indexes if OLD else robot._ref_actuators_indexes_dict[side])
        self._low, self._high = self._model.actuator_ctrlrange[self._motors].T.copy()
        self._whole_jacobian, self._whole_mass = np.empty((6, self._model.nv)), np.empty((self._model.nv,) * 2)
        # Laid out in memory as upstream's are, because that decides the order in which products are summed.
        self._matrices = [np.empty_like(each) for each in (own.mass_matrix, own.J_full, own.J_pos, own.J_ori)]
        self._identity = np.eye(len(self.joints))

    def pose(self, data: Any) -> list[float]:
        return data.site_xpos[self.site].tolist() + _tool_turn(data.site_xmat[self.site]).tolist()

    def target(self) -> list[float]:
        """The row of `tool_pose` that the controller is working toward."""
        position, turn = self._goal()
        opening = [(1 - float(self.gripper.current_action[0] * self._closing)) / 2] if self.gripper.dof else []
        return position.tolist() + _tool_turn(turn).tolist() + opening

    def opening(self) -> float:
        """Where the first finger is, on the scale of the command."""
        finger = self._finger
        command = -finger.biasprm[1] * self._data.actuator_length[finger.id] / finger.gainprm[0]
        share = (command - finger.ctrlrange[0]) / (finger.ctrlrange[1] - finger.ctrlrange[0])
        return float(np.clip(share if self._closing < 0 else 1 - share, 0, 1))

    def wrench(self) -> list[float]:
        sensors = self.gripper.important_sensors
        return [value for kind in ("force_ee", "torque_ee") for value in self._data.sensor(sensors[kind]).data.tolist()]

    def toward(self, row: Array, action: Array) -> None:
        """Fill in this arm's columns of upstream's action, from its row of `tool_pose`."""
        mujoco.mju_negQuat(back := np.empty(4), _tool_turn(self._data.site_xmat[self.site]))
        mujoco.mju_mulQuat(turn := np.empty(4), np.array(row[3:7], float), back)
        mujoco.mju_quat2Vel(angles := np.empty(3), turn, TURN)
        moves = np.array([(row[:3] - self._data.site_xpos[self.site]) / REACH, angles])
        moves = moves if OLD else moves @ self.controller.origin_ori
        action[self.columns] = (moves / np.maximum(np.abs(moves).max(axis=1, keepdims=True), 1)).ravel()
        if self.grip_column is not None:
            excess = (1 - self.gripper.current_action[0] * self._closing) / 2 - row[7]
            needed = abs(excess) > self.grip_step / 2 or (row[7] in (0, 1) and abs(excess) > 1e-9)
            action[self.grip_column] = np.sign(excess) if needed else 0

    def aim(self) -> None:
        """Take the goal that upstream has just set."""
        position, turn = self._goal()
        self._aim = position, turn.T.tolist()

    def drive(self, action: Array) -> None:
        """Set the motors for one physics step, to the last bit as upstream's controller does, without its overhead."""
        model, data, own, dofs = self._model, self._data, self.controller, self._dofs
        mass, full, linear, angular = self._matrices
        whole, qvel = self._whole_jacobian, data.qvel
        mujoco.mj_jacSite(model, data, whole[:3], whole[3:], self.site)
        mujoco.mj_fullM(model, self._whole_mass, data.qM)
        mass[:], full[:] = self._whole_mass[dofs, dofs], whole[:, dofs]
        linear[:], angular[:] = full[:3], full[3:]

        position, axes = self._aim
        force = (position - data.site_xpos[self.site]) * own.kp[:3] - whole[:3].dot(qvel) * own.kd[:3]
        torque = _turn_error(data.site_xmat[self.site].tolist(), axes) * own.kp[3:] - whole[3:].dot(qvel) * own.kd[3:]

        mobility = lapack.inv(mass)
        inertia = _pseudo_inverse(full.dot(mobility).dot(full.T))
        parts = _pseudo_inverse(np.array([part.dot(mobility).dot(part.T) for part in (linear, angular)]))
        null = self._identity - mobility.dot(full.T).dot(inertia).dot(full)
        posture = _POSTURE_GAIN * (own.initial_joint - data.qpos[self._qpos]) - _POSTURE_GAIN**0.5 * 2 * qvel[dofs]
        torques = full.T.dot(np.concatenate([parts[0].dot(force), parts[1].dot(torque)])) + data.qfrc_bias[dofs]
        torques += null.T.dot(mass.dot(posture))
        data.ctrl[self._motors] = np.minimum(np.maximum(torques, self._low), self._high)
        if OLD and action[6]:  # There the fingers' target moves at every physics step.
            self.robot.grip_action(self.gripper, action[6:])

    def _goal(self) -> tuple[Array, Array]:
        own = self.controller
        if OLD:
            return own.goal_pos, own.goal_ori
        return own.origin_pos + own.origin_ori.dot(own.goal_pos), own.origin_ori.dot(own.goal_ori)


def arms_of(env: Any) -> list[Arm]:
    firsts = np.cumsum([0] + [robot.action_dim for robot in env.robots]).tolist()
    robots = zip(env.robots, firsts, strict=False)
    return [Arm(env, robot, side, first) for robot, first in robots for side in (["right"] if OLD else robot.arms)]


def _tool_turn(site_matrix: Array) -> Array:
    mujoco.mju_mat2Quat(site := np.empty(4), site_matrix.ravel())
    mujoco.mju_mulQuat(tool := np.empty(4), site, _SITE_TO_TOOL)
    return tool


def _turn_error(now: Sequence[float], wanted: Sequence[Sequence[float]]) -> Array:
    """Half the sum of the cross products of each present axis with the wanted one."""
    x = y = z = 0.0
    for axis, (u, v, w) in enumerate(wanted):
        a, b, c = now[axis::3]
        x, y, z = x + (b * w - c * v), y + (c * u - a * w), z + (a * v - b * u)
    return np.array([0.5 * x, 0.5 * y, 0.5 * z])


def _pseudo_inverse(matrices: Array) -> Array:
    left, values, right = lapack.svd_s(matrices)
    if min(flat := values.ravel().tolist()) < 1e-14 * max(flat):
        return np.linalg.pinv(matrices)
    return right.mT @ ((1 / values)[..., None] * left.mT)
