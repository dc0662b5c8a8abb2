"""The robot of a ManiSkill world: its modes, readings, cameras and data sheet."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import sapien

from efe_client import RobotError
from efe_sim import arguments
from efe_sim.render.scene import Camera, Vector
from efe_sim.suites.maniskill.robots import Arm, Model, flat
from efe_sim.suites.maniskill.world import Measure, SapienWorld, agents
from efe_sim.world import Array, Mode, Row

_POSE = ("x", "y", "z", "qw", "qx", "qy", "qz")
_POSE_SPEED = (0.5, 0.5, 0.5, 1.5, 1.5, 1.5, 1.5)
_JOINT_SPEED, _GRIPPER_SPEED = 2.0, 4.0
_IK_ROUNDS, _IK_ERROR = 200, 2e-5
_SIM = (
    "ManiSkill's own environment, with SAPIEN's scene in `.scene`. `reset` and `restore` build its scene anew and "
    "replay your actions, so look its actors up again after them."
)


class ManiSkill(SapienWorld):
    base_mode = "pd_joint_pos"
    modes: Mapping[str, Mode]
    sheet: Mapping[str, Any]

    def __init__(
        self,
        env: Any,
        seed: int,
        model: Model,
        things: Mapping[str, str],
        measures: Mapping[str, Measure],
        view: tuple[Vector, float],
    ) -> None:
        """`view` is the middle of the work, and how far from it the cameras stand."""
        sides = ["left", "right"] if len(agents(env)) == 2 else [""]
        hands = [f"{side} {'gripper' if model.tool else 'hand'}".strip() for side in sides]
        super().__init__(env, seed, things, hands, measures)
        self._prefixes = [side and side + "_" for side in sides]
        self._arms = [Arm(agent, model) for agent in agents(env) if model.tool]
        space = agents(env)[0].single_action_space
        self._low, self._high = space.low.astype(float), space.high.astype(float)
        self._grips = int(bool(self._arms) and len(self._low) > model.joints)
        joints = [joint.name for joint in agents(env)[0].robot.active_joints]

        modes = {"tool_pose": self._tool_mode()} if self._arms else {}
        self.modes = modes | {self.base_mode: self._joint_mode(joints)}
        self.default_mode = next(iter(self.modes))
        self.cameras = _fixed_cameras(*view)
        for prefix, arm, robot in zip(self._prefixes, self._arms, self.robots, strict=False):
            self.cameras[prefix + "wrist"] = _wrist_camera(model, arm.turn, self.row_of(robot.links[arm.link]))
        bases = " and ".join(str(tuple(round(x, 3) + 0 for x in arm.base.p.tolist())) for arm in self._arms)
        where = f" The {'bases are' if sides[0] else 'base is'} at {bases}." if bases else ""
        readings = {
            "tool_pose": "x y z qw qx qy qz of each tool",
            "gripper": "each opening, from 0 (closed) to 1 (open)",
        }
        readings |= {"joint_pos": "the joints, in the order of the data sheet", "joint_vel": "their velocities"}
        self.sheet = {
            "about": f"{model.about}{where} The table's top is at z = 0.",
            "joints": dict(zip(self._named(joints), self.robots[0].qlimits.tolist() * len(sides), strict=True)),
            "proprio": {name: readings[name] for name in self.proprio()},
            "example": list(self._tool_target() if self._arms else self.hold()),
            "sim": _SIM,
        }

    def proprio(self) -> dict[str, list[float]]:
        found, pairs = {}, list(zip(self._arms, self.robots, strict=False))
        if self._arms:
            found["tool_pose"] = [x for arm, robot in pairs for x in flat(robot.links[arm.link].entity_pose * arm.turn)]
        if self._grips:
            found["gripper"] = [float(np.interp(robot.qpos[-1], robot.qlimits[-1], (0, 1))) for robot in self.robots]
        found["joint_pos"] = [value for robot in self.robots for value in robot.qpos.tolist()]
        found["joint_vel"] = [value for robot in self.robots for value in robot.qvel.tolist()]
        return found

    def fk(self, joints: Array) -> Array:
        """From the arms' joints, or from all."""
        counts = (len(self._having_arms()) * count for count in sorted({self._arms[0].count, self.robots[0].dof}))
        each = arguments.vector("joints", joints, *counts).reshape(len(self._arms), -1)
        return np.concatenate([arm.fk(own[: arm.count]) for arm, own in zip(self._arms, each, strict=True)])

    def ik(self, pose: Array) -> Array | None:
        poses = arguments.vector("pose", pose, 7 * len(self._having_arms())).reshape(-1, 7)
        poses = np.hstack([poses[:, :3], arguments.unit_quaternions(poses[:, 3:])])
        found = [
            arm.ik(wanted, robot.qpos[: arm.count].astype(float), _IK_ROUNDS)
            for arm, robot, wanted in zip(self._arms, self.robots, poses, strict=True)
        ]
        return np.concatenate([joints for joints, _ in found]) if all(e < _IK_ERROR for _, e in found) else None

    def _having_arms(self) -> list[Arm]:
        if not self._arms:
            raise RobotError("this robot has no arm, so no tool pose")
        return self._arms

    def _named(self, names: Sequence[str]) -> list[str]:
        return [prefix + name for prefix in self._prefixes for name in names]

    def _joint_mode(self, joints: Sequence[str]) -> Mode:
        count, robots, grips = len(self._low) - self._grips, len(self.robots), self._grips
        return Mode(
            "ManiSkill's own action: each joint's target."
            + " The gripper closes at its lowest value and opens at its highest." * grips,
            self._named([*joints[:count], *["gripper"] * grips]),
            (["rad"] * count + [""] * grips) * robots,
            self._low.tolist() * robots,
            self._high.tolist() * robots,
            current=self.hold,
            speed=([_JOINT_SPEED] * count + [2 * _GRIPPER_SPEED] * grips) * robots,
        )

    def _tool_mode(self) -> Mode:
        arms, grips = len(self._arms), self._grips
        return Mode(
            "The target for each tool, in the world frame; its point is between the fingertips unless said otherwise. "
            "The joints' targets follow it, by at most 0.1 rad a step."
            + " The gripper is 0 closed and 1 open."
            * grips,
            self._named([*_POSE, *["gripper"] * grips]),
            (["m"] * 3 + [""] * (4 + grips)) * arms,
            ([-2.0] * 3 + [-1.0] * 4 + [0.0] * grips) * arms,
            ([2.0] * 3 + [1.0] * (4 + grips)) * arms,
            self._toward,
            self._tool_target,
            [*_POSE_SPEED, *[_GRIPPER_SPEED] * grips] * arms,
            range(3, (7 + grips) * arms, 7 + grips),
        )

    def _each(self, row: Row) -> Array:
        return np.reshape(row, (len(self._arms), -1))

    def _tool_target(self) -> Row:
        row: list[float] = []
        for arm, held in zip(self._arms, self._each(self.hold()), strict=True):
            opening = (held - self._low) / (self._high - self._low)
            row += arm.fk(held[: arm.count]) + opening[arm.count :].tolist()
        return row

    def _toward(self, row: Row) -> Row:
        targets: list[float] = []
        for arm, wanted, held in zip(self._arms, self._each(row), self._each(self.hold()), strict=True):
            low, high = self._low[arm.count :], self._high[arm.count :]
            targets += arm.toward(wanted, held[: arm.count]).tolist() + (low + wanted[7:] * (high - low)).tolist()
        return targets


