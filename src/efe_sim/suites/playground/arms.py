"""The Panda and ALOHA as Worlds, with a mode for the poses of their tools."""

import math
from collections.abc import Mapping, Sequence

import mujoco
import numpy as np

from efe_sim.ports.steps import Chain
from efe_sim.ports.tools import at_site
from efe_sim.render.scene import Camera
from efe_sim.suites.playground.setups import Setup
from efe_sim.suites.playground.world import Playground
from efe_sim.world import Array, Mode, Row

_COLUMNS = ("x", "y", "z", "qw", "qx", "qy", "qz", "gripper")
_TOOL = "The tool's point is between the fingertips; the fingers point along its z axis and close along its y axis."


class Arms(Playground):
    default_mode = "tool_pose"

    def __init__(self, setup: Setup, about: str, things: Mapping[str, str], sides: Sequence[str], speed: float) -> None:
        """`sides` are the prefixes of the arms' names, and `speed` is that of waypoint moves, in m/s."""
        sites = [side + "gripper" for side in sides]
        super().__init__(setup, f"{about} {_TOOL}", things, list(map(at_site, sites)), lambda j: "finger" not in j)
        model, arms = self.model, len(sides)
        driven = np.reshape(self.modes[self.base_mode].columns, (arms, -1))
        self._chains = [Chain(model, names[:-1].tolist(), site) for names, site in zip(driven, sites, strict=True)]
        self._places, self._rates = (
            by_joint[model.actuator_trnid[:, 0]].reshape(arms, -1) for by_joint in (model.jnt_qposadr, model.jnt_dofadr)
        )
        self._shut, self._open = self.low.reshape(arms, -1)[:, -1], self.high.reshape(arms, -1)[:, -1]
        self.modes["tool_pose"] = Mode(
            "Each tool's pose in the world, and its gripper: 0 closed, 1 open. The arm goes as near as it can reach, "
            "makes up for its own weight, and avoids nothing.",
            [side + column for side in sides for column in _COLUMNS],
            (["m"] * 3 + [""] * 5) * arms,
            ([-2.0] * 3 + [-1.0] * 4 + [0.0]) * arms,
            ([2.0] * 3 + [1.0] * 5) * arms,
            self._toward,
            self._aimed,
            ([speed] * 3 + [4 * speed] * 4 + [3.0]) * arms,
            range(3, 8 * arms, 8),
        )
        self.sheet["proprio"]["tool_pose"] = "x y z qw qx qy qz of each tool"
        self.sense("gripper", "each opening, from 0 to about 1", lambda: self._share(self.data.qpos[self._places]))

    def ready(self) -> None:
        """Call it once the start is set."""
        self.sheet["example"] = (np.round(self._aimed(), 3) + 0).tolist()

    def _share(self, joints: Array) -> Array:
        return (joints[:, -1] - self._shut) / (self._open - self._shut)

    def _sag(self) -> Array:
        return self.data.qfrc_bias[self._rates] / self.model.actuator_gainprm[:, 0].reshape(self._rates.shape)

    def _aimed(self) -> Row:
        targets = self.target.reshape(self._rates.shape)
        poses = [chain.pose(joints[:-1]) for chain, joints in zip(self._chains, targets - self._sag(), strict=True)]
        return np.column_stack([poses, self._share(targets)]).ravel().tolist()

    def _toward(self, row: Row) -> Row:
        wanted, sag = np.reshape(row, (-1, 8)), self._sag()[:, :-1]
        starts = zip(self._chains, wanted, self.target.reshape(self._rates.shape)[:, :-1] - sag, strict=True)
        joints = np.array([chain.approach(pose[:7], start, 2) for chain, pose, start in starts]) + sag
        grips = self._shut + wanted[:, 7] * (self._open - self._shut)
        return np.column_stack([joints, grips]).ravel().clip(self.low, self.high).tolist()


def panda(setup: Setup, things: Mapping[str, str], height: float) -> Arms:
    """`height` is where the cameras look."""
    about = "A Franka Panda arm, whose base is at the origin on a floor at z = 0. Its fingers open to 8 cm."
    world, at = Arms(setup, about, {"gripper": "hand", **things}, [""], 0.3), (0.42, 0, height)
    world.cameras = {
        "left": Camera.looking("fixed, on the +y side", (0.3, 1.15, height + 0.55), at, 55),
        "right": Camera.looking("fixed, on the -y side, further along +x", (1.1, -0.95, height + 0.5), at, 55),
        "wrist": Camera.looking(
            "on the hand; the tool's +x is up", (0.06, 0, 0.03), (0, 0, 0.2), 80, (1, 0, 0), world.bodies["gripper"]
        ),
    }
    return world


def aloha(setup: Setup, things: Mapping[str, str]) -> Arms:
    about = (
        "ALOHA 2: two arms of six joints that face each other over a table at z = 0. The left one stands at x = -0.469 "
        "and the right one at x = 0.469. Their servos are soft, and lag by about 0.1 s."
    )
    hands = {f"{side} gripper": f"{side}/gripper_link" for side in ("left", "right")}
    world = Arms(setup, about, {**hands, **things}, ["left/", "right/"], 0.15)
    for side in ("left", "right"):  # Upstream's frame has the fingers along x.
        site = world.model.site(f"{side}/gripper")
        site.quat, site.sameframe = (0, math.sqrt(0.5), 0, math.sqrt(0.5)), mujoco.mjtSameFrame.mjSAMEFRAME_NONE.value
    world.cameras = {
        "front": Camera.looking("fixed, on the -y side; +x is right", (0, -0.75, 0.5), (0, 0, 0.12), 50),
        "top": Camera.looking("fixed, above the table; +x is right", (0, -0.15, 0.95), (0, 0, 0), 50, (0, 1, 0)),
        **{f"{side}_wrist": world.camera(f"wrist_cam_{side}", f"on the {side} hand", 58) for side in ("left", "right")},
    }
    return world
