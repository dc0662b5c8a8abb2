"""An upstream environment as a World. It steps the same physics, without computing upstream's shaped reward."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any

import mujoco
import numpy as np
from myosuite.utils import gym  # Importing the package registers its environments.

from efe_sim.ports.world import PortWorld
from efe_sim.suites.myosuite.bodies import LEGS, Body
from efe_sim.world import Array, Mode, Row

SLACK = -1.0
_ACTION = (
    "MyoSuite's own action. A value a excites its muscle by 1 / (1 + exp(-5 (a - 0.5))): -1 is slack, 0 is 8%, 0.5 is "
    "50% and 1 is 92%. Activation follows excitation in about 10 ms, and dies away in about 40 ms. Muscles only pull. "
    "Holding still repeats the last row, and so need not keep the body still."
)


def upstream(name: str, seed: int, fresh: bool = True, slump: int = 0) -> Any:
    """A reset environment, drawn by upstream's own sampler.

    If `fresh`, it is drawn again while it starts solved. It then takes `slump` steps with slack muscles.
    """
    with warnings.catch_warnings(action="ignore"):  # They are about saving its models, and about older versions.
        env: Any = gym.make(name, disable_env_checker=True).unwrapped
    env.reset(seed=seed)
    while fresh and env.forward()[4]["solved"]:
        env.reset()
    for _ in range(slump):
        env.step(np.full(env.model.nu, SLACK))
    return env


class MuscleWorld(PortWorld):
    base_mode = default_mode = "muscles"

    def __init__(self, env: Any, body: Body, things: Mapping[str, str]) -> None:
        model, data = env.model, env.data
        outside = {model.body(name).id for name in things.values()}
        own = [j for j in map(model.joint, range(model.njnt)) if j.bodyid[0] not in outside]
        joints = [joint.name for joint in own if joint.type[0] != mujoco.mjtJoint.mjJNT_FREE]
        root = model.body(model.body_rootid[own[0].bodyid[0]]).name
        super().__init__(env, model, data, {"body": root, **things}, {}, joints)
        self.control_dt, self.cameras = model.opt.timestep * env.frame_skip, body.cameras
        light = model.vis.headlight  # Some of upstream's scenes are nearly dark.
        light.ambient, light.diffuse = np.maximum(light.ambient, 0.4), np.maximum(light.diffuse, 0.5)
        self.action: Array = np.full(model.nu, SLACK)
        self.kept.add(self, "action")
        if "fatigue" in env.ctrl_stages:
            self.kept.add(env.muscle_fatigue, "_MA", "_MR", "_MF")
        self._apply = getattr(env, "_apply_action", None) or env.apply_action

        muscles = [model.actuator(i).name for i in range(model.nu)]
        self.modes = {"muscles": Mode(_ACTION, muscles, [""] * model.nu, [-1.0] * model.nu, [1.0] * model.nu)}
        self._senses: dict[str, Callable[[], Array]] = {}
        self.sheet = {
            "about": f"{body.about} Cameras show the bones, not the muscles.",
            "joints": self.ranges(),
            "proprio": {
                "joint_pos": f"the joints {', '.join(joints)}",
                "joint_vel": "their velocities",
                "joint_effort": "the torques that the muscles put on them",
            },
            "example": [0] * model.nu,
            "sim": "MyoSuite's own environment, with MuJoCo's `.model` and `.data`.",
        }
        self.sense("muscle_activation", "each muscle's activation, from 0 to 1", lambda: data.act)
        self.sense("muscle_length", "the length of each muscle with its tendon", lambda: data.actuator_length)
        self.sense("muscle_force", "its force in newtons; a pull is negative", lambda: data.actuator_force)
        if body.name == LEGS.name:
            self.sense("orientation", "qw qx qy qz of the pelvis, whose own x is forward", lambda: data.qpos[3:7])
            self.sense("angular_velocity", "of the pelvis, in its own frame", lambda: data.qvel[3:6])
            self.sense("foot_load", "newtons on the right foot, its toes, the left, its toes", lambda: data.sensordata)

    def sense(self, name: str, about: str, read: Callable[[], Array]) -> None:
        """Add a reading to `proprio`."""
        self._senses[name], self.sheet["proprio"][name] = read, about

    def step(self, action: Row, watch: Callable[[], None] | None = None) -> None:
        self.action = np.array(action, float)
        self._apply(self.action)
        self.simulate(self.sim.frame_skip, watch)

    def hold(self) -> Row:
        return self.action.tolist()

    def proprio(self) -> dict[str, list[float]]:
        return super().proprio() | {name: read().ravel().tolist() for name, read in self._senses.items()}