class Valve(ManiSkill):
    """PhysX wraps a joint's angle, so that a valve turned far the wrong way passes upstream. This counts its turn."""

    def _begin(self) -> None:
        super()._begin()
        self.turned: float = (self.sim.valve.qpos - self.sim.rest_qpos).item()

    def step(self, row: Row, watch: Callable[[], None] | None = None) -> None:
        joint = self.sim.valve._objs[0]
        before = joint.qpos.item()
        super().step(row, watch)
        self.turned += math.remainder(joint.qpos.item() - before, math.tau)


def _fixed_cameras(middle: Vector, distance: float) -> dict[str, Camera]:
    def looking(about: str, azimuth: float, elevation: float) -> Camera:
        around, up = math.radians(azimuth), math.radians(elevation)
        away = np.array([math.cos(around) * math.cos(up), math.sin(around) * math.cos(up), math.sin(up)])
        return Camera.looking(about, (middle + distance * away).tolist(), middle)

    return {
        "front": looking("fixed, on the +x side, looking down; +y is right", 0, 35),
        "left": looking("fixed, on the +y side, looking toward +x and -y", 125, 28),
        "right": looking("fixed, on the -y side, looking toward +x and +y", -125, 28),
    }


def _wrist_camera(model: Model, turn: Any, body: int) -> Camera:
    eye, at, up = ((turn * sapien.Pose(point)).p.tolist() for point in (model.wrist_eye, (0, 0, 0.08), (1, 0, 0)))
    return Camera.looking("on the hand, looking past the tool's point; the tool's +x is up", eye, at, 80, up, body)
