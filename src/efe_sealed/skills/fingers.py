"""The kinematics of one many-fingered hand, on a copy of the world's state."""

import copy
import math
from typing import Any

import mujoco
import numpy as np

from efe_sim.kit.world import KitWorld
from efe_sim.world import Array

# By hand, in the order of its joints: cupped round something a few centimetres wide, and pointing with the index.
_CUPPED = {
    "leap": [0.9, 0, 0.5, 0.4] * 3 + [1.8, 0.2, 0.1, 0.4],
    "shadow": [0, 0.9, 0.4] * 3 + [0, 0, 0.9, 0.4] + [0.2, 1.15, 0, 0.2, 0.2],
    "svh": [0.25, 0.85, 0.65, 0.35, 0.65, 0.35, 0.4, 0.4, 0.2],
    "ability": [0.6] * 4 + [-1.6, 0.4],
}
_POINTING = {
    "leap": [0.3, 0, 0.1, 0.1] + [1.3, 0, 1.6, 1.0] * 2 + [0, 0, 0, 0],
    "shadow": [0, 0.3, 0.1] + [0, 1.4, 1.3] * 2 + [0, 0, 1.4, 1.3] + [-0.6, 0.1, 0, -0.3, 0],
    "svh": [0, 0, 0.3, 0.1, 0.78, 1.2, 0.9, 0.9, 0.1],
    "ability": [0.1, 1.5, 1.5, 1.5, 0, 0],
}
CLEARANCE = 0.004  # How far from the hand `contacts` looks.


class Fingers:
    """Joints are the fingers' own, without a wrist's. Fingers are numbered from the thumb, which is 0."""

    def __init__(self, world: KitWorld, side: str = "") -> None:
        control, robot = world.control, world.control.robot
        self._world, self.model = world, copy.copy(world.model)
        self.data = mujoco.MjData(model := self.model)
        limbs = [joint for joint in robot.limbs if joint.name.startswith(side) and "WR" not in joint.name]
        self.columns = [control.columns[joint.name] for joint in limbs]
        self.stiffness, self.effort = np.array([(joint.stiffness, joint.effort) for joint in limbs]).T
        driven = [model.joint(joint.name).id for joint in limbs]
        self.low, self.high = model.jnt_range[driven].T
        kind = robot.name.partition("-")[0]
        self.cupped, self.pointing = np.array(_CUPPED[kind], float), np.array(_POINTING[kind], float)

        moved, shares = list(driven), list(np.eye(len(driven)))
        for tie in np.flatnonzero(model.eq_type == mujoco.mjtEq.mjEQ_JOINT):
            if model.eq_obj2id[tie] in driven:
                moved.append(model.eq_obj1id[tie])
                shares.append(shares[driven.index(model.eq_obj2id[tie])] * model.eq_data[tie, 1])
        self._qpos, self._dofs, self._shares = model.jnt_qposadr[moved], model.jnt_dofadr[moved], np.array(shares)
        self.sites = [model.site(name).id for name in robot.fingertips if name.startswith(side)]
        self.radii = model.site_size[self.sites, 0]
        self.ends = model.site_bodyid[self.sites]
        self.own = model.body_rootid == model.body_rootid[self.ends[0]]  # By body.
        self.refresh()

        # Only pairs with a part of this hand are looked at.
        solid, mine = model.geom_contype != 0, self.own[model.geom_bodyid]
        model.geom_contype, model.geom_conaffinity, model.geom_margin = solid & mine, solid, CLEARANCE * ~mine
        for field in ("contype", "conaffinity", "margin"):
            of_bodies = getattr(model, "body_" + field)
            of_bodies[:] = 0
            np.maximum.at(of_bodies, model.geom_bodyid, getattr(model, "geom_" + field))

    def refresh(self) -> None:
        self.data.qpos, self.data.mocap_pos = self._world.data.qpos, self._world.data.mocap_pos

    def tips(self, joints: Array) -> Array:
        """Their centres in the world, (fingers, 3)."""
        self.data.qpos[self._qpos] = self._shares @ joints
        mujoco.mj_kinematics(self.model, self.data)
        return self.data.site_xpos[self.sites]

    def jacobians(self) -> Array:
        """(fingers, 3, joints), where `tips` last put them."""
        mujoco.mj_comPos(self.model, self.data)
        whole = np.zeros((len(self.sites), 3, self.model.nv))
        for part, site in zip(whole, self.sites, strict=True):
            mujoco.mj_jacSite(self.model, self.data, part, None, site)
        return whole[..., self._dofs] @ self._shares

    def contacts(self) -> Any:
        """What the hand is within the clearance of, where `tips` last put it."""
        mujoco.mj_collision(self.model, self.data)
        return self.data.contact

    def reaching(self, places: dict[int, Array], start: Array, rounds: int = 4) -> Array:
        """The joints near `start` that bring some fingers' tips nearest to places."""
        joints, which = start, list(places)
        for _ in range(rounds):
            miss = (np.array(list(places.values())) - self.tips(joints)[which]).ravel()
            slopes = self.jacobians()[which].reshape(len(miss), -1)
            slopes *= ~np.where(miss @ slopes > 0, joints >= self.high, joints <= self.low)
            step = slopes.T @ np.linalg.solve(slopes @ slopes.T + 1e-4 * np.eye(len(miss)), miss)
            joints = np.clip(joints + step, self.low, self.high)
        return joints

    def pressing(self, joints: Array, forces: dict[int, Array]) -> Array:
        """The targets under which tips that are blocked at `joints` push with forces, or as near as motors can."""
        self.tips(joints)
        slopes = self.jacobians()
        torques = np.sum([force @ slopes[finger] for finger, force in forces.items()], axis=0)
        share = 0.85 / max(np.abs(torques / self.effort).max(), 0.85)
        return np.clip(joints + share * torques / self.stiffness, self.low, self.high)


class Stage:
    """The six joints that carry a hand: x, y, z, yaw, pitch and roll."""

    def __init__(self, world: KitWorld, side: str = "") -> None:
        arm = next(arm for arm in world.control.robot.arms if arm.side == side)
        joints = [world.model.joint(joint.name) for joint in arm.joints]
        self.thing, self.columns = arm.thing, world.control.arm_columns(arm)
        self.qpos = [int(joint.qposadr[0]) for joint in joints]
        self._origin = world.model.body_pos[joints[0].bodyid[0]]
        self._ranges = [joint.range for joint in joints[3:]]

    def pose(self, joints: Array) -> Array:
        (cy, cp, cr), (sy, sp, sr) = np.cos(joints[3:]), np.sin(joints[3:])
        x, y, z = joints[:3] + self._origin
        return np.array(
            [
                [cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr, x],
                [sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr, y],
                [-sp, cp * sr, cp * cr, z],
                [0, 0, 0, 1],
            ]
        )

    def joints(self, pose: Array, near: Array) -> Array:
        """Each angle is wound to be within its range, and then nearest to `near`."""
        angles = math.atan2(pose[1, 0], pose[0, 0]), -math.asin(pose[2, 0]), math.atan2(pose[2, 1], pose[2, 2])
        wound = [
            min((angle - math.tau, angle, angle + math.tau), key=lambda a: (not low <= a <= high, abs(a - now)))
            for angle, now, (low, high) in zip(angles, near[3:], self._ranges, strict=True)
        ]
        return np.array([*pose[:3, 3] - self._origin, *wound])
