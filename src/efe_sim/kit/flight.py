"""A hall for drones and other robots that roam: pads, motion capture, wind, and the rules of flight."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import mujoco
import numpy as np

from efe_sim.conditions import All, Between, Condition, Raised, Touching
from efe_sim.kit import looks
from efe_sim.kit.geometry import Vector, X, Z
from efe_sim.kit.rooms import Room
from efe_sim.kit.scene import Scene
from efe_sim.kit.stages import stage
from efe_sim.kit.things import Prop, Thing
from efe_sim.kit.world import KitWorld
from efe_sim.stages import Foul, Stage
from efe_sim.world import Array

SPAN = {"crazyflie": 0.11, "x500": 0.654}  # Across the box that is felt.
BELLY = {"crazyflie": 0.02, "x500": 0.08}  # From a drone's centre down to its underside.
MOCAP = "x y z of the robot's own origin in the world, then its velocity, by motion capture"


@dataclass
class Pad(Prop):
    """A square mat with an H on it. Its origin is on the floor, and `middle` is on its top."""

    side: float
    name: str = "pad"
    loose = False
    height = 0.01

    def build(self) -> None:
        self.box((self.side, self.side, self.height), (0, 0, self.height / 2), looks.RUBBER)
        self.label("H", (0.7 * self.side,) * 2, (0, 0, self.height), Z, X)
        self.middle = self.part(f"{self.name}'s middle", (0, 0, self.height))
        self.middle.cylinder(0.04 * self.side, (0, 0, 0), (0, 0, 0.001), looks.CHROME, solid=False)


def hall(scene: Scene, x: float, y: float, floor: looks.Look = looks.TILES) -> Room:
    """It reaches this far from the origin each way, and has motion capture."""
    scene.sensor("mocap", MOCAP, lambda world: np.concatenate([place(world), motion(world)]))
    return scene.add(Room((-x, x), (-y, y), floor))


def launch_pad(scene: Scene, at: Vector, heading: float = 0.0) -> Pad:
    """A pad with the drone on it."""
    pad = scene.add(Pad(0.25 + SPAN[scene.robot.name]), at, heading)
    scene.place_robot((at[0], at[1], pad.height), heading)
    return pad


def place(world: KitWorld) -> Array:
    return world.data.xpos[world.bodies["robot"]]


def axes(world: KitWorld) -> Array:
    return world.data.xmat[world.bodies["robot"]].reshape(3, 3)


def motion(world: KitWorld, name: str = "robot") -> Array:
    """The velocity of a thing's origin."""
    twist = np.empty(6)
    mujoco.mj_objectVelocity(world.model, world.data, mujoco.mjtObj.mjOBJ_XBODY, world.bodies[name], twist, 0)
    return twist[3:]


def rotors(world: KitWorld) -> list[int]:
    """Their actuators. Those of the drag along x, y and z come next."""
    first = world.model.actuator(world.control.robot.motors[0].name).id
    return list(range(first, first + 4))


def thrust(scene: Scene, low: float = -math.inf, high: float = math.inf) -> Between:
    """The rotors' total thrust is in a range."""
    name = scene.measure("rotors' total thrust", lambda world: world.data.actuator_force[rotors(world)].sum())
    return Between(name, low, high, "N")


def idling(scene: Scene) -> Between:
    return thrust(scene, high=0.4 * scene.robot.motors[0].high)


def wind_force(world: KitWorld, wind: Vector) -> Array:
    """What air of this velocity adds to a drone's drag."""
    drag, turn = -world.model.actuator_biasprm[rotors(world)[-1] + 1 :][:3, 2], axes(world)
    return turn @ (drag * (np.asarray(wind) @ turn))


def push(scene: Scene, force: Callable[[KitWorld], Array]) -> None:
    """The air pushes on the robot's centre of mass."""

    def apply(world: KitWorld) -> None:
        world.data.xfrc_applied[world.bodies["robot"], :3] = force(world)

    scene.every_step(apply)


def take_off(by: float = 0.2) -> Stage:
    return stage("take off", "navigate", "body", Raised("robot", by))


def hard_landing(name: str, on: Thing, speed: float) -> Foul:
    """A thing, or the `robot`, meets another too fast. The speed is that of the control step before."""
    scene = on.scene
    slot = scene.memory().start

    def remember(world: KitWorld) -> None:
        world.data.userdata[slot] = math.dist(motion(world, name), motion(world, on.name))

    scene.every_step(remember)
    before = scene.measure(f"{name}'s speed relative to the {on.name}", lambda world: world.data.userdata[slot])
    return Foul(f"hit the {on.name} hard", All(Touching(name, on.name), Between(before, speed, unit="m/s")))


def timed(scene: Scene, name: str, holds: Callable[[KitWorld], bool], seconds: float, of: str = "") -> Condition:
    """Something has been so, without a break, for a time. `name` is to follow "the": "time for which ..."."""
    slot = scene.memory().start

    def count(world: KitWorld) -> None:
        world.data.userdata[slot] = (world.data.userdata[slot] + world.control_dt) * holds(world)

    scene.every_step(count)
    return Between(scene.measure(name, lambda world: world.data.userdata[slot]), seconds, unit="s", of=of)
