"""An upstream environment as a World. It steps the same physics, without computing upstream's shaped reward."""

import math
import pickle
import zlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from metaworld.env_dict import ALL_V3_ENVIRONMENTS
from metaworld.types import Task

from efe_sim.ports.marks import MARKER, Mark
from efe_sim.ports.world import Measure, PortWorld
from efe_sim.render.scene import Camera
from efe_sim.world import Array, Mode, Row

SETTLING_STEPS = 40  # Upstream drops some objects onto the table; the frozen start is after they have landed.
OPEN_HAND = (0.0, 0.0, 0.0, -1.0)
_FINGERTIPS = (0.0, 0.0, -0.0488)  # From the mocap target: 45 mm of hand, which hangs 3.8 mm low under gravity.
_HAND_SPEED = 0.4
_ARM, _FINGERS = [f"right_j{i}" for i in range(7)], ["r_close", "l_close"]
_ABOUT = (
    "A Sawyer arm with a two-finger gripper, its base at the origin. The table is in front of it (+y), "
    "with its top at or a little above z = 0; +x is to the robot's right. The gripper always points down, and its "
    "fingers, 9 cm long, close along y from a gap of 8.8 cm to one of 1.8 cm. The arm has no joint control: the hand "
    "is drawn toward a target position as if by a spring, so it lags a moving target and needs about 0.3 s to settle."
)


def upstream(name: str, seed: int) -> Any:
    """A reset environment, its goal and object positions drawn from the seed by upstream's own sampler."""
    kind = ALL_V3_ENVIRONMENTS[name + "-v3"]
    env = kind()
    env.np_random = np.random.default_rng([seed, zlib.crc32(name.encode())])
    env._freeze_rand_vec, env.seeded_rand_vec = False, True
    env.reset()
    drawn = {"env_cls": kind, "rand_vec": env._last_rand_vec, "partially_observable": False}
    env.set_task(Task(name + "-v3", pickle.dumps(drawn)))
    env.reset()
    env.max_path_length = math.inf
    return env


def _tool_pose(data: Any) -> list[float]:
    tips = data.site("leftEndEffector").xpos + data.site("rightEndEffector").xpos
    return (tips / 2).tolist() + data.body("hand").xquat.tolist()


class MetaWorld(PortWorld):
    base_mode, default_mode = "hand_delta", "tool_position"

    def __init__(self, env: Any, things: Mapping[str, str], measures: Mapping[str, Measure], marked: bool) -> None:
        things = {"gripper": "right_hand", "table": "tablelink", **things}
        measures = {**measures, "gripper": lambda world: world._tool()}
        super().__init__(env, env.model, env.data, things, measures, _ARM + _FINGERS, [_tool_pose], _ARM)
        self.control_dt = env.dt
        self._low, self._high = env.mocap_low.tolist(), env.mocap_high.tolist()
        self._mocap, self._ctrl = self.data.mocap_pos[0], self.data.ctrl
        self._tips = [self.data.site(side + "EndEffector").xpos for side in ("left", "right")]
        self._hand = self.data.body("hand")

        if marked:
            self.marks[MARKER] = [Mark(env._target_pos.tolist())]
        for _ in range(SETTLING_STEPS):
            self.step(OPEN_HAND)

        low, high = (np.add(limit, _FINGERTIPS).round(6).tolist() for limit in (self._low, self._high))
        self.modes = {
            "tool_position": Mode(
                "The target for the point between the fingertips, in the world frame; it moves at most 1 cm a step "
                "along each axis. The gripper opens above 0.5 and closes below, harder the lower.",
                ("x", "y", "z", "gripper"),
                ("m", "m", "m", ""),
                (*low, 0.0),
                (*high, 1.0),
                self._toward,
                self._tool_target,
                (_HAND_SPEED, _HAND_SPEED, _HAND_SPEED, math.inf),
            ),
            "hand_delta": Mode(
                "Meta-World's own action: how far the target moves in this step, and the gripper's effort, where "
                "+1 closes and -1 opens.",
                ("dx", "dy", "dz", "effort"),
                ("cm", "cm", "cm", ""),
                (-1.0,) * 4,
                (1.0,) * 4,
            ),
        }
        middle = (0.0, 0.68, 0.08)
        self.cameras = {
            "right": Camera.looking(
                "fixed, on the robot's right, looking forward and left", (0.75, 0.15, 0.55), middle
            ),
            "left": Camera.looking("fixed, on the robot's left, looking forward and right", (-0.8, 0.3, 0.45), middle),
            "top": Camera.looking(
                "fixed, above the far side of the table; +x is right and +y is up",
                (0, 0.9, 1.05),
                (0, 0.65, 0),
                up=(0, 1, 0),
            ),
            # In the hand's frame x points down, y forward and z right.
            "wrist": Camera.looking(
                "on the hand, beside the fingers, looking down past them; +y is up",
                *((-0.07, 0, 0.06), (0.12, 0, 0), 75, (0, 1, 0), self._hand.id),
            ),
        }
        self.sheet = {
            "about": _ABOUT,
            "joints": self.ranges(),
            "proprio": {
                "tool_pose": "x y z qw qx qy qz of the point between the fingertips",
                "gripper": "the opening, from 0 (a gap of 1.8 cm) to 1 (8.8 cm)",
                "joint_pos": "the seven arm joints, then the two fingers' travel",
                "joint_vel": "their velocities",
                "joint_effort": "the torques and forces that drive them or load them",
            },
            "example": [0.0, 0.5, 0.3, 1.0],
            "sim": "Meta-World's own environment, with MuJoCo's `.model` and `.data`, and the goal in `._target_pos`.",
        }

    def step(self, action: Row, watch: Callable[[], None] | None = None) -> None:
        x, y, z = self._mocap.tolist()
        low, high = self._low, self._high
        self._mocap[:] = (
            min(max(x + action[0] * 0.01, low[0]), high[0]),
            min(max(y + action[1] * 0.01, low[1]), high[1]),
            min(max(z + action[2] * 0.01, low[2]), high[2]),
        )
        self.data.mocap_quat = 1, 0, 1, 0
        self._ctrl[:] = action[3], -action[3]
        self.simulate(self.sim.frame_skip, watch)

    def hold(self) -> Row:
        return 0.0, 0.0, 0.0, float(self._ctrl[0])

    def proprio(self) -> dict[str, list[float]]:
        readings = super().proprio()
        right, left = readings["joint_pos"][-2:]
        return readings | {"gripper": [min(max(1 - (right - left) / 0.07, 0.0), 1.0)]}

    def efforts(self) -> Array:
        return self.data.qfrc_actuator + self.data.qfrc_constraint

    def _tool(self) -> list[float]:
        return [(a + b) / 2 for a, b in zip(self._tips[0].tolist(), self._tips[1].tolist(), strict=True)]

    def _tool_target(self) -> Row:
        x, y, z = self._mocap.tolist()
        return x, y, z + _FINGERTIPS[2], (1 - float(self._ctrl[0])) / 2

    def _toward(self, row: Row) -> Row:
        now = self._tool_target()
        return *(min(max((row[i] - now[i]) * 100, -1.0), 1.0) for i in range(3)), 1 - 2 * row[3]
