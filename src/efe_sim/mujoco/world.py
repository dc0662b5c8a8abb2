"""The part of the World protocol that is the same for every MuJoCo scene."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import mujoco
import numpy as np

from efe_sim.mujoco.export import export
from efe_sim.render.scene import Camera, Scene, matrices
from efe_sim.render.store import Store
from efe_sim.world import Array, Contacts, Mode, UnstableError

_STATE = mujoco.mjtState.mjSTATE_INTEGRATION  # With the warm start, controls, mocap poses and user data.

mujoco.set_mju_user_warning(lambda _: None)  # Warnings are read from the data's counters, not printed to a file.


class MujocoWorld:
    control_dt: float
    modes: Mapping[str, Mode]
    cameras: Mapping[str, Camera]
    sheet: Mapping[str, Any]
    markers: Collection[str] = ()

    def __init__(self, model: Any, data: Any, things: Mapping[str, str], more: Mapping[str, str] | None = None) -> None:
        """`things` names bodies. A thing is its body and all below it that is not another thing.

        `more` gives further bodies to things that are in several pieces.
        """
        self.model, self.data = model, data
        self.bodies = {thing: model.body(body).id for thing, body in things.items()}
        owners = [""] * model.nbody
        named = {body: thing for thing, body in self.bodies.items()}
        named |= {model.body(body).id: thing for body, thing in (more or {}).items()}
        for body in range(1, model.nbody):
            owners[body] = named.get(body, owners[model.body_parentid[body]])
        self.owners = {
            "geom": [owners[body] for body in model.geom_bodyid],
            "site": [owners[body] for body in model.site_bodyid],
            "flex": [owners[body] for body in model.flex_vertbodyid[model.flex_vertadr]],
        }
        self.shape_owners = self.owners["geom"] + self.owners["flex"]
        # For each rope and cloth, the bodies that are its vertices.
        self.soft = dict(
            zip(self.owners["flex"], np.split(model.flex_vertbodyid, model.flex_vertadr[1:]), strict=False)
        )
        self._warnings = data.warning.number
        self._touching: tuple[bytes, Contacts] = (b"", frozenset())

    def simulate(self, substeps: int, watch: Callable[[], None] | None = None) -> None:
        """Step the physics, and leave positions and contacts up to date."""
        with self.guarded():
            if watch:
                for _ in range(substeps):
                    mujoco.mj_step(self.model, self.data)
                    watch()
            else:
                mujoco.mj_step(self.model, self.data, substeps)
            mujoco.mj_forward(self.model, self.data)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Raises UnstableError if the physics blows up within."""
        try:
            yield
        except mujoco.FatalError as error:
            raise UnstableError(str(error)) from None
        if any(counts := self._warnings.tolist()):  # MuJoCo itself would reset the world and go on.
            raise UnstableError(mujoco.mjtWarning(int(np.flatnonzero(counts)[0])).name)

    def touching(self) -> Array:
        """The two shapes of each contact, as places in `shape_owners`: geoms, then flexes."""
        contact = self.data.contact
        return np.where(contact.geom < 0, contact.flex + self.model.ngeom, contact.geom) if self.soft else contact.geom

    def contacts(self) -> Contacts:
        shapes = self.touching()
        if (key := shapes.tobytes()) != self._touching[0]:
            owner = self.shape_owners
            pairs = ((owner[a], owner[b]) for a, b in shapes.tolist())
            self._touching = key, frozenset((min(a, b), max(a, b)) for a, b in pairs if a and b and a != b)
        return self._touching[1]

    def penetration(self) -> float:
        return -min(self.data.contact.dist.tolist(), default=0.0)

    def objects(self) -> dict[str, dict[str, list[float]]]:
        found = {}
        for thing, body in self.bodies.items():
            mujoco.mj_objectVelocity(self.model, self.data, mujoco.mjtObj.mjOBJ_XBODY, body, twist := np.zeros(6), 0)
            found[thing] = {
                "position": self.data.xpos[body].tolist(),
                "quaternion": self.data.xquat[body].tolist(),
                "velocity": twist[3:].tolist(),
                "angular_velocity": twist[:3].tolist(),
            }
        for thing in self.soft:
            points, velocities = self.points(thing), self.velocities(thing)
            middle = {"position": points.mean(axis=0).tolist(), "velocity": velocities.mean(axis=0).tolist()}
            found[thing] |= middle | {"points": points.ravel().tolist()}
        return found

    def points(self, thing: str) -> Array:
        """Where the vertices of a rope or a cloth are, (n, 3)."""
        return self.data.xpos[self.soft[thing]]

    def velocities(self, thing: str) -> Array:
        return self.data.cvel[self.soft[thing], 3:]  # A vertex only slides.

    def state(self) -> Array:
        return np.concatenate((self.data.qpos, self.data.qvel))

    def poses(self) -> Array:
        return np.concatenate((self.data.xpos, self.data.xquat), axis=1)

    def posed(self, moved: Mapping[str, Array]) -> Array:
        """As `poses`, with some things at other 4x4 poses. What is fixed or jointed to one goes with it."""
        poses = self.poses()
        frames, goals = matrices(poses), {self.bodies[thing]: pose for thing, pose in moved.items()}
        shifts: dict[int, Array] = {}
        for body, parent in enumerate(self.model.body_parentid.tolist()):
            if body in goals or parent in shifts:
                shifts[body] = goals[body] @ np.linalg.inv(frames[body]) if body in goals else shifts[parent]
                frame = shifts[body] @ frames[body]
                poses[body, :3] = frame[:3, 3]
                mujoco.mju_mat2Quat(poses[body, 3:], frame[:3, :3].ravel())
        return poses

    def scene(self, store: Store) -> Scene:
        return export(self.model, self.poses(), self.cameras, self.owners, store)

    def save(self) -> Array:
        mujoco.mj_getState(self.model, self.data, snapshot := np.empty(mujoco.mj_stateSize(self.model, _STATE)), _STATE)
        return snapshot

    def restore(self, snapshot: Array) -> None:
        self._warnings[:] = 0
        mujoco.mj_setState(self.model, self.data, snapshot, _STATE)
        mujoco.mj_forward(self.model, self.data)
        mujoco.mj_setState(self.model, self.data, snapshot, _STATE)  # In some versions mj_forward moves the warm start.

    def fingerprint(self) -> str:
        mujoco.mj_saveModel(self.model, None, compiled := np.zeros(mujoco.mj_sizeModel(self.model), np.uint8))
        digest = hashlib.sha256(compiled.data)
        digest.update(self.save().data)
        return digest.hexdigest()
