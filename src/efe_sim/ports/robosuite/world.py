"""A robosuite environment as a World. It steps the same physics, without upstream's observations and rewards."""

import hashlib
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import mujoco
import numpy as np

from efe_sim.mujoco.export import export
from efe_sim.ports.robosuite.arms import OLD, REACH, TURN, arms_of
from efe_sim.ports.world import Measure, PortWorld
from efe_sim.render.scene import Camera, Scene
from efe_sim.render.store import Store
from efe_sim.world import Array, Mode, Row

SETTLING_STEPS = 20  # Upstream drops objects onto the table and starts with the fingers half open.
OUT_OF_SIGHT = (0.0, 0.0, -1.0)  # Under the floor.
_SPEED, _TURN_SPEED = 0.25, 1.5  # Any faster, and the hand would lag its target by more than one action can span.
_ROOM = (-1.5, -1.5, 0.0), (1.5, 1.5, 2.2)


class RobosuiteWorld(PortWorld):
    base_mode, default_mode = "osc_delta", "tool_pose"
    groups = (1,)

    def __init__(
        self, env: Any, things: Mapping[str, str], measures: Mapping[str, Measure], hands: Sequence[str]
    ) -> None:
        """`hands` names each arm's gripper, as a thing and as a point. A suite adds cameras and the sheet's `about`."""
        self.arms = arms = arms_of(env)
        grippers = {hand: arm.gripper.root_body for hand, arm in zip(hands, arms, strict=True)}
        points = {hand: _tool_point(index) for index, hand in enumerate(hands)}
        joints = [joint for arm in arms for joint in arm.joints]
        super().__init__(
            *(env, env.sim.model._model, env.sim.data._data, grippers | dict(things), points | dict(measures)),
            *(joints + [joint for arm in arms for joint in arm.gripper.joints], [arm.pose for arm in arms], joints),
        )
        self.control_dt = env.control_timestep
        self.unseen: list[int] = []  # Bodies that are no part of the scene, wherever upstream keeps them.
        self._substeps = int(env.control_timestep / env.model_timestep)
        self._gripping = [arm for arm in arms if arm.gripper.dof]
        owners = np.where(self.model.geom_contype | self.model.geom_conaffinity, self.owners["geom"], "")
        self._solid = {thing: np.flatnonzero(owners == thing) for thing in self.bodies}
        for _ in range(SETTLING_STEPS):
            self._actuate(self.open_hands())
        for arm in arms:
            self.kept.add(arm.controller, "goal_pos", "goal_ori")
            self.kept.add(arm.gripper, "current_action")

        prefixes = [hand.split()[0] + "_" if len(hands) > 1 else "" for hand in hands]
        self.modes = {"tool_pose": self._tool_pose_mode(prefixes), "osc_delta": self._native_mode(prefixes)}
        each = " (each arm's in turn)" if len(arms) > 1 else ""
        fingers = {"gripper": f"the fingers' opening, from 0 (closed) to 1{each}"} if self._gripping else {}
        self.sheet = {
            "joints": self.ranges(),
            "proprio": {
                "tool_pose": f"x y z qw qx qy qz of the tool frame{each}",
                **fingers,
                "wrench": f"the force and torque that the wrist puts on the hand, in the wrist sensor's frame{each}",
                "joint_pos": "the arm joints, then any finger joints",
                "joint_vel": "their velocities",
                "joint_effort": "the torques and forces of their motors",
            },
            "example": [round(value, 2) for value in self._target()],
            "sim": "upstream's own robosuite environment; MuJoCo's model and data are `.sim.model._model` and "
            "`.sim.data._data`. That model has no visual meshes or textures; `.whole_xml` is the one that does.",
        }

    def open_hands(self) -> Array:
        action = np.zeros(self.sim.action_dim)
        action[[arm.grip_column for arm in self._gripping]] = -1
        return action

    def step(self, action: Row, watch: Callable[[], None] | None = None) -> None:
        self._actuate(np.array(action, float), watch)

    def stepped(self) -> None:
        """Called where upstream computes its reward, with the positions that it then sees."""

    def hold(self) -> Row:
        action = np.array(self._toward(self._target()))
        action[[arm.grip_column for arm in self._gripping]] = 0
        return action.tolist()

    def proprio(self) -> dict[str, list[float]]:
        fingers = {"gripper": [arm.opening() for arm in self._gripping]} if self._gripping else {}
        return super().proprio() | fingers | {"wrench": [value for arm in self.arms for value in arm.wrench()]}

    def boxes(self, thing: str) -> tuple[Array, Array]:
        """The lowest and highest corner of each solid geom of a thing, along the world's axes."""
        geoms = self._solid[thing]
        turns, local = self.data.geom_xmat[geoms].reshape(-1, 3, 3), self.model.geom_aabb[geoms]
        centres = self.data.geom_xpos[geoms] + np.einsum("nij,nj->ni", turns, local[:, :3])
        halves = np.einsum("nij,nj->ni", np.abs(turns), local[:, 3:])
        return centres - halves, centres + halves

    def extent(self, thing: str) -> tuple[Array, Array]:
        low, high = self.boxes(thing)
        return low.min(axis=0), high.max(axis=0)

    def poses(self) -> Array:
        poses = super().poses()
        poses[self.unseen, :3] = OUT_OF_SIGHT
        return poses

    def scene(self, store: Store) -> Scene:
        whole = mujoco.MjModel.from_xml_string(self.sim.whole_xml)
        whole.site_rgba[:, 3] = 0
        return export(whole, self.poses(), self.cameras, self.owners, store, self.groups)

    def fingerprint(self) -> str:
        return hashlib.sha256((super().fingerprint() + self.sim.whole_xml).encode()).hexdigest()

    def _actuate(self, action: Array, watch: Callable[[], None] | None = None) -> None:
        model, data = self.model, self.data
        with self.guarded():
            for substep in range(self._substeps):
                mujoco.mj_step1(model, data)
                if substep == 0:
                    self.sim._pre_action(action, True)
                for arm in self.arms:
                    arm.drive(action) if substep else arm.aim()
                mujoco.mj_step2(model, data)
                if watch:
                    watch()
            self.stepped()
            self.refresh()

    def _target(self) -> Row:
        return [value for arm in self.arms for value in arm.target()]

    def _toward(self, row: Row) -> Row:
        action = np.zeros(self.sim.action_dim)
        for arm, own in zip(self.arms, np.reshape(row, (len(self.arms), -1)), strict=True):
            arm.toward(own, action)
        return action.tolist()

    def _tool_pose_mode(self, prefixes: Sequence[str]) -> Mode:
        count, width = len(prefixes), 7 + bool(self._gripping)
        fingers = self._gripping[0].grip_step if self._gripping else 1
        about = (
            "The target for the tool frame, in the world frame. The hand is drawn toward it as if by a spring, lags "
            f"it by 0.2 s, and settles in 0.5 s; one row draws it at most {REACH * 100:g} cm and {TURN:g} rad."
        )
        if self._gripping:
            about += (
                f" The fingers' target goes from 0 (closed) to 1 (open) in steps of {fingers:g}, one a row. They are "
                "springs too: to grip, ask for 0."
            )
        return Mode(
            about,
            [prefix + name for prefix in prefixes for name in (*"xyz", "qw", "qx", "qy", "qz", "gripper")[:width]],
            ("m", "m", "m", "", "", "", "", "")[:width] * count,
            (*_ROOM[0], -1.0, -1.0, -1.0, -1.0, 0.0)[:width] * count,
            (*_ROOM[1], 1.0, 1.0, 1.0, 1.0, 1.0)[:width] * count,
            self._toward,
            self._target,
            (*[_SPEED] * 3, *[_TURN_SPEED] * 4, fingers / self.control_dt)[:width] * count,
            range(3, width * count, width),
        )

    def _native_mode(self, prefixes: Sequence[str]) -> Mode:
        columns = [""] * self.sim.action_dim
        for prefix, arm in zip(prefixes, self.arms, strict=True):
            columns[arm.columns] = [prefix + name for name in ("dx", "dy", "dz", "rx", "ry", "rz")]
            if arm.grip_column is not None:
                columns[arm.grip_column] = prefix + "grip"
        about = (
            f"robosuite's own OSC_POSE action: the target's offset from where the hand is, in units of "
            f"{REACH * 100:g} cm, and its turn as a rotation vector, in units of {TURN:g} rad, along the axes of "
            + ("the world." if OLD else "the arm's own base.")
            + (" A positive grip closes by one step, a negative one opens, and 0 holds." if self._gripping else "")
        )
        return Mode(about, columns, [""] * len(columns), [-1.0] * len(columns), [1.0] * len(columns))


def _tool_point(index: int) -> Measure:
    return lambda world: world.data.site_xpos[world.arms[index].site].tolist()


def wrist_camera(world: RobosuiteWorld, index: int = 0) -> Camera:
    """Upstream's own, on one arm's hand."""
    arm = world.arms[index]
    names = [name for name in arm.robot.robot_model.cameras if "eye_in" in name]
    side = "left" if len(names) > 1 and index else "right"
    name = next(name for name in names if len(names) == 1 or side in name)
    return world.camera(name, "on the hand, looking along the fingers")


def around(middle: Sequence[float], distance: float = 1.0, side: float = 70) -> dict[str, Camera]:
    """Fixed cameras around the work, two of them so many degrees to each `side`."""

    def at(about: str, azimuth: float, elevation: float) -> Camera:
        azimuth, elevation = math.radians(azimuth), math.radians(elevation)
        way = np.array([math.cos(azimuth), math.sin(azimuth), math.tan(elevation)]) * math.cos(elevation)
        return Camera.looking(about, (middle + distance * way).tolist(), middle)

    return {
        "front": at("fixed, looking along -x and down; +y is right", 0, 40),
        "left": at("fixed, on the +y side", side, 35),
        "right": at("fixed, on the -y side", -side, 35),
    }
