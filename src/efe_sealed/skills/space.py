"""Asks how near a robot would be to the scene, on a copy of the world."""

import copy
from collections.abc import Collection, Mapping, Sequence

import mujoco
import numpy as np

from efe_sim.kit import geometry
from efe_sim.kit.things import Thing
from efe_sim.kit.world import KitWorld
from efe_sim.world import Array

CLEARANCE = 0.02  # The furthest that it looks.
_OWN_OVERLAP = 0.001


class Space:
    def __init__(self, world: KitWorld) -> None:
        self._world, self._model = world, copy.copy(world.model)
        self._model.flex_contype = self._model.flex_conaffinity = 0  # Rope and cloth give way.
        self._data = mujoco.MjData(self._model)
        self._owners = np.array(world.owners["geom"])
        self._solid = (world.model.geom_contype | world.model.geom_conaffinity) != 0
        self._robot = ["robot", *(arm.thing for arm in world.control.robot.arms)]

    def refresh(self, carried: Mapping[str, str], touch: Collection[Thing] = ()) -> None:
        """Take the world as it is now. `carried` maps things to the tools that carry them; hands may `touch` some."""
        world, model = self._world, self._model
        self._qpos = world.data.qpos.copy()
        self._data.mocap_pos = world.data.mocap_pos
        self._carried = [
            (model.jnt_qposadr[model.body_jntadr[world.bodies[name]]], tool, self._relative(name, tool))
            for name, tool in carried.items()
        ]
        roots = model.body_rootid[[world.bodies[name] for name in (*self._robot, *carried)]]
        self._moving = np.isin(model.body_rootid[model.geom_bodyid], roots) | (self._owners == "robot")
        self._load = np.isin(model.body_rootid[model.geom_bodyid], roots[len(self._robot) :])
        self._hands = self._moving & (self._owners != "robot")
        self._touchable = np.isin(self._owners, [thing.name for thing in touch])
        self._ground = (self._owners == "floor") & bool(world.control.robot.base)
        # Only pairs with something that moves are looked at, out to the clearance.
        model.geom_contype, model.geom_conaffinity = self._moving & self._solid, self._solid
        model.geom_margin = CLEARANCE * ~self._moving
        for field in ("contype", "conaffinity", "margin"):
            of_bodies = getattr(model, "body_" + field)
            of_bodies[:] = 0
            np.maximum.at(of_bodies, model.geom_bodyid, getattr(model, "geom_" + field))

    def gap(self, row: Array, joints: Mapping[str, float] | None = None) -> float:
        """The least distance to the scene at a `joint_position` row, with some of the scene's joints moved."""
        model, data, control = self._model, self._data, self._world.control
        data.qpos = self._qpos
        data.qpos[control.qpos] = row[control.joint_columns]
        for name, position in (joints or {}).items():
            data.joint(name).qpos = position
        mujoco.mj_kinematics(model, data)
        for address, tool, relative in self._carried:
            data.qpos[address : address + 7] = geometry.flat(tool_frame(data, tool) @ relative)
        if self._carried:
            mujoco.mj_kinematics(model, data)
        mujoco.mj_collision(model, data)

        pairs, distances = data.contact.geom, data.contact.dist
        hands, own = self._hands[pairs], self._moving[pairs].all(axis=1)
        allowed = (hands & self._touchable[pairs[:, ::-1]]).any(axis=1)
        allowed |= (self._ground[pairs] & ~hands[:, ::-1]).any(axis=1)
        same = self._owners[pairs[:, 0]] == self._owners[pairs[:, 1]]
        allowed |= hands.all(axis=1) & (same | self._load[pairs].any(axis=1))
        counted = np.where(own, np.where(distances < -_OWN_OVERLAP, distances, CLEARANCE), distances)
        counted[allowed] = CLEARANCE
        self.nearest: Sequence[str] = self._owners[pairs[counted.argmin()]].tolist() if len(counted) else ()
        return float(counted.min(initial=CLEARANCE))

    def _relative(self, name: str, tool: str) -> Array:
        return np.linalg.inv(tool_frame(self._world.data, tool)) @ self._world.pose(self._world[name])


def tool_frame(data: "mujoco.MjData", tool: str) -> Array:
    site, frame = data.site(tool), np.eye(4)
    frame[:3, :3], frame[:3, 3] = site.xmat.reshape(3, 3), site.xpos
    return frame
