"""TidyBot++ and the FR3. Each has a Robotiq 2F-85 gripper, and an action that is a step for each joint."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from efe_sim.ports.lagging import LaggingWorld
from efe_sim.ports.marks import Mark
from efe_sim.ports.steps import Steps, at_most
from efe_sim.ports.tools import at_site
from efe_sim.ports.world import Measure
from efe_sim.render.scene import Camera
from efe_sim.suites.kinder import regions
from efe_sim.world import Array, Mode, Row

PAD, TILT = "magenta pad", "beam's tilt"
_TOOL, _DRIVERS = "robot_pinch_site", ["robot_right_driver_joint", "robot_left_driver_joint"]
_PINCH, _SHUT = 0.145, 0.8  # From the gripper's base to between its pads; a driver joint's whole travel.
_STEP = 0.1  # Upstream's limit on each step of an action.
_ARM = [f"joint{number}" for number in range(1, 8)]


def _centre(joint: str) -> Measure:
    """As upstream reads it, in single precision."""
    return lambda world: world.data.joint(joint).qpos[:3].astype(np.float32).tolist()


def _tilt(world: Any) -> Sequence[float]:
    return (math.acos(min(max(float(world.data.body("seesaw_1_beam").xmat[8]), -1.0), 1.0)),)


def _dim(model: Any) -> None:
    """Upstream's lights turn the floor, the tables and the robot's base into one white."""
    model.light_diffuse[:], model.light_specular[:] = 0.45 / model.nlight, 0.05
    model.vis.headlight.diffuse, model.vis.headlight.ambient = [0.35] * 3, [0.2] * 3
    model.geom("floor").rgba = 0.6, 0.66, 0.72, 1


class Kinder(LaggingWorld):
    default_mode = "tool_pose"

    def __init__(
        self,
        env: Any,
        things: Mapping[str, str],
        goals: Mapping[str, str],
        gripper: str,
        joints: Sequence[str],
        most: float,
    ) -> None:
        """`things` gives upstream's name for each thing, and `goals` the region that a thing has to be in."""
        sim = env._robot_env.sim
        model, sites = sim.model.mj_model, regions.sites(env)
        measures = {name: _centre(own + "_joint") for name, own in things.items() if name in goals}
        measures |= {region: regions.bounds(sites[things.get(name, "robot")]) for name, region in goals.items()}
        if "seesaw" in things:
            measures[TILT] = _tilt
        tool = model.site(_TOOL)  # Upstream's is at the root of the pads, and nothing there reads it.
        mount = 0 if tool.bodyid[0] == model.body(gripper).id else model.body(gripper).pos[2]
        tool.pos[2] = mount + math.copysign(_PINCH, tool.pos[2])
        things = {"gripper": gripper, **things}
        super().__init__(
            env, model, sim.data.mj_data, things, measures, [*joints, *_DRIVERS], [at_site(_TOOL)], joints[-7:]
        )
        self.control_dt = 1 / env.config.control_frequency
        self.steps = Steps(self, joints, _TOOL, most, self._encode)
        self._arm = self._dofs[-9:-2]
        for name in (name for name, region in goals.items() if region.endswith(PAD)):
            site = model.site(sites[things.get(name, "robot")])
            bottom = (site.pos - site.size * (0, 0, 1)).tolist()
            self.marks[PAD] = [Mark(bottom, [*site.size[:2].tolist(), 0.001], "box", body=int(site.bodyid[0]))]
        _dim(model)
        self.settle(1.0)
        self.cameras: dict[str, Camera] = {}

    def describe(self, about: str, joints: str) -> None:
        self.sheet = {
            "about": f"{about} The Robotiq 2F-85 gripper opens to 8.5 cm. The tool frame is between its pads, 2 cm "
            "from their ends when they are closed; its z points out of the gripper and the fingers close along its x.",
            "joints": self.ranges(),
            "proprio": {
                "tool_pose": "x y z qw qx qy qz of the tool frame, in the world",
                "gripper": "the opening, from 0 (closed) to 1 (8.5 cm)",
                "joint_pos": f"{joints}, then the two joints that drive the fingers",
                "joint_vel": "their velocities",
                "joint_effort": "the torques and forces that drive them",
            },
            "example": [*np.add(self.steps.pose(self.steps.target[:-1]), (0, 0, 0.03, 0, 0, 0, 0)).tolist(), 1.0],
            "sim": "KinDER's own object-centric environment, without its renderer; MuJoCo's model and data are "
            "`._robot_env.sim.model.mj_model` and `._robot_env.sim.data.mj_data`.",
        }

    def hold(self) -> Row:
        return self.steps.hold()

    def proprio(self) -> dict[str, list[float]]:
        readings = super().proprio()
        return readings | {"gripper": [min(max(1 - sum(readings["joint_pos"][-2:]) / 2 / _SHUT, 0.0), 1.0)]}

    def _run(self, ctrl: Array, watch: Callable[[], None] | None) -> None:
        self.data.ctrl = ctrl
        self.simulate(round(self.control_dt / self.model.opt.timestep), watch)

    def _encode(self, steps: Array, opening: float) -> Row:
        raise NotImplementedError


