"""One of upstream's scenes as a World. A row is the actuators' targets, which every upstream action comes down to."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import mujoco
import numpy as np

from efe_sim.ports.tools import Tool
from efe_sim.ports.world import PortWorld
from efe_sim.suites.playground.setups import Setup
from efe_sim.world import Array, Mode, Row

OVERLAP = 0.02  # Upstream's feet are soft, and sink in.
_SPEED = 20.0  # Of waypoint moves, in rad/s, where upstream sets no limit.
_DRAWS = 200


class Playground(PortWorld):
    base_mode = default_mode = "joint_position"

    def __init__(
        self,
        setup: Setup,
        about: str,
        things: Mapping[str, str],
        tools: Sequence[Tool] = (),
        is_arm: Callable[[str], bool] = lambda joint: False,
    ) -> None:
        self.setup, model = setup, setup.model()
        robots = set(model.body_rootid[model.jnt_bodyid[model.actuator_trnid[:, 0]]])
        own = [j for j in map(model.joint, range(model.njnt)) if model.body_rootid[j.bodyid[0]] in robots]
        joints = [joint.name for joint in own if joint.type[0] != mujoco.mjtJoint.mjJNT_FREE]
        super().__init__(self, model, mujoco.MjData(model), things, {}, joints, tools, list(filter(is_arm, joints)))
        model.material("groundplane").rgba = 0.36, 0.42, 0.48, 1  # On upstream's white, a white robot is lost.
        self.control_dt = setup.timestep * setup.substeps * setup.repeat
        self.target: Array = np.zeros(model.nu)
        self.kept.add(self, "target")
        self._trackers: list[Callable[[], None]] = []
        self._senses: dict[str, Callable[[], Array]] = {}

        driven = [model.joint(joint) for joint in model.actuator_trnid[:, 0]]
        ranges = np.where(model.actuator_ctrllimited[:, None], model.actuator_ctrlrange, [j.range for j in driven])
        self.low, self.high = ranges.T
        speed = setup.most * setup.repeat / self.control_dt
        limit = f" A servo's own target follows yours by at most {speed:g} a second." if speed < math.inf else ""
        self.modes: dict[str, Mode] = {
            self.base_mode: Mode(
                f"A target for each joint's position servo, which acts as a spring and a damper.{limit}",
                [joint.name for joint in driven],
                ["m" if joint.type[0] == mujoco.mjtJoint.mjJNT_SLIDE else "rad" for joint in driven],
                self.low.tolist(),
                self.high.tolist(),
                current=self.hold,
                speed=[min(speed, _SPEED)] * model.nu,
            )
        }
        self.sheet: dict[str, Any] = {
            "about": about,
            "joints": self.ranges(),
            "stiffness": model.actuator_gainprm[:, 0].tolist(),
            "proprio": {
                "joint_pos": f"the joints {', '.join(joints)}",
                "joint_vel": "their velocities",
                "joint_effort": "what the servos put on them",
            },
            "example": model.key(setup.key).ctrl.clip(self.low, self.high).round(3).tolist(),
            "sim": "the scene in MuJoCo, with `.model` and `.data`.",
        }

    def begin(self, place: Callable[[Any], None], settle: float = 0.0, fit: Callable[[], bool] = lambda: True) -> None:
        """Let `place` vary the keyframe's data and hold for `settle` seconds, until the start is sound and `fit`."""
        for _ in range(_DRAWS):
            mujoco.mj_resetDataKeyframe(self.model, self.data, self.model.key(self.setup.key).id)
            place(self.data)
            self.data.ctrl = self.target = self.data.ctrl.clip(self.low, self.high)
            mujoco.mj_forward(self.model, self.data)
            if self.penetration() <= OVERLAP:
                for _ in range(round(settle / self.control_dt)):
                    self.step(self.hold())
                if self.penetration() <= OVERLAP and fit():
                    return
        raise RuntimeError(f"no sound start of {self.setup.env} in {_DRAWS} draws")

    def measure(self, name: str, value: Callable[[], float]) -> str:
        self.measures[name] = lambda _: (float(value()),)
        return name

    def track(self, first: Array | float, update: Callable[[Any], Any]) -> Callable[[], Any]:
        """A value that is updated after every control step, and is part of a snapshot."""
        name = f"_tracked{len(self._trackers)}"
        setattr(self, name, first)
        self.kept.add(self, name)
        self._trackers.append(lambda: setattr(self, name, update(getattr(self, name))))
        return lambda: getattr(self, name)

    def sense(self, name: str, about: str, read: Callable[[], Array]) -> None:
        """Add a reading to `proprio`."""
        self._senses[name], self.sheet["proprio"][name] = read, about

    def step(self, action: Row, watch: Callable[[], None] | None = None) -> None:
        setup, data = self.setup, self.data
        self.target = np.array(action, float)
        for left in reversed(range(setup.repeat)):
            data.ctrl = self.target.clip(data.ctrl - setup.most, data.ctrl + setup.most)
            if left and not watch:
                with self.guarded():
                    mujoco.mj_step(self.model, data, setup.substeps)
            else:
                self.simulate(setup.substeps, watch)
        for tracker in self._trackers:
            tracker()

    def hold(self) -> Row:
        return self.target.tolist()

    def proprio(self) -> dict[str, list[float]]:
        return super().proprio() | {name: read().tolist() for name, read in self._senses.items()}


def angle_between(quaternion: Array, other: Array) -> float:
    return 2 * math.acos(min(abs(quaternion @ other), 1))


def turn(axis: Array | Sequence[float], angle: float) -> Array:
    mujoco.mju_axisAngle2Quat(quaternion := np.empty(4), np.divide(axis, np.linalg.norm(axis)), angle)
    return quaternion


def any_turn(draw: np.random.Generator) -> Array:
    return (quaternion := draw.normal(size=4)) / np.linalg.norm(quaternion)


def listed(values: Array) -> str:
    return f"({', '.join(f'{value:g}' for value in values.round(4) + 0)})"
