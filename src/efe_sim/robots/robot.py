"""What the library says of a robot."""

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import mujoco

type Spec = Any  # A mujoco.MjSpec
type Vector = Sequence[float]

MODELS = Path("/opt/efe/models")

warnings.filterwarnings("ignore", "Attaching a spec with an empty prefix")  # It matters only for saving as XML.


@dataclass(frozen=True)
class Joint:
    """A joint under a position servo. Its target never moves faster than the limits, nor pushes harder."""

    name: str
    speed: float
    effort: float  # N m, or N for a slide.
    stiffness: float
    damping: float
    home: float = 0.0
    acceleration: float | None = None  # An industrial servo, which follows a smooth profile; else a plain PD loop.
    range: tuple[float, float] | None = None  # By default the model's.


@dataclass(frozen=True)
class Motor:
    """An actuator of the model that takes its command as it is: a rotor's thrust in N, or wheels' speed in m/s."""

    name: str
    unit: str
    low: float
    high: float


@dataclass(frozen=True)
class Gripper:
    """Two fingers on one drive: a joint, or a tendon over the fingers' joints."""

    drive: Joint
    closed: float
    open: float
    width: float  # Metres between the open fingers.
    pads: Sequence[str]  # The bodies that grip.


@dataclass(frozen=True)
class Arm:
    """The tool frame's z points out between the fingers, which close along its y."""

    joints: Sequence[Joint]
    hand: str  # The body that carries the tool.
    tool_at: Vector
    tool_turn: Vector = (1, 0, 0, 0)
    gripper: Gripper | None = None
    side: str = ""  # "left" or "right", if there are two.
    carries: str = "tool"  # What it has instead of a gripper.

    @property
    def thing(self) -> str:
        """What rules call its hand."""
        return f"{self.side} {'gripper' if self.gripper else self.carries}".strip()

    def on(self, side: str) -> Self:
        """The same arm, with every name under `side/`."""

        def moved(joint: Joint) -> Joint:
            return replace(joint, name=f"{side}/{joint.name}")

        grip = self.gripper
        grip = grip and replace(grip, drive=moved(grip.drive), pads=[f"{side}/{pad}" for pad in grip.pads])
        return replace(self, joints=[*map(moved, self.joints)], hand=f"{side}/{self.hand}", gripper=grip, side=side)


@dataclass(frozen=True)
class Lens:
    """A camera on the robot, placed in a body's frame, or in the tool frame if `body` is an arm's `thing`."""

    about: str
    body: str
    eye: Vector
    at: Vector
    up: Vector = (0, 0, 1)
    fovy: float = 58


@dataclass(frozen=True)
class Robot:
    name: str
    type: str
    about: str
    credit: str  # Whose model it is, and its licence.
    spec: Callable[[], Spec]
    arms: Sequence[Arm] = ()
    base: Sequence[Joint] = ()  # A wheeled base's x, y and heading.
    cameras: Mapping[str, Lens] = field(default_factory=dict)
    control_dt: float = 0.02
    limbs: Sequence[Joint] = ()  # Joints outside the arms: legs, fingers, steering.
    motors: Sequence[Motor] = ()
    trunk: str = ""  # The body that floats free, if one does. It carries an IMU.
    mode: tuple[str, str] | None = None  # With motors: the name of its base mode, and what a row of it means.
    fingertips: Sequence[str] = ()  # Sites, each the ball that fits the end of a finger.

    @property
    def joints(self) -> list[Joint]:
        """In the order of `joint_pos`."""
        return [*self.base, *(joint for arm in self.arms for joint in arm.joints), *self.limbs]


def model_path(source: str, path: str) -> str:
    if not (MODELS / source).exists():
        raise ValueError(f'this robot needs "{source}" among the `models` in the suite\'s suite.toml')
    return str(MODELS / source / path)


def model_file(source: str, path: str) -> Spec:
    """A model, without its own actuators, keyframes, lights and cameras."""
    spec = mujoco.MjSpec.from_file(model_path(source, path))
    for element in (*spec.keys, *spec.actuators, *spec.lights, *spec.cameras):
        spec.delete(element)
    for site in spec.sites:
        site.group = 4
    return spec


def attach(parent: Spec, child: Spec, body: Any, at: Vector = (0, 0, 0), heading: float = 0, prefix: str = "") -> None:
    """Fix one model to a body of another. The parent's physics options hold."""
    for option in ("timestep", "integrator", "cone", "impratio", "iterations", "ls_iterations", "solver"):
        setattr(child.option, option, getattr(parent.option, option))
    frame = body.add_frame(pos=at, quat=(math.cos(heading / 2), 0, 0, math.sin(heading / 2)))
    parent.attach(child, frame=frame, prefix=prefix)


def joints(names: str, **columns: Sequence[Any]) -> list[Joint]:
    """Joints from a table: their names, and a column for each field."""
    rows = zip(names.split(), *columns.values(), strict=True)
    return [Joint(name, **dict(zip(columns, values, strict=True))) for name, *values in rows]
