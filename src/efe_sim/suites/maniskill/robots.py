"""Upstream's robots: what the agent is told of each, and an arm's kinematics."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import sapien

from efe_sim.world import Array, Row

_JOINT_STEP = 0.1  # Radians that `tool_pose` moves a joint's target in one step, as upstream's delta controller does.
_DAMPING = 1e-4
_LEVER = np.array([1, 1, 1, 0.2, 0.2, 0.2])  # A radian of error counts as 20 cm.
_SERVOS = "Each joint follows its target with a lag of about 0.1 s."
_PANDA = "its two fingers close along the tool's y axis from a gap of 8 cm, and point along the tool's z axis"


@dataclass(frozen=True)
class Model:
    type: str
    about: str
    tool: str = ""  # The link at the tool's point. A robot without one is not an arm.
    joints: int = 7  # Of the arm; a further column is the gripper.
    tool_turn: Row = (1, 0, 0, 0)  # From the link's axes to the tool's.
    wrist_eye: Row = (0.06, 0, -0.07)  # In the tool's frame.


MODELS = {
    "panda": Model("single arm", f"A Franka Panda arm; {_PANDA}. {_SERVOS}", "panda_hand_tcp"),
    "panda-pair": Model(
        "two arms", f"Two Franka Panda arms, left then right. For each, {_PANDA}. {_SERVOS}", "panda_hand_tcp"
    ),
    "panda-stick": Model(
        "single arm",
        f"A Franka Panda arm that ends in a stick, 1.6 cm thick, along the tool's z axis. The tool's point is the "
        f"stick's end. {_SERVOS}",
        "panda_hand_tcp",
    ),
    "so100": Model(
        "single arm",
        "An SO-100 arm with five joints, so it cannot take every orientation; it can point straight down at any yaw. "
        "The tool's point is the tip of its fixed jaw, which points along the tool's z axis. The other jaw swings "
        f"open toward the tool's -y. {_SERVOS}",
        "Fixed_Jaw_tip",
        5,
        (0.5, 0.5, 0.5, -0.5),
        (0.05, -0.01, -0.08),
    ),
    "dclaw": Model(
        "dexterous hand",
        "A D'Claw: three fingers of three joints, hanging from a base 28 cm above the table's origin. Joint `fN_0` "
        f"swings finger N sideways, and `fN_1` and `fN_2` curl it. {_SERVOS}",
    ),
}


class Arm:
    """The kinematics of one of upstream's agents, blind to the scene. Poses are the tool's, in the world frame."""

    def __init__(self, agent: Any, model: Model) -> None:
        robot = agent.robot._objs[0]
        self.link = agent.robot.links_map[model.tool]._objs[0].index
        self.turn, self.base = sapien.Pose(q=model.tool_turn), robot.pose
        self.count, self._spare = model.joints, np.zeros(robot.dof - model.joints)
        self._low, self._high = robot.qlimits[: self.count].T.astype(float)
        self._chain = robot.create_pinocchio_model()

    def fk(self, joints: Array) -> list[float]:
        return flat(self.base * self._link_pose(joints) * self.turn)

    def toward(self, pose: Row | Array, joints: Array) -> Array:
        """The joints' targets for the next step."""
        change = self.ik(pose, joints, 4)[0] - joints
        return joints + change / max(np.abs(change).max() / _JOINT_STEP, 1)

    def ik(self, pose: Row | Array, joints: Array, rounds: int) -> tuple[Array, float]:
        """Damped least squares from these joints. Also returns the error before the last round."""
        wanted = self.base.inv() * sapien.Pose(pose[:3], pose[3:7]) * self.turn.inv()
        for _ in range(rounds):
            miss = self._link_pose(joints).inv() * wanted
            error = np.concatenate([miss.p, np.copysign(2, miss.q[0]) * miss.q[1:]]) * _LEVER
            full = self._chain.compute_single_link_local_jacobian(np.append(joints, self._spare), self.link)
            slope = full[:, : self.count] * _LEVER[:, None]
            damping = (_DAMPING + error @ error) * np.eye(6)
            joints = np.clip(
                joints + slope.T @ np.linalg.solve(slope @ slope.T + damping, error), self._low, self._high
            )
        return joints, float(np.abs(error).max())

    def _link_pose(self, joints: Array) -> Any:
        self._chain.compute_forward_kinematics(np.append(joints, self._spare))
        return self._chain.get_link_pose(self.link)


def flat(pose: Any) -> list[float]:
    return pose.p.tolist() + pose.q.tolist()
