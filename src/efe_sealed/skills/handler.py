"""Works a many-fingered hand on its stage: takes things, carries them by their true pose, and pokes."""

import math

import numpy as np

from efe_client.robot import Robot
from efe_sealed.errors import EndedError
from efe_sealed.skills import grasps
from efe_sealed.skills.fingers import Fingers, Stage
from efe_sealed.skills.grasps import Grasp, Hold
from efe_sealed.skills.space import tool_frame
from efe_sim.kit import geometry
from efe_sim.kit.geometry import Vector, X, Y, Z
from efe_sim.kit.things import Thing
from efe_sim.kit.world import KitWorld
from efe_sim.world import Array

_ORIGIN = np.eye(4)


def send(robot: Robot, rows: Array) -> None:
    if robot.act(rows, mode="joint_position").done:
        raise EndedError


def shifted(pose: Array, by: Vector) -> Array:
    """Along the world's axes."""
    return geometry.pose(by) @ pose


def turned(axis: Vector, angle: float) -> Array:
    return geometry.pose(quat=geometry.turn(axis, angle))


class Handler:
    def __init__(self, robot: Robot, world: KitWorld, side: str = "") -> None:
        self.robot, self.world = robot, world
        self.fingers, self.stage = Fingers(world, side), Stage(world, side)
        self._finger_speed = min(joint.speed for joint in world.control.robot.limbs)
        self.grasp: Grasp  # The latest.

    @property
    def palm(self) -> Array:
        return tool_frame(self.world.data, self.stage.thing)

    @property
    def joints(self) -> Array:
        """The stage's targets."""
        return self.world.control.target[self.stage.columns]

    def wait(self, seconds: float) -> None:
        send(self.robot, np.tile(self.world.control.target, (round(seconds / self.world.control_dt), 1)))

    def shape(self, posture: Array, seconds: float = 0.3) -> None:
        """All fingers arrive together."""
        now = self.world.control.target[self.fingers.columns]
        seconds = max(seconds, 1.3 * np.abs(posture - now).max() / self._finger_speed)
        self._send(self.fingers.columns, np.linspace(now, posture, math.ceil(seconds / self.world.control_dt)))

    def move(self, palm: Array, speed: float = 0.2, about: Vector = (0, 0, 0), smooth: bool = True) -> None:
        """The point `about` of the palm's frame goes in a straight line, while each angle changes evenly."""
        start, end = self.joints, self.stage.joints(palm, self.joints)
        a, b = geometry.apply(self.stage.pose(start), about), geometry.apply(palm, about)
        seconds = max(math.dist(a, b), np.abs(end - start)[3:].max() / 5) / speed + 0.15 * smooth
        shares = np.linspace(0, 1, math.ceil(seconds / self.world.control_dt) + 2)[1:, None]
        shares = shares**2 * (3 - 2 * shares) if smooth else shares
        rows = start + shares * (end - start)
        rows[:, :3] += a + shares * (b - a) - [geometry.apply(self.stage.pose(row), about) for row in rows]
        self._send(self.stage.columns, rows)

    def shift(self, by: Vector, speed: float = 0.2) -> None:
        self.move(shifted(self.stage.pose(self.joints), by), speed)

    def take(self, thing: Thing, hold: Hold, back: float = 0.08) -> None:
        """Close on a thing, at a hold in the world."""
        self.fingers.refresh()
        held = np.arange(self.world.model.nbody) == self.world.bodies[thing.name]
        self.grasp = grasps.find(self.fingers, self.stage, hold, held)
        palm = hold.frame @ self.grasp.palm
        self.shape(self.grasp.open)
        self.move(shifted(palm, back * hold.frame[:3, 2] + (0, 0, 0.08 * (1 - hold.frame[2, 2]))), 0.3)
        self.move(palm)
        self.close()

    def close(self) -> None:
        self.shape(self.grasp.touching)
        self.shape(self.grasp.squeezing)
        self.wait(0.1)

    def open(self) -> None:
        self.shape(self.grasp.touching)
        self.shape(self.grasp.open)

    def carry(
        self, thing: Thing, to: Array, by: Array = _ORIGIN, speed: float = 0.2, again: int = 0, smooth: bool = True
    ) -> None:
        """Bring the frame `by` of what is held to a pose; and so many times `again`, as it has shifted in the hand."""
        for _ in range(1 + again):
            inside = np.linalg.inv(self.palm) @ self.world.pose(thing) @ by
            self.move(to @ np.linalg.inv(inside), speed, inside[:3, 3], smooth)
            if again:
                self.wait(0.1)

    def put(self, thing: Thing, to: Array, over: float = 0.06) -> None:
        """Set down what is held, from along the pose's z, let go and back off."""
        up = to[:3, 2]
        self.carry(thing, shifted(to, over * up))
        self.carry(thing, shifted(to, 0.012 * up), again=1)
        self.carry(thing, shifted(to, 0.0005 * up), speed=0.05)
        self.open()
        self.shift(0.1 * up)

    def point(
        self, at: Vector, heading: float = 0.0, dip: float = 1.0, speed: float = 0.2, smooth: bool = True
    ) -> None:
        """Bring the tip of the index finger to a place, palm down with the hand dipped by an angle."""
        if not np.allclose(self.world.control.target[self.fingers.columns], self.fingers.pointing):
            self.shape(self.fingers.pointing)
        self.fingers.refresh()
        tip = geometry.apply(np.linalg.inv(self.palm), self.fingers.tips(self.fingers.pointing)[1])
        palm = geometry.pose(at) @ turned(Z, heading) @ turned(Y, dip) @ turned(X, math.pi) @ geometry.pose(-tip)
        self.move(palm, speed, tip, smooth)

    def push(self, at: Array, way: Array, by: float, heading: float = 0.0, dip: float = 1.0) -> None:
        """Come down with the index finger behind a place, and push it along a unit vector."""
        radius, up = self.fingers.radii[1], np.array([0, 0, 0.06])
        start, end = at - (radius + 0.012) * way, at + (by - radius) * way
        for place, speed in ((start + up, 0.3), (start, 0.2), (end, 0.08), (end - 0.015 * way, 0.2), (end + up, 0.2)):
            self.point(place, heading, dip, speed)

    def _send(self, columns: list[int], values: Array) -> None:
        rows = np.tile(self.world.control.target, (len(values), 1))
        rows[:, columns] = values
        send(self.robot, rows)
