"""The Shadow hand and the Adroit hand. An action is a target for each servo, scaled to its range."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from efe_sim.ports.lagging import LaggingWorld
from efe_sim.ports.marks import MARKER, Mark
from efe_sim.ports.tools import Tool, at_site
from efe_sim.ports.world import Measure, body, joint, site
from efe_sim.render.scene import Camera
from efe_sim.suites.gymnasium_robotics.making import SIM, make
from efe_sim.world import Array, Mode, Row

FINGERS = {"ff": "first finger", "mf": "middle finger", "rf": "ring finger", "lf": "little finger", "th": "thumb"}
COLOURS = {"red": (1, 0, 0), "green": (0, 0.8, 0), "blue": (0, 0.2, 1), "yellow": (1, 1, 0), "magenta": (1, 0, 1)}
COPY, TURN, TIPS = "goal copy", "turn that is left", "fingertips' combined miss"
_ASIDE = (0.15, 0.0, 0.0)  # From where the object starts to its copy, as upstream draws it.
_NAMES = (
    "WRJ1 swings the wrist sideways and WRJ0 bends it. FF, MF, RF, LF and TH are the first, middle, ring and little "
    "fingers and the thumb, whose joints are numbered from the tip: a finger's J3 spreads it, and the others bend it."
)


class Hand(LaggingWorld):
    default_mode = "joint_position"

    def __init__(
        self, env: Any, things: Mapping[str, str], measures: Mapping[str, Measure], about: str, tools: Sequence[Tool]
    ) -> None:
        model = env.model
        root = model.body(things["hand"]).rootid[0]
        joints = [model.joint(i).name for i in range(model.njnt) if model.body_rootid[model.jnt_bodyid[i]] == root]
        arm = [name for name in joints if name.startswith(("AR", "WR"))]
        super().__init__(env, model, env.data, things, measures, joints, tools, arm)
        self.control_dt, self._substeps = env.dt, round(env.dt / model.opt.timestep)
        self._least, self._most = model.actuator_ctrlrange.T
        self._middle, self._half = (self._most + self._least) / 2, (self._most - self._least) / 2
        gain = model.actuator_gainprm[:, 0] / -model.actuator_biasprm[:, 1]  # Adroit's arm goes 2.5 times as far.
        self.last = np.clip((self.data.ctrl - self._middle) / self._half, -1, 1)
        self.kept.add(self, "last")

        names = [model.actuator(i).name.rpartition("A_")[2] for i in range(model.nu)]
        units = ["m" if name.startswith("ART") else "rad" for name in names]
        dofs = model.jnt_dofadr[model.actuator_trnid[:, 0]]
        of_arm = np.array([name.startswith("AR") for name in names])
        limits = model.jnt_range[model.actuator_trnid[:, 0]]
        low, high = np.where(of_arm, limits.T, (self._least, self._most))

        def sag() -> Array:
            return of_arm * self.data.qfrc_bias[dofs] / -model.actuator_biasprm[:, 1]

        def action(row: Row) -> Row:
            return np.clip(((row + sag()) / gain - self._middle) / self._half, -1, 1).tolist()

        def places() -> Row:
            return np.clip(self.to_ctrl(self.last) * gain - sag(), low, high).tolist()

        self.modes = {
            "joint_position": Mode(
                "A target for each servo. Servos are springs, so a joint stops short of its target under a load.",
                *(names, units, low.tolist(), high.tolist(), action, places),
            ),
            "action": Mode(
                "Upstream's own action: the same targets, each scaled to its range."
                + bool(of_arm.any()) * " Those of the arm overshoot 2.5 times, and do not make up for its weight.",
                *(names, [""] * model.nu, [-1.0] * model.nu, [1.0] * model.nu),
            ),
        }
        self.sheet = {
            "about": f"{about} {_NAMES}",
            "joints": self.ranges(),
            "proprio": {"tool_pose": "x y z qw qx qy qz of a point 5 cm out from the palm"} if tools else {},
            "example": np.round(places(), 2).tolist(),
            "sim": SIM + ".",
        }
        self.sheet["proprio"].update(
            joint_pos="every joint, in the order of the spec's `joints`",
            joint_vel="their velocities",
            joint_effort="their servos' torques and forces",
        )

    def step(self, action: Row, watch: Callable[[], None] | None = None) -> None:
        self.last = np.array(action, float)
        self.data.ctrl = self.to_ctrl(self.last)
        self.simulate(self._substeps, watch)

    def hold(self) -> Row:
        return self.last.tolist()

    def to_ctrl(self, actions: Array) -> Array:
        return self._middle + actions * self._half


def shadow(name: str, seed: int) -> Any:
    """Its goal is well away from the start. Of the two quaternions for the goal, it has the nearer."""
    if name.startswith("HandReach"):
        return make(name, seed, lambda env: np.array_equal(env.goal, env.initial_goal))
    env = make(name, seed, lambda env: abs(env.goal[3:] @ env._get_achieved_goal()[3:]) > math.cos(math.pi / 8))
    env.goal[3:] *= math.copysign(1, env.goal[3:] @ env._get_achieved_goal()[3:])
    return env


class Shadow(Hand):
    def __init__(self, env: Any, thing: str = "") -> None:
        about = (
            "A Shadow hand, fixed palm up with its fingers along -y and its thumb toward -x. It has 24 joints and 20 "
            "servos: a finger's J0 has none, and follows its J1."
        )
        measures: dict[str, Measure] = {}
        super().__init__(env, {"hand": "robot0:hand mount"} | ({thing: "object"} if thing else {}), measures, about, ())
        goal, self._copy = env.goal, None
        if thing:
            self._copy = self.model.body("target").id, np.concatenate([goal[:3] + _ASIDE, goal[3:]])
            self.model.material("material:target").rgba[3] = 1
            self.model.geom("object_hidden").rgba[3] = 0
            self.markers = (COPY,)
            self.owners["geom"][self.model.geom("target").id] = COPY
            pose = self.data.joint("object:joint").qpos
            self.measures = {
                thing: lambda _: pose[:3].tolist(),
                f"{thing}'s height": lambda _: (float(pose[2]),),
                TURN: lambda _: (2 * math.acos(min(max(float(pose[3:] @ goal[3:]), -1.0), 1.0)),),
            }
        else:
            tips = [self.model.site(f"robot0:S_{finger}tip").id for finger in FINGERS]
            self.measures = {TIPS: lambda _: (math.dist(self.data.site_xpos[tips].ravel(), goal),)}
            for (colour, rgb), place in zip(COLOURS.items(), goal.reshape(-1, 3).tolist(), strict=True):
                self.marks[f"{colour} marker"] = [Mark(place, 0.005, colour=(*rgb, 1))]
            self.last = np.clip((self.data.actuator_length - self._middle) / self._half, -1, 1)
        self.settle(1.0)
        middle = (1.05 if thing else 1.0, 0.88, 0.19)
        self.cameras = {
            "front": Camera.looking("fixed, beyond the fingertips; +x is right", (middle[0], 0.56, 0.44), middle),
            "top": Camera.looking("fixed, above; +x is right, +y is up", (middle[0], 0.88, 0.6), middle, up=(0, 1, 0)),
            "side": Camera.looking("fixed, on the thumb's side, behind it", (0.72, 1.05, 0.42), middle),
        }
        self.sheet = {**self.sheet, "sim": SIM + ", and the goal in `.goal`."}

    def to_ctrl(self, actions: Array) -> Array:
        return np.clip(super().to_ctrl(actions), self._least, self._most)

    def poses(self) -> Array:
        """Upstream lets the copy fall for ever, and puts it back whenever it draws a picture."""
        poses = super().poses()
        if self._copy:
            poses[self._copy[0]] = self._copy[1]
        return poses

    def objects(self) -> dict[str, dict[str, list[float]]]:
        if not self._copy:
            return super().objects()
        pose, still = self._copy[1].tolist(), {"velocity": [0.0] * 3, "angular_velocity": [0.0] * 3}
        return super().objects() | {COPY: {"position": pose[:3], "quaternion": pose[3:], **still}}


def _pen_axis(world: Any, name: str) -> Array:
    along = world.data.site(name + "_top").xpos - world.data.site(name + "_bottom").xpos
    return along / np.linalg.norm(along)


def _pen_angle(world: Any) -> Sequence[float]:
    cosine = float(_pen_axis(world, "object") @ _pen_axis(world, "target"))
    return (math.acos(min(max(cosine, -1.0), 1.0)),)


_SLIDES = {"ARTx": "toward -x", "ARTy": "up", "ARTz": "toward +y"}
_TURNS = {"ARRx": "tilts it down", "ARRy": "swings it toward -x", "ARRz": "rolls it about the forearm"}
# For each scene: its things, its measures, and where the cameras look and from how far.
_SCENES: dict[str, tuple[dict[str, str], dict[str, Measure], tuple[float, float, float], float]] = {
    "Door": (
        {"door": "door", "handle": "latch", "frame": "frame"},
        {"door's angle": joint("door_hinge"), "handle's angle": joint("latch"), "handle": site("S_handle")},
        *((0.0, 0.0, 0.25), 1.15),
    ),
    "Hammer": (
        {"hammer": "Object", "nail": "nail", "board": "nail_board"},
        {"hammer": body("Object"), "nail": site("S_target"), "board's face": site("nail_goal")},
        *((-0.05, -0.13, 0.13), 0.7),
    ),
    "Pen": (
        {"pen": "Object", COPY: "target"},
        {"pen": body("Object"), "spot above the palm": site("eps_ball"), "angle between the pens": _pen_angle},
        *((0.08, -0.22, 0.24), 0.45),
    ),
    "Relocate": ({"ball": "Object"}, {"ball": body("Object"), MARKER: site("target")}, (0.0, -0.03, 0.15), 0.9),
}


def adroit(scene: str, seed: int) -> Any:
    return make(f"AdroitHand{scene}-v1", seed)


class Adroit(Hand):
    def __init__(self, env: Any, scene: str) -> None:
        things, measures, middle, far = _SCENES[scene]
        names = env._model_names.joint_names
        arm = [f"{name} slides it {way}" for name, way in _SLIDES.items() if name in names]
        arm += [f"{name} {effect}" for name, effect in _TURNS.items() if name in names]
        about = "An Adroit hand with 24 joints, its fingers along +y, above a table whose top is at z = 0. " + (
            f"It starts palm down, on an arm: {', '.join(arm)}." if arm else "It is fixed palm up."
        )
        things = {"hand": "forearm", "table": "table", **things}
        super().__init__(env, things, {"hand": site("S_grasp"), **measures}, about, [at_site("S_grasp")])
        if MARKER in measures:
            self.marks[MARKER] = [Mark(self.data.site("target").xpos.tolist())]
        if COPY in things:
            self.markers = (COPY,)
            self.model.geom("pen").rgba[3] = self.model.geom("target").rgba[3] = 1
        self.settle(1.0)

        def view(about: str, *offset: float, up: Sequence[float] = (0, 0, 1)) -> Camera:
            return Camera.looking(about, np.add(middle, np.multiply(offset, far)).tolist(), middle, up=up)

        self.cameras = {
            "left": view("fixed, on the hand's left, looking forward and right", -0.75, -0.55, 0.5),
            "right": view("fixed, on the hand's right, looking forward and left", 0.85, -0.5, 0.35),
            "top": view("fixed, above; +x is right and +y is up", 0, -0.15, 1.15, up=(0, 1, 0)),
        }
