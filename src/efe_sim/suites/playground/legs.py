"""The quadrupeds' and humanoids' tasks."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from efe_sim.conditions import All, Between, Condition
from efe_sim.render.scene import Camera
from efe_sim.stages import Foul, Goal, Stage
from efe_sim.suites.playground.setups import G1, H1, SPOT, Setup
from efe_sim.suites.playground.world import OVERLAP, Playground, any_turn, turn
from efe_sim.world import Array

SMOOTHING = 0.5
_FEET = ("FR", "FL", "RR", "RL")


@dataclass(frozen=True)
class _Body:
    about: str
    root: str
    size: float  # For the cameras.
    trunk: str = ""  # Whose tilt counts, if not the root's.
    accelerometer: str = "accelerometer"
    most_tilt: float = math.pi / 2


_BODIES = {
    "go1": _Body(
        "A Unitree Go1 quadruped. In joint names, F is front and R rear; then R is right, L left.", "trunk", 0.6
    ),
    "spot": _Body("A Boston Dynamics Spot quadruped.", "body", 1.1, most_tilt=math.acos(0.85)),
    "g1": _Body("A Unitree G1 humanoid; its root is its pelvis.", "pelvis", 1.2, "torso_link", "accelerometer_pelvis"),
    "h1": _Body("A Unitree H1 humanoid; its root is its pelvis.", "pelvis", 1.6, most_tilt=math.acos(0.85)),
}


class Legged(Playground):
    command: Array  # In a walk: the forward, leftward and turning speed that is asked for,
    pace: Callable[[], Array]  # and the smoothed one that is judged.

    def __init__(self, setup: Setup, room: float) -> None:
        """`room` is how far from the origin the fixed camera has to see."""
        self.build = build = _BODIES[setup.folder.rpartition("/")[2]]
        about = f"{build.about} The floor is at z = 0, and nothing keeps its balance for it."
        super().__init__(setup, about + " Its own axes are x forward, y left and z up.", {"robot": build.root})
        data, size, root = self.data, build.size, self.bodies["robot"]
        self.cameras = {
            "overview": Camera.looking("fixed, on the -y side; +x is right", (0, -2 * room, 1.3 * room), (0, 0, 0), 55),
            "behind": Camera.looking("rides with the root", (-2.2 * size, 0, 0.8 * size), (0, 0, -0.1), body=root),
            "beside": Camera.looking("rides with the root", (0, -2.2 * size, 0.4 * size), (0, 0, -0.1), body=root),
        }
        self.sense("orientation", "qw qx qy qz of the root", lambda: data.qpos[3:7])
        self.sense("linear_velocity", "of the root, along its own axes", lambda: self.velocity()[:3])
        self.sense("angular_velocity", "of the root, about its own axes", lambda: data.qvel[3:6])
        self.sense("acceleration", "the accelerometer's reading", lambda: data.sensor(build.accelerometer).data)

    def velocity(self) -> Array:
        """Linear and angular, in the root's frame."""
        return np.append(self.data.qvel[:3] @ self.data.body(self.build.root).xmat.reshape(3, 3), self.data.qvel[3:6])

    def tilt(self, low: float = -math.inf, high: float = math.inf) -> Between:
        frame = self.data.body(self.build.trunk or self.build.root).xmat
        return Between(self.measure("trunk's tilt from upright", lambda: _acos(frame[8])), low, high, "rad", "robot")

    def height(self, low: float = -math.inf, high: float = math.inf) -> Between:
        return Between(self.measure("height of the root", lambda: self.data.qpos[2]), low, high)

    def grounded(self, but: Collection[str], what: str) -> str:
        """A measure of how many shapes touch the floor, other than these."""
        floor, allowed = self.model.geom("floor").id, {self.model.geom(name).id for name in but}

        def count() -> int:
            return len({sum(pair) - floor for pair in self.data.contact.geom.tolist() if floor in pair} - allowed)

        return self.measure(f"number of parts on the floor other than {what}", count)