class TidyBot(Kinder):
    _RATE, _FASTEST = 6.0, 3.0  # The share of its miss that a joint makes up in a second; the most velocity target.

    def __init__(self, env: Any, things: Mapping[str, str], goals: Mapping[str, str]) -> None:
        joints = [f"robot_joint_{name}" for name in ("x", "y", "th", *range(1, 8))]
        super().__init__(env, things, goals, "robot_base", joints, 2 * _STEP)
        self.measures["base"] = lambda _: self.data.qpos[self._qpos[:2]].astype(np.float32).tolist()
        self.modes = self.steps.modes(joint_speed=1.0, tool_speed=0.3) | {
            "action": Mode(
                "Upstream's own action: a step from where each joint is to its target, the gripper (0 open, 1 closed), "
                "and a velocity target for each arm joint. The arm's torques are computed once a control step.",
                ["base_x", "base_y", "base_heading", *_ARM, "closed", *(f"{name}_velocity" for name in _ARM)],
                ["m", "m", *["rad"] * 8, "", *["rad/s"] * 7],
                [-_STEP] * 10 + [0.0] + [-self._FASTEST] * 7,
                [_STEP] * 10 + [1.0] + [self._FASTEST] * 7,
            )
        }
        self.cameras = {
            "base": self.camera("robot_base", "on the front of the base, looking 45 degrees down"),
            "wrist": self.camera("robot_wrist", "on the wrist, looking along the fingers"),
        }
        self.describe(
            "TidyBot++: a Kinova Gen3 arm on a holonomic base. The base is about 55 cm square and 40 cm high, its x is "
            "forward, and it can push anything that is loose. The arm stands 12 cm ahead of its centre.",
            "the base's x, y and heading in the world, the seven arm joints",
        )

    def step(self, action: Row, watch: Callable[[], None] | None = None) -> None:
        row = np.array(action, float)
        self.steps.note(action, row[:10], 1 - row[10])
        self._run(self.sim._robot_env._action_to_ctrl(row), watch)

    def _encode(self, steps: Array, opening: float) -> Row:
        """The arm's joints are so damped that a torque is a speed. The velocity target makes up the torque wanted."""
        robot, near = self.sim._robot_env, np.clip(steps[3:], -_STEP, _STEP)
        torques = self.model.dof_damping[self._arm] * self._RATE * steps[3:]
        speeds = self.data.qvel[self._arm] + (torques - robot.arm_kp * near) / robot.arm_kd
        base = np.clip(at_most(steps[:3], _STEP), -_STEP, _STEP)
        return np.hstack([base, near, 1 - opening, np.clip(speeds, -self._FASTEST, self._FASTEST)]).tolist()


class Fr3(Kinder):
    def __init__(self, env: Any, things: Mapping[str, str], goals: Mapping[str, str]) -> None:
        joints = [f"robot_fr3_{name}" for name in _ARM]
        super().__init__(env, things, goals, "robot_gripper_base", joints, 0.85 * _STEP)  # The rest is for the sag.
        self.modes = self.steps.modes(joint_speed=0.5, tool_speed=0.2) | {
            "action": Mode(
                "Upstream's own action: a step from where each joint is to its target, and the gripper (0 open, "
                "1 closed). Only this mode leaves the arm to sag under its own weight.",
                *([*_ARM, "closed"], [*["rad"] * 7, ""], [-_STEP] * 7 + [0.0], [_STEP] * 7 + [1.0]),
            )
        }
        self.cameras = {
            "wrist": Camera.looking(
                "on the wrist, looking along the fingers",
                *((0.06, 0, 0.02), (0, 0, 0.3), 60, (1, 0, 0), self.bodies["gripper"]),
            )
        }
        mount = ", ".join(f"{value:.3f}" for value in self.data.body("robot_base").xpos)
        self.describe(f"A Franka FR3 arm, mounted at ({mount}) and facing +x.", "the seven arm joints")

    def step(self, action: Row, watch: Callable[[], None] | None = None) -> None:
        row = np.array(action, float)
        self.steps.note(action, row[:7] - self._sag(), 1 - row[7])
        self._run(np.append(self.data.qpos[self._qpos[:7]] + row[:7], row[7] * 255.0), watch)

    def _encode(self, steps: Array, opening: float) -> Row:
        return [*np.clip(steps + self._sag(), -_STEP, _STEP).tolist(), 1 - opening]

    def _sag(self) -> Array:
        return self.data.qfrc_bias[self._arm] / self.model.actuator_gainprm[:7, 0]
