"""A robot in a compiled scene: its action modes, its own sensors, and its data sheet."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import mujoco
import numpy as np

from efe_client import RobotError
from efe_sim import arguments
from efe_sim.robots.kinematics import Chain
from efe_sim.robots.robot import Arm, Robot
from efe_sim.robots.servos import Servos, drives
from efe_sim.world import Array, Mode, Row

BASE_MODE = "joint_position"
_WAYPOINT_SHARE = 0.6  # Of a joint's top speed, so that a servo keeps up with a move through waypoints.
_TOOL_SPEED = (0.4, 0.4, 0.4, 1.0, 1.0, 1.0, 1.0)
_POSE = ("x", "y", "z", "qw", "qx", "qy", "qz")


class Control:
    """A row of the base mode is kept in MuJoCo's user data: it is what holding means."""

    def __init__(self, robot: Robot, model: Any, data: Any) -> None:
        self.robot, self._model, self._data = robot, model, data
        driven = drives(robot)
        self._servos = Servos(robot, model, data)
        self.base_mode = robot.mode[0] if robot.mode else BASE_MODE
        self.target: Array = data.userdata[: len(driven) + len(robot.motors)]
        self._positions, self._direct = self.target[: len(driven)], self.target[len(driven) :]
        self._motors = np.array([model.actuator(motor.name).id for motor in robot.motors], int)
        self._wheels = np.array([motor.unit == "m/s" for motor in robot.motors], bool)
        self._limbs = list(range(len(driven) - len(robot.limbs), len(driven)))
        self.columns = {joint.name: column for column, joint in enumerate(driven)}
        self.joint_columns = [self.columns[joint.name] for joint in robot.joints]
        self.qpos = np.array([model.joint(joint.name).qposadr[0] for joint in robot.joints], int)
        self._dofs = np.array([model.joint(joint.name).dofadr[0] for joint in robot.joints], int)
        self._sites = [data.site(arm.thing) for arm in robot.arms]
        self.fingertips = np.array([model.site(name).id for name in robot.fingertips], int)

        # A gripper's column runs from 0 to 1; every other is in its joint's own unit.
        self._zero, self._scale = np.zeros(len(driven)), np.ones(len(driven))
        self._grips = [self.columns[arm.gripper.drive.name] for arm in robot.arms if arm.gripper]
        for column, grip in zip(self._grips, (arm.gripper for arm in robot.arms if arm.gripper), strict=True):
            self._zero[column], self._scale[column] = grip.closed, grip.open - grip.closed
        self._speeds = np.array([joint.speed for joint in driven]) / np.abs(self._scale)
        self.modes = self._modes()

    def go_home(self, base: Sequence[float], joints: Sequence[float] | None = None) -> None:
        """Put the robot at its home pose, or its arms at `joints`, with open grippers."""
        home = [joint.home for joint in self.robot.joints[len(self.robot.base) :]] if joints is None else joints
        self._positions[:] = 1
        self.target[self.joint_columns] = self._data.qpos[self.qpos] = [*base[: len(self.robot.base)], *home]
        for grip in (arm.gripper for arm in self.robot.arms if arm.gripper):
            for finger in (self._model.body(pad) for pad in grip.pads):
                if finger.jntnum:  # Fingers that slide; a linkage's start open as they are.
                    self._data.joint(int(finger.jntadr[0])).qpos = grip.open
        self._servos.start_at(self._zero + self._scale * self._positions)

    def command(self, row: Row) -> None:
        self.target[:] = row
        self._servos.steer(self._zero + self._scale * self._positions)
        if self.robot.motors:
            self._data.ctrl[self._motors] = self._direct

    def hold(self) -> Row:
        """Joints keep their targets and rotors their thrusts; wheels stop."""
        if not self.robot.motors:
            return self.target.tolist()
        return self._positions.tolist() + np.where(self._wheels, 0, self._direct).tolist()

    def proprio(self) -> dict[str, list[float]]:
        data, count = self._data, len(self.robot.base)
        readings = {
            "joint_pos": data.qpos[self.qpos].tolist(),
            "joint_vel": data.qvel[self._dofs].tolist(),
            "joint_effort": data.qfrc_actuator[self._dofs].tolist(),
        }
        if self.robot.trunk:
            parts = ("FRAMEQUAT", "GYRO", "ACCELEROMETER")
            readings["imu"] = [value for part in parts for value in data.sensor("efe/" + part).data.tolist()]
        if self.robot.motors:
            readings["motors"] = np.where(
                self._wheels, data.actuator_velocity[self._motors], data.actuator_force[self._motors]
            ).tolist()
        if self._sites:
            readings["tool_pose"] = [value for site in self._sites for value in _pose(site)]
        if self.robot.fingertips:
            readings["fingertips"] = data.site_xpos[self.fingertips].ravel().tolist()
        if self._grips:
            openings = (data.actuator_length[self._servos.springs] - self._zero) / self._scale
            readings["gripper"] = [min(max(opening, 0.0), 1.0) for opening in openings[self._grips].tolist()]
        return readings | ({"base_pose": readings["joint_pos"][:count]} if count else {})

    def sheet(self) -> dict[str, Any]:
        robot, both = self.robot, ", left then right" if len(self.robot.arms) > 1 else ""
        about = {
            "joint_pos": "the joints, in the order of `joint_position` but without grippers"
            if not robot.motors
            else f"the joints that are not motors ({', '.join(joint.name for joint in robot.joints) or 'none'})",
            "joint_vel": "their velocities",
            "joint_effort": "their motors' torques, holding the robot's own weight included",
            "tool_pose": f"x y z qw qx qy qz of the tool frame in the world{both}",
            "fingertips": "x y z in the world of the centre of each rounded fingertip, from the joints: "
            + ", ".join(f"{name} (radius {self._model.site(name).size[0] * 1000:g} mm)" for name in robot.fingertips),
            "gripper": f"the opening, from 0 (closed) to 1 (open){both}",
            "base_pose": "the base's x, y and heading (0 along +x, anticlockwise from above)",
            "imu": "the body's orientation qw qx qy qz in the world; then, in its own frame (x ahead, z up), its "
            "angular velocity and what an accelerometer reads (9.81 upward at rest)",
            "motors": "the present " + ", ".join(f"{motor.name} ({motor.unit})" for motor in robot.motors),
        }
        limits = {
            joint.name: {"range": self._model.joint(joint.name).range.tolist()}
            | {"speed": joint.speed, "acceleration": joint.acceleration, "effort": joint.effort}
            for joint in robot.joints
        }
        text = robot.about
        if robot.arms and (grip := robot.arms[0].gripper):
            text += (
                f" The tool frame is between the finger pads, which open to {grip.width * 100:g} cm, and up to 2 cm "
                "short of their ends; its z points out of the gripper and the fingers close along its y, so that "
                "the quaternion 0 1 0 0 points straight down. A gripper told to close squeezes what it meets, and "
                f"takes about {abs(grip.open - grip.closed) / grip.drive.speed:.1f} s to do so."
            )
        text += bool(robot.joints) * (
            " Speeds, accelerations and torques are limited as on the real robot (`spec` lists them), so it arrives "
            "a moment after its target does."
        )
        return {"name": robot.name, "about": text, "joints": limits, "proprio": {n: about[n] for n in self.proprio()}}

    def fk(self, joints: Array) -> Array:
        row, arms = self.target.copy(), self._arms()
        row[self.joint_columns] = arguments.vector("joints", joints, len(self.joint_columns))
        poses = [chain.fk(row[self.arm_columns(arm)]) for arm, chain in arms]
        return np.concatenate([self._from_base(pose, row) for pose in poses])

    def ik(self, pose: Array) -> Array | None:
        """A base stays where it is."""
        row = self.target.copy()
        poses = arguments.vector("pose", pose, 7 * len(self._arms())).reshape(-1, 7).copy()
        poses[:, 3:] = arguments.unit_quaternions(poses[:, 3:])
        for (arm, chain), wanted in zip(self._arms(), poses, strict=True):
            if (joints := chain.ik(self._from_base(wanted, row, inverse=True), row[self.arm_columns(arm)])) is None:
                return None
            row[self.arm_columns(arm)] = joints
        return row[self.joint_columns]

    def arm_columns(self, arm: Arm, with_base: bool = False) -> list[int]:
        return [self.columns[joint.name] for joint in [*self.robot.base[: 3 * with_base], *arm.joints]]

    def chain(self, arm: Arm, with_base: bool = False) -> Chain:
        """Without its base, an arm's chain is in the base's frame."""
        base = list(self.robot.base) if with_base else []
        joints = base + list(arm.joints)
        return Chain(self._model, arm.thing, [j.name for j in joints], np.array([j.home for j in joints]), len(base))

    def _arms(self) -> list[tuple[Arm, Chain]]:
        if not self.robot.arms:
            raise RobotError("this robot has no arm, so no tool pose")
        return self._chains

    @cached_property
    def _chains(self) -> list[tuple[Arm, Chain]]:
        return [(arm, self.chain(arm)) for arm in self.robot.arms]

    def _from_base(self, pose: Array, row: Array, inverse: bool = False) -> Array:
        if not self.robot.base:
            return pose
        at, turn = np.array([row[0], row[1], 0]), np.array([math.cos(row[2] / 2), 0, 0, math.sin(row[2] / 2)])
        if inverse:
            mujoco.mju_negPose(at, turn, at.copy(), turn.copy())
        mujoco.mju_mulPose((moved := np.empty(7))[:3], moved[3:], at, turn, pose[:3], pose[3:])
        return moved

    def _modes(self) -> dict[str, Mode]:
        names, units = list(self.columns), [""] * len(self.columns)
        low, high = np.zeros(len(names)), np.ones(len(names))
        for joint, column in zip(self.robot.joints, self.joint_columns, strict=True):
            compiled = self._model.joint(joint.name)
            low[column], high[column] = compiled.range
            units[column] = "m" if compiled.type == mujoco.mjtJoint.mjJNT_SLIDE else "rad"
        for arm in self.robot.arms:
            if arm.gripper:
                names[self.columns[arm.gripper.drive.name]] = arm.thing.replace(" ", "_")
        names[: len(self.robot.base)] = ["base_x", "base_y", "base_heading"][: len(self.robot.base)]
        speed = self._speeds * _WAYPOINT_SHARE
        speed[self._grips] = self._speeds[self._grips]

        about = "A target for each joint" + ("; a gripper is 0 closed and 1 open." if self._grips else ".")
        modes = {
            BASE_MODE: Mode(about, names, units, low.tolist(), high.tolist(), None, self.target.tolist, speed.tolist())
        }
        if self.robot.mode:  # Its rows are not places, so waypoints are held in turn.
            fields = ((names, "name"), (units, "unit"), (low.tolist(), "low"), (high.tolist(), "high"))
            a, b, c, d = ([*own, *(getattr(motor, name) for motor in self.robot.motors)] for own, name in fields)
            return {self.base_mode: Mode(self.robot.mode[1], a, b, c, d)}
        if self.robot.arms:
            modes["tool_pose"] = self._tool_mode()
        if self.robot.base:
            modes["base_pose"] = Mode(
                "Drives the base to a pose in the world, in a straight line; the arm rides along.",
                *(names[:3], units[:3], low[:3].tolist(), high[:3].tolist()),
                lambda row: [*row, *self.target[3:].tolist()],
                lambda: self.target[:3].tolist(),
                speed[:3].tolist(),
            )
        return modes

    def _tool_mode(self) -> Mode:
        columns: list[tuple[str, str, float, float, float]] = []
        quaternions = []
        for arm in self.robot.arms:
            side = arm.side and arm.side + "_"
            quaternions.append(len(columns) + 3)
            for name, speed in zip(_POSE, _TOOL_SPEED, strict=True):
                columns.append((side + name, *(("", -1, 1) if name[0] == "q" else ("m", -10, 10)), speed))
            if arm.gripper:
                columns.append((side + "gripper", "", 0, 1, float(self._speeds[self.columns[arm.gripper.drive.name]])))
        for joint in self.robot.limbs:
            least, most = self._model.joint(joint.name).range.tolist()
            unit = "m" if self._model.joint(joint.name).type == mujoco.mjtJoint.mjJNT_SLIDE else "rad"
            columns.append((joint.name, unit, least, most, joint.speed * _WAYPOINT_SHARE))
        names, units, low, high, speeds = zip(*columns, strict=True)
        about = "The tool frame's pose in the world. The arm goes as near as it can reach, and avoids nothing" + (
            "; the base stays where it is." if self.robot.base else "."
        )
        about += " Then a target for each of the hand's joints." * bool(self.robot.limbs)
        return Mode(about, names, units, low, high, self._toward_tool_poses, self._tool_targets, speeds, quaternions)

    def _tool_targets(self) -> Row:
        poses = self.fk(self.target[self.joint_columns]).reshape(-1, 7).tolist()
        grips = [[self.target[self.columns[a.gripper.drive.name]]] if a.gripper else [] for a in self.robot.arms]
        arms = [float(value) for pose, grip in zip(poses, grips, strict=True) for value in pose + grip]
        return arms + self.target[self._limbs].tolist()

    def _toward_tool_poses(self, wanted: Row) -> Row:
        row, values = self.target.copy(), iter(wanted)
        for arm, chain in self._arms():
            pose, columns = np.array([next(values) for _ in _POSE]), self.arm_columns(arm)
            reached = chain.approach(self._from_base(pose, row, inverse=True), row[columns], patience=4)[0]
            row[columns] = np.clip(reached, chain.low, chain.high)
            if arm.gripper:
                row[self.columns[arm.gripper.drive.name]] = next(values)
        row[self._limbs] = list(values)
        return row.tolist()


def _pose(site: Any) -> list[float]:
    mujoco.mju_mat2Quat(turn := np.empty(4), site.xmat)
    return site.xpos.tolist() + turn.tolist()