def walk(setup: Setup, draw: Generator) -> tuple[Legged, Goal]:
    world = Legged(setup, 4.0)
    data, model = world.data, world.model
    world.command = command = draw.uniform((0.4, -0.3, -0.6), (0.8, 0.3, 0.6)).round(2) + 0

    def place(data: Any) -> None:
        if setup not in (SPOT, H1):
            _scatter(data, draw)
        if setup is G1:
            data.qpos[7:] *= draw.uniform(0.5, 1.5, model.nu)
        data.ctrl = data.qpos[7:]

    world.begin(place)
    share = 1 - math.exp(-world.control_dt / SMOOTHING)
    world.pace = smooth = world.track(
        np.zeros(3), lambda before: before + share * (world.velocity()[[0, 1, 5]] - before)
    )
    pace = world.measure("velocity's error", lambda: math.dist(smooth()[:2], command[:2]))
    rate = world.measure("turning rate's error", lambda: abs(smooth()[2] - command[2]))
    rule = All(Between(pace, high=0.15, unit="m/s", of="robot"), Between(rate, high=0.15, unit="rad/s"))
    fouls = {
        "fallen": world.tilt(low=world.build.most_tilt),
        "collapsed": world.height(high=round(data.qpos[2] / 2, 2)),
    }
    if setup is G1:
        touches = data.sensor("right_foot_left_foot_found").data
        name = world.measure("number of contacts between the feet", touches.item)
        fouls["tripped"] = Between(name, low=1, unit="")
    if setup is H1:
        joints, name = data.qpos[7:], "least distance of a joint from its limits"
        world.measure(name, lambda: np.minimum(joints - world.low, world.high - joints).min())
        fouls["joint at its limit"] = Between(name, high=0, unit="rad")
    text = (
        "Walk at {:g} m/s forward and {:g} m/s to the left, while turning at {:g} rad/s to the left. The root's "
        "velocities count, along and about its own axes, smoothed from zero with a time constant of {:g} s. Only the "
        "feet collide with the floor."
    ).format(*command, SMOOTHING)
    return world, _goal(text, [Stage("walk", "navigate", "body", rule, lasting=True)], fouls, 3.0)


def get_up(setup: Setup, draw: Generator) -> tuple[Legged, Goal]:
    world = Legged(setup, 0.8)

    def place(data: Any) -> None:
        data.qpos[2:] = 0.5, *any_turn(draw), *draw.uniform(*world.model.jnt_range[1:].T)
        data.qvel[:6], data.ctrl = draw.uniform(-0.5, 0.5, 6), data.qpos[7:]

    world.begin(place, 1.0, lambda: world.data.body("trunk").xmat[8] < 0.5)
    righted = Stage("roll over", "adjust pose", "body", world.tilt(high=math.radians(30)))
    rule = All(world.tilt(high=0.1), world.height(low=0.27), Between(world.grounded(_FEET, "feet"), high=0, unit=""))
    stood = Stage("stand", "stabilise", "body", rule, [righted], lasting=True)
    return world, _goal("The robot has fallen over. Get up and stand.", [righted, stood], {}, 1.0)


def handstand(setup: Setup, draw: Generator) -> tuple[Legged, Goal]:
    world = Legged(setup, 1.0)
    world.begin(lambda data: _scatter(data, draw))
    frame = world.data.body("trunk").xmat
    lean = world.measure("angle between the trunk's forward axis and straight down", lambda: _acos(-frame[6]))
    alone = Between(world.grounded(_FEET[:2], "the front feet"), high=0, unit="")
    tipped = Stage("kick up", "adjust pose", "body", Between(lean, high=math.radians(50), unit="rad", of="robot"))
    rule = All(Between(lean, high=math.radians(25), unit="rad"), world.height(low=0.45), alone)
    fouls = {
        "fallen": world.tilt(low=math.acos(-0.25)),
        "grounded": Between(world.grounded(_FEET, "feet"), low=1, unit=""),
    }
    stages = [tipped, Stage("balance", "stabilise", "body", rule, [tipped], lasting=True)]
    return world, _goal("Rise into a handstand on the front feet, and balance there.", stages, fouls, 2.0)


def _scatter(data: Any, draw: Generator) -> None:
    data.qpos[:2] += draw.uniform(-0.5, 0.5, 2)
    data.qpos[3:7] = turn((0, 0, 1), draw.uniform(-3.14, 3.14))
    data.qvel[:6] = draw.uniform(-0.5, 0.5, 6)


def _acos(cosine: float) -> float:
    return math.acos(max(-1, min(cosine, 1)))


def _goal(text: str, stages: Sequence[Stage], fouls: Mapping[str, Condition], settle: float) -> Goal:
    named = [Foul(name, condition) for name, condition in fouls.items()]
    return Goal(text, stages, named, settle, moving=["robot"], overlap=OVERLAP)
