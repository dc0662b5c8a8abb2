"""A compiled scene as a World."""

import math
from collections.abc import Callable
from typing import Any

import mujoco
import numpy as np

from efe_sim.kit import geometry
from efe_sim.kit.geometry import Vector
from efe_sim.kit.scene import Scene
from efe_sim.kit.things import Thing
from efe_sim.mujoco.world import MujocoWorld
from efe_sim.render.scene import Camera
from efe_sim.robots.control import Control
from efe_sim.robots.robot import Lens
from efe_sim.world import Array, Mark, Reading, Row

OVERLAP = "deepest overlap between any two solids"
_SETTLING = 1.0  # Seconds before the start, in which grippers open and things come to rest.


class KitWorld(MujocoWorld):
    """Its quantities: each thing's position, `.quat` and `.speed` (m/s, rad/s); each joint's position; each measure.

    A rope or a cloth is at the mean of its vertices, and has their mean speed: one in a crease may quiver for ever.
    """

    def __init__(self, scene: Scene) -> None:
        model = scene.compile()
        robot, self.things, self.secret, self._scene = scene.robot, scene.things, scene.secret, scene
        self._marks: list[Mark] = []
        bodies = {name: thing.body.name for name, thing in self.things.items()} | {a.thing: a.hand for a in robot.arms}
        roots = [model.body(b).name for b in range(1, model.nbody) if not model.body_parentid[b]]
        own = [name for name in roots if name not in bodies.values()]
        super().__init__(model, mujoco.MjData(model), bodies | {"robot": own[0]}, dict.fromkeys(own, "robot"))
        self.sim, self.control_dt = self, robot.control_dt
        self.substeps = round(robot.control_dt / model.opt.timestep)
        self.control = Control(robot, model, self.data)
        self.modes, self.base_mode = self.control.modes, self.control.base_mode
        self.default_mode = "tool_pose" if robot.arms else self.base_mode
        self.cameras = scene.cameras | {name: self._mounted(lens) for name, lens in robot.cameras.items()}
        if not self.cameras:
            raise ValueError("the scene has no camera; add one with `scene.camera`")

        self._tools = {arm.thing: self.data.site(arm.thing).xpos for arm in robot.arms}
        self._ids = np.array(list(self.bodies.values()))
        self._roots = model.body_rootid[self._ids]
        self._keys = [(name, name + ".quat", name + ".speed") for name in self.bodies]
        self._joints = {t.joint.name: model.joint(t.joint.name).qposadr[0] for t in self.things.values() if t.joint}
        self._start()
        self.sheet = self.control.sheet() | {
            "example": self._example(),
            "sim": "has MuJoCo's `.model` and `.data`; the scene's source is in `efe_sim.suites`.",
        }
        self.sheet["proprio"] |= {name: about for name, (about, _) in scene.sensors.items()}
        self.sheet["about"] += self._whereabouts()

    def __getitem__(self, name: str) -> Any:
        """A thing, by name."""
        if name not in self.things:
            raise KeyError(f"the scene has no {name!r}; it has {', '.join(self.things)}")
        return self.things[name]

    def pose(self, thing: Thing) -> Array:
        """Where a thing is now, 4x4."""
        body = self.bodies[thing.name]
        return geometry.pose(self.data.xpos[body], self.data.xquat[body])

    def position(self, thing: Thing) -> float:
        """How far a jointed thing has turned or slid."""
        assert thing.joint
        return float(self.data.qpos[self._joints[thing.joint.name]])

    def move(self, effect: Thing, to: Vector) -> None:
        self.data.mocap_pos[self.model.body_mocapid[self.bodies[effect.name]]] = to

    def mark(self, mark: Mark) -> None:
        """Say that a process has changed these pixels of a surface, so that the record has them."""
        self._marks.append(mark)

    @property
    def can_be_batched(self) -> bool:
        """All of its state is MuJoCo's, and nothing runs between physics steps."""
        return not (self._scene.kept or self._scene.tickers or self.soft)

    def command(self, action: Row) -> None:
        """All that comes before a control step's physics."""
        self._marks = []
        self.control.command(self._scene.relay(self, action) if self._scene.relay else action)
        self.control.target[:] = action
        for process in self._scene.processes:
            process(self)

    def step(self, action: Row, watch: Callable[[], None] | None = None) -> None:
        self.command(action)

        def tick() -> None:
            for ticker in self._scene.tickers:
                ticker(self)
            if watch:
                watch()

        self.simulate(self.substeps, tick if self._scene.tickers else watch)

    def hold(self) -> Row:
        return self.control.hold()

    def read(self) -> Reading:
        data = self.data
        places, twists = data.xpos[self._ids], data.cvel[self._ids]
        arms, spin = places - data.subtree_com[self._roots], twists[:, :3]
        twists[:, 3:] += spin[:, _NEXT] * arms[:, _LAST] - spin[:, _LAST] * arms[:, _NEXT]
        speeds = np.hypot.reduce(twists.reshape(-1, 2, 3), axis=2)[:, ::-1]
        quantities: dict[str, Any] = {}
        for keys, *values in zip(
            self._keys, places.tolist(), data.xquat[self._ids].tolist(), speeds.tolist(), strict=True
        ):
            quantities.update(zip(keys, values, strict=True))
        for name in self.soft:
            quantities[name] = self.points(name).mean(axis=0).tolist()
            quantities[name + ".speed"] = float(np.linalg.norm(self.velocities(name), axis=1).mean()), 0.0
        quantities |= {name: point.tolist() for name, point in self._tools.items()}
        quantities |= {name: (float(data.qpos[address]),) for name, address in self._joints.items()}
        quantities |= {name: (float(read(self)),) for name, read in self._scene.measures.items()}
        quantities[OVERLAP] = (self.penetration(),)
        return Reading(quantities, self.contacts(), self._scene.surfaces, self._marks)

    def penetration(self) -> float:
        """Not of rope or cloth into what is fixed: one that falls sinks in by a step's travel, and comes out again."""
        if not self.soft:
            return super().penetration()
        contact = self.data.contact
        first, second = contact.geom.T  # A flex is -1, and comes second.
        landed = (first >= 0) & (second < 0) & (self.model.body_weldid[self.model.geom_bodyid[first]] == 0)
        return -float(contact.dist[~landed].min(initial=0))

    def save(self) -> Array:
        kept = b"".join(array.tobytes() for array in self._scene.kept)
        return np.concatenate([np.frombuffer(kept + bytes(-len(kept) % 8)), super().save()])

    def restore(self, snapshot: Array) -> None:
        used = 0
        for array in self._scene.kept:
            array.flat, used = snapshot.view(np.uint8)[used : used + array.size], used + array.size
        self._marks = []
        super().restore(snapshot[math.ceil(used / 8) :])

    def proprio(self) -> dict[str, list[float]]:
        readings = self.control.proprio()
        readings |= {name: np.asarray(read(self), float).tolist() for name, (_, read) in self._scene.sensors.items()}
        if self._scene.blur:
            self._scene.blur(self, readings)
        return readings

    def objects(self) -> dict[str, dict[str, list[float]]]:
        shown = [*self.things, *(["robot"] if self.control.robot.trunk else [])]
        found = {name: state for name, state in super().objects().items() if name in shown}
        for name, thing in self.things.items():
            if thing.joint:
                found[name]["joint"] = [self.position(thing)]
        return found

    def fk(self, joints: Array) -> Array:
        return self.control.fk(joints)

    def ik(self, pose: Array) -> Array | None:
        return self.control.ik(pose)

    def _start(self) -> None:
        scene = self._scene
        assert scene.robot_place
        (x, y, _), heading = scene.robot_place
        self.control.go_home((x, y, heading), scene.robot_joints)
        for name, position in scene.begins.items():
            self.data.joint(name).qpos = position
        mujoco.mj_forward(self.model, self.data)
        for prepare in scene.preparations:
            prepare(self)
        for _ in range(round(_SETTLING / self.control_dt)):
            self.control.command(self.hold())
            self.simulate(self.substeps)
        self.data.time = 0

    def _mounted(self, lens: Lens) -> Camera:
        if lens.body in self.bodies and (site := self.model.site(lens.body)):
            frame, body = geometry.pose(site.pos, site.quat), int(site.bodyid[0])
        else:
            frame, body = np.eye(4), self.model.body(lens.body).id
        eye, at = geometry.apply(frame, np.array([lens.eye, lens.at])).tolist()
        return Camera.looking(lens.about, eye, at, lens.fovy, (frame[:3, :3] @ lens.up).tolist(), body)

    def _example(self) -> list[float]:
        current = self.modes[self.default_mode].current
        row = list(current() if current else self.hold())
        if self.default_mode == "tool_pose":
            row[2] += 0.03
        return row

    def _whereabouts(self) -> str:
        assert self._scene.robot_place
        at, heading = self._scene.robot_place
        if self.control.robot.base or self.control.robot.trunk:
            return " The floor is at z = 0."
        x, y, z = (round(value, 3) + 0 for value in at)
        return (
            f" It is mounted at ({x:g}, {y:g}, {z:g}) with a heading of {heading:.3g} from +x; the floor is at z = 0."
        )


_NEXT, _LAST = [1, 2, 0], [2, 0, 1]
