"""An upstream MuJoCo environment as a World."""

import hashlib
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import mujoco
import numpy as np

from efe_sim.mujoco.export import export
from efe_sim.mujoco.world import MujocoWorld
from efe_sim.ports.kept import Kept
from efe_sim.ports.marks import Mark, marked
from efe_sim.ports.tools import Tool, Tools
from efe_sim.render.scene import Camera, Scene, matrices
from efe_sim.render.store import Store
from efe_sim.world import Array, Reading

type Measure = Callable[[Any], Sequence[float]]  # A quantity, as a list of floats, from the World.


class PortWorld(MujocoWorld):
    """A port adds `step`, `hold`, `control_dt`, `modes`, `base_mode`, `default_mode`, `cameras` and `sheet`.

    Its `step` calls `simulate`. Where upstream does not end its step with `mj_forward`, it steps as upstream does
    inside `with self.guarded():`, and then calls `refresh`. State outside MuJoCo's data goes into `kept`.
    """

    groups: Collection[int] = (0, 1, 2)  # The geom groups that cameras see.

    def __init__(
        self,
        sim: Any,
        model: Any,
        data: Any,
        things: Mapping[str, str],
        measures: Mapping[str, Measure],
        joints: Sequence[str],
        tools: Sequence[Tool] = (),
        arm: Sequence[str] | None = None,
        more: Mapping[str, str] | None = None,
    ) -> None:
        """`joints` are the robot's hinges and slides, and `arm` those that move its tools, if not all.

        Upstream's sites are hidden, as most are a reward's helpers; `marks` shows goals instead.
        """
        super().__init__(model, data, things, more)
        self.sim, self.measures, self.joints = sim, dict(measures), list(joints)
        self.tools = Tools(model, data, tools, joints, joints if arm is None else arm)
        self.kept = Kept()
        self.marks: dict[str, Sequence[Mark]] = {}  # A marker's place is that of its first mark.
        self.markers = self.marks.keys()
        self._qpos = np.array([model.joint(name).qposadr[0] for name in joints], int)
        self._dofs = np.array([model.joint(name).dofadr[0] for name in joints], int)
        model.site_rgba[:, 3] = 0

    def refresh(self) -> None:
        """Bring positions and contacts up to date, without the effect on the warm start that some versions have."""
        warm = self.data.qacc_warmstart.copy()
        mujoco.mj_forward(self.model, self.data)
        self.data.qacc_warmstart = warm

    def camera(self, name: str, about: str, fovy: float | None = None) -> Camera:
        """One of the model's own cameras. `fovy` is in degrees."""
        own = self.model.camera(name)
        pose = matrices(np.array([[*own.pos, *own.quat]]))[0] * (1, -1, -1, 1)
        return Camera(about, int(own.bodyid[0]), pose.tolist(), math.radians(fovy or own.fovy[0]))

    def ranges(self) -> dict[str, list[float]]:
        """For the sheet's `joints`; a joint without limits has none."""
        joints = map(self.model.joint, self.joints)
        return {each.name: each.range.tolist() if each.limited[0] else [] for each in joints}

    def read(self) -> Reading:
        return Reading({name: measure(self) for name, measure in self.measures.items()}, self.contacts())

    def proprio(self) -> dict[str, list[float]]:
        data, poses = self.data, self.tools.poses(self.data)
        return ({"tool_pose": poses} if poses else {}) | {
            "joint_pos": data.qpos[self._qpos].tolist(),
            "joint_vel": data.qvel[self._dofs].tolist(),
            "joint_effort": self.efforts()[self._dofs].tolist(),
        }

    def efforts(self) -> Array:
        """For every degree of freedom."""
        return self.data.qfrc_actuator

    def objects(self) -> dict[str, dict[str, list[float]]]:
        """A thing's position is the point that the rule uses, where a quantity has its name."""
        found, points = super().objects(), self.read().quantities
        for name, (mark, *_) in self.marks.items():
            frame = self.data.xpos[mark.body], self.data.xquat[mark.body]
            local = np.array(mark.position, float), np.array(mark.quaternion, float)
            mujoco.mju_mulPose(place := np.empty(3), turn := np.empty(4), *frame, *local)
            still = {"velocity": [0.0] * 3, "angular_velocity": [0.0] * 3}
            found[name] = {"position": place.tolist(), "quaternion": turn.tolist(), **still}
        for name in found.keys() & points.keys():
            found[name]["position"] = list(points[name])
        return found

    def scene(self, store: Store) -> Scene:
        scene = export(self.model, self.poses(), self.cameras, self.owners, store, self.groups)
        return marked(scene, ((name, mark) for name, marks in self.marks.items() for mark in marks))

    def save(self) -> Array:
        return self.kept.after(super().save())

    def restore(self, snapshot: Array) -> None:
        super().restore(self.kept.restore(snapshot))

    def fingerprint(self) -> str:
        return hashlib.sha256(repr((super().fingerprint(), self.marks)).encode()).hexdigest()

    def fk(self, joints: Array) -> Array:
        return self.tools.fk(joints)

    def ik(self, pose: Array) -> Array | None:
        return self.tools.ik(pose)


def body(name: str) -> Measure:
    return lambda world: world.data.body(name).xpos.tolist()


def site(name: str) -> Measure:
    return lambda world: world.data.site(name).xpos.tolist()


def joint(name: str, sign: int = 1) -> Measure:
    return lambda world: (sign * world.data.joint(name).qpos.item(),)


def fixed(values: Array | Sequence[float]) -> Measure:
    constant = [float(value) for value in values]
    return lambda _: constant
