"""The Fetch arm, whose gripper is welded to a target that each action moves."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from efe_sim.ports.lagging import LaggingWorld
from efe_sim.ports.marks import MARKER, Mark
from efe_sim.ports.tools import at_site
from efe_sim.ports.world import fixed, site
from efe_sim.render.scene import Camera
from efe_sim.suites.gymnasium_robotics.making import SIM, make
from efe_sim.world import Array, Mode, Row

_ARM = ["shoulder_pan", "shoulder_lift", "upperarm_roll", "elbow_flex", "forearm_roll", "wrist_flex", "wrist_roll"]
_FINGERS = ["l_gripper_finger", "r_gripper_finger"]
_STEP, _TRAVEL = 0.05, 0.05  # The most that an action moves the target; a finger's whole travel.
_GRIP = (0.0, 0.0, -0.02)  # From the target to the point between the fingers.
_SPEED, _TABLE = 1.0, 0.4


def upstream(name: str, seed: int) -> Any:
    """Its goal is 10 cm or more from the start. One that may be in the air is, and not inside the gripper."""

    def unfit(env: Any) -> bool:
        lowest = env.height_offset + 0.1 if env.has_object else _TABLE + 0.03
        hidden = env.goal[2] < lowest or math.dist(env.goal[:2], env.initial_gripper_xpos[:2]) < 0.08
        return (env.target_in_the_air and hidden) or math.dist(env._get_obs()["achieved_goal"], env.goal) < 0.1

    return make(name, seed, unfit)


class Fetch(LaggingWorld):
    default_mode = "tool_position"

    def __init__(self, env: Any, thing: str) -> None:
        things = {"gripper": "robot0:gripper_link", "table": "table0"}
        measures = {"gripper": site("robot0:grip"), MARKER: fixed(env.goal)}
        if env.has_object:
            things[thing], measures[thing] = "object0", site("object0")
        joints = [f"robot0:{name}_joint" for name in _ARM + _FINGERS]
        super().__init__(env, env.model, env.data, things, measures, joints, [at_site("robot0:grip")], joints[:-2])
        self.control_dt, self._grips = env.dt, not env.block_gripper
        self._hand = self.data.body("robot0:gripper_link")
        self.marks[MARKER] = [Mark(env.goal.tolist())]
        self.model.geom_rgba[self.model.body_mocapid[self.model.geom_bodyid] >= 0, 3] = 0
        self.data.mocap_pos = self._hand.xpos
        self.settle(0.4)

        count = 3 + self._grips
        self.modes = {
            "tool_position": Mode(
                "The target for the point between the fingers, in the world frame; it is kept within 5 cm of that "
                "point along each axis." + self._grips * " The gripper is 0 closed and 1 open, a gap of 10 cm.",
                ("x", "y", "z", "gripper")[:count],
                ("m", "m", "m", "")[:count],
                (0.5, 0.0, 0.3, 0.0)[:count],
                (1.8, 1.5, 1.2, 1.0)[:count],
                self._toward,
                self._target,
                (_SPEED, _SPEED, _SPEED, math.inf)[:count],
            ),
            "action": Mode(
                "Upstream's own action: where the target is put, from where the gripper is, in units of 5 cm; then "
                + ("the same for each finger, in metres." if self._grips else "a number that has no effect."),
                ("dx", "dy", "dz", "fingers"),
                ("",) * 4,
                (-1.0,) * 4,
                (1.0,) * 4,
            ),
        }
        x, y, _ = self.model.body("table0").pos.tolist()
        wide = float(self.model.geom_size[self.model.body("table0").geomadr[0], 1]) / 0.35
        middle = (x, y, 0.56)
        self.cameras = {
            "front": Camera.looking(
                "fixed, facing the robot across the table, from its left",
                (x + 1.0 * wide, y + 0.5 * wide, 1.0),
                middle,
            ),
            "side": Camera.looking(
                "fixed, on the robot's right; +x is right", (x, y - 1.1 * wide, 0.95), (x, y, 0.63), 50
            ),
            "top": Camera.looking(
                "fixed, above the far side of the table; the robot is at the bottom",
                *((x + 0.5, y, 0.4 + 1.1 * wide**2), (x, y, 0.4), 45, (1, 0, 0)),
            ),
            # In the hand's frame x points down and z forward.
            "wrist": Camera.looking(
                "on the hand, looking down past the fingers; +x is up",
                *((-0.06, 0, 0.09), (0.1, 0, 0), 75, (0, 0, 1), self._hand.id),
            ),
        }
        self.sheet = {
            "about": "A Fetch robot that stands still, facing +x, at a table whose top is at z = 0.4. Its gripper "
            f"always points down, and its fingers {'close along y' if self._grips else 'are locked shut'}. The point "
            "between them is 2 cm above their ends. The arm has no joint control: the gripper is drawn toward a "
            "target position as if by a stiff spring.",
            "joints": self.ranges(),
            "proprio": {
                "tool_pose": "x y z qw qx qy qz of the point between the fingers",
                "gripper": "the opening, from 0 (closed) to 1 (10 cm)",
                "joint_pos": "the seven arm joints, then the two fingers' travel",
                "joint_vel": "their velocities",
                "joint_effort": "the torques and forces that drive them or load them",
            },
            "example": [round(self._target()[0], 2), 0.75, 0.6, 1.0][:count],
            "sim": SIM + ", and the goal in `.goal`.",
        }

    def step(self, action: Row, watch: Callable[[], None] | None = None) -> None:
        self.sim._set_action(np.array(action, float))
        self.simulate(self.sim.n_substeps, watch)
        if not self._grips:  # Upstream shuts the fingers, and brings poses up to date.
            self.sim._step_callback()
            self.behind = self.state()

    def hold(self) -> Row:
        return self._toward(self._target())

    def proprio(self) -> dict[str, list[float]]:
        readings = super().proprio()
        return readings | {"gripper": [min(max(sum(readings["joint_pos"][-2:]) / 2 / _TRAVEL, 0.0), 1.0)]}

    def efforts(self) -> Array:
        return self.data.qfrc_actuator + self.data.qfrc_constraint

    def _target(self) -> Row:
        place = (self.data.mocap_pos[0] + _GRIP).tolist()
        return [*place, min(max(float(self.data.ctrl.mean()) / _TRAVEL, 0.0), 1.0)] if self._grips else place

    def _toward(self, row: Row) -> Row:
        moves = (np.subtract(row[:3], _GRIP) - self._hand.xpos) / _STEP
        if not self._grips:
            return [*moves.clip(-1, 1).tolist(), 0.0]
        fingers = row[3] * _TRAVEL - float(self.data.qpos[self._qpos[-2:]].mean()) if row[3] > 0 else -1.0
        return [*moves.clip(-1, 1).tolist(), fingers]
