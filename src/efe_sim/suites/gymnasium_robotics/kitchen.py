"""Franka Kitchen: a Panda whose action is a velocity for each joint."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from gymnasium_robotics.envs.franka_kitchen.kitchen_env import OBS_ELEMENT_GOALS, OBS_ELEMENT_INDICES

from efe_sim.ports.lagging import LaggingWorld
from efe_sim.ports.marks import MARKER, Mark
from efe_sim.ports.steps import Steps
from efe_sim.ports.tools import at_site
from efe_sim.ports.world import Measure, body, site
from efe_sim.render.scene import Camera
from efe_sim.suites.gymnasium_robotics.making import SIM, make
from efe_sim.world import Array, Mode, Row

_ARM = [f"robot:panda0_joint{number}" for number in range(1, 8)]
_FINGERS = ["robot:panda0_finger_joint1", "robot:panda0_finger_joint2"]
_TRAVEL, _MOST = 0.04, 0.16  # A finger's whole travel; the step of a joint whose action is 1.
# Upstream's name for each part of its goals, and the joint that moves it.
_PARTS = {
    "bottom burner": "knob_Joint_2",
    "top burner": "knob_Joint_4",
    "light switch": "light_switch",
    "slide cabinet": "slide_cabinet",
    "hinge cabinet": "right_hinge_cabinet",
    "microwave": "microwave",
    "kettle": "kettle",
}


def upstream(parts: Sequence[str], seed: int) -> Any:
    """Without noise on the joint readings, from which upstream computes its servos' targets."""
    return make("FrankaKitchen-v1", seed, tasks_to_complete=list(parts), robot_noise_ratio=0.0)


def _miss(part: str, world: Any) -> Sequence[float]:
    return (math.dist(world.data.qpos[OBS_ELEMENT_INDICES[part]], OBS_ELEMENT_GOALS[part]),)


class Kitchen(LaggingWorld):
    default_mode = "tool_pose"

    def __init__(self, env: Any) -> None:
        model, robot = env.model, env.robot_env
        things = {part: model.body(model.joint(name).bodyid[0]).name for part, name in _PARTS.items()}
        things["gripper"] = model.body(model.site("end_effector").bodyid[0]).name
        measures: dict[str, Measure] = {f"{part}'s miss": partial(_miss, part) for part in env.goal}
        measures |= {"gripper": site("end_effector"), "kettle": body("kettle")}
        super().__init__(env, model, env.data, things, measures, _ARM + _FINGERS, [at_site("end_effector")], _ARM)
        self.control_dt = robot.dt
        self._bounds = robot.robot_pos_bound[:9].T
        self.steps = Steps(self, _ARM, "end_effector", _MOST / 1.6, self._encode)  # The rest is for the sag.
        self.steps.low = np.maximum(self.steps.low, self._bounds[0, :7])
        if "kettle" in env.goal:
            self.marks[MARKER] = [Mark(OBS_ELEMENT_GOALS["kettle"][:3].tolist(), 0.02)]
        self.settle(1.0)

        self.modes = self.steps.modes(joint_speed=0.7, tool_speed=0.25) | {
            "action": Mode(
                "Upstream's own action: each servo's target is put 0.16 rad or m times this from where its joint is.",
                [*(f"joint{number}" for number in range(1, 8)), "finger1", "finger2"],
                *([""] * 9, [-1.0] * 9, [1.0] * 9),
            )
        }
        self.cameras = {
            "front": Camera.looking(
                "fixed, behind the robot's left shoulder; +x is right", (-0.75, -0.9, 2.75), (-0.25, 0.6, 2.1), 55
            ),
            "side": Camera.looking("fixed, on the robot's right", (1.0, -0.15, 2.6), (-0.25, 0.6, 2.1), 55),
            "knobs": Camera.looking("fixed, facing the stove's panel", (-0.35, 0.15, 2.0), (-0.25, 0.65, 2.25)),
            "wrist": Camera.looking(
                "on the hand, looking along the fingers",
                *((0.065, -0.065, 0.13), (0, 0, 0.32), 75, (1, -1, 0), self.bodies["gripper"]),
            ),
        }
        self.sheet = {
            "about": "A Panda arm on a pillar at (0, 0, 1.8), facing a kitchen along +y whose counter is at z = 1.6. "
            "The tool frame is between the fingertips, which open to 8 cm; its z points out of the gripper and the "
            "fingers close along its y. The servos are springs, and the arm lags its target by about half a second. "
            "Only the mode `action` leaves it to sag under its own weight.",
            "joints": self.ranges(),
            "proprio": {
                "tool_pose": "x y z qw qx qy qz of the tool frame",
                "gripper": "the opening, from 0 (closed) to 1 (8 cm)",
                "joint_pos": "the seven arm joints, then the two fingers' travel",
                "joint_vel": "their velocities",
                "joint_effort": "their servos' torques and forces",
            },
            "example": [*np.add(self.steps.pose(self.steps.target[:-1]), (0, 0, 0.03, 0, 0, 0, 0)).tolist(), 1.0],
            "sim": SIM + ", and the goals in `.goal`.",
        }

    def step(self, action: Row, watch: Callable[[], None] | None = None) -> None:
        steps = np.multiply(action, 2.0) * self.control_dt
        self.data.ctrl = np.clip(self.data.qpos[:9] + steps, *self._bounds)
        self.steps.note(action, steps[:7] - self._sag(), float(self.data.ctrl[7:].mean()) / _TRAVEL)
        self.simulate(self.sim.robot_env.frame_skip, watch)

    def hold(self) -> Row:
        return self.steps.hold()

    def proprio(self) -> dict[str, list[float]]:
        readings = super().proprio()
        return readings | {"gripper": [min(max(sum(readings["joint_pos"][-2:]) / 2 / _TRAVEL, 0.0), 1.0)]}

    def _encode(self, steps: Array, opening: float) -> Row:
        moves = np.append(steps + self._sag(), opening * _TRAVEL - self.data.qpos[7:9])
        return np.clip(moves / _MOST, -1, 1).tolist()

    def _sag(self) -> Array:
        """How far each servo has to be stretched to carry the arm."""
        return self.data.qfrc_bias[:7] / self.model.actuator_gainprm[:7, 0]
