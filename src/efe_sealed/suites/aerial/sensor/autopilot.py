"""A geometric tracking controller for either drone, from the figures in the instruction, and flights with it."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from efe_client.robot import Array, Robot

UP, STILL = np.array([0.0, 0.0, 1.0]), np.zeros(3)
_TIP = np.array([0.6, 0, 0])  # Of a tool on the boom.
_QUICKENED = 0.03  # The rotors' time constant, with their commands led.


class Airframe(NamedTuple):
    mass: float
    inertia: tuple[float, float, float]
    arm: float
    twist: float
    lag: float
    drag: float
    belly: float


_AIRFRAMES = {
    "crazyflie": Airframe(0.0328, (2.395e-5, 2.395e-5, 3.235e-5), 0.0325, 0.007, 0.145, 0.015, 0.02),
    "x500": Airframe(2.28, (0.024, 0.024, 0.044), 0.17678, 0.016, 0.071, 0.85, 0.08),
}


def rotation(quaternion: Array) -> Array:
    w, x, y, z = quaternion
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


def cross(a: Array, b: Array) -> Array:
    return np.array([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])


def attitude(lift: Array, heading: float) -> Array:
    z = lift / np.linalg.norm(lift)
    y = cross(z, np.array([math.cos(heading), math.sin(heading), 0]))
    y /= np.linalg.norm(y)
    return np.array([cross(y, z), y, z]).T


def leg(start: ArrayLike, end: ArrayLike, seconds: float, first: Array = STILL, last: Array = STILL) -> Iterator[Array]:
    """For each step of a least-jerk move between two places and velocities: position and three derivatives."""
    way, a, b = np.asarray(end) - np.asarray(start), first * seconds, last * seconds
    terms = np.array([start, a, 0 * a, 10 * way - 6 * a - 4 * b, 8 * a + 7 * b - 15 * way, 6 * way - 3 * (a + b)])
    shares = np.linspace(0, 1, round(seconds * 100) + 1)[1:]
    polynomial = np.polynomial.polynomial
    orders = [polynomial.polyval(shares, polynomial.polyder(terms, n)).T / seconds**n for n in range(4)]
    return iter(np.stack(orders, axis=1))


def parked(at: ArrayLike) -> Array:
    return np.array([at, STILL, STILL, STILL])


class Autopilot:
    def __init__(self, robot: Robot, boom: bool = False) -> None:
        self.robot, self.status = robot, robot.status()
        self.frame = frame = _AIRFRAMES[robot.spec["robot"]["name"]]
        self.mass, self._inertia = frame.mass + 0.12 * boom, np.add(frame.inertia, np.array([0, 0.012, 0.012]) * boom)
        signs = np.array([[1, 1, 1, 1], [-1, -1, 1, 1], [-1, 1, 1, -1], [-1, 1, -1, 1]])
        self._mixer = np.linalg.inv(signs * np.array([[1], [frame.arm], [frame.arm], [frame.twist]]))
        ahead = rotation(self.status.proprio["imu"][:4])[:, 0]
        self.heading, self.home = math.atan2(ahead[1], ahead[0]), self.at
        self.aim = parked(self.home)

    @property
    def at(self) -> Array:
        return self.status.proprio["mocap"][:3]

    def track(self, aim: Array, force: Array = STILL, torque: Array = STILL) -> None:
        """One step toward a position and its derivatives, against a force and a torque from outside."""
        self.aim, readings = aim, self.status.proprio
        turn, spin, speed = rotation(readings["imu"][:4]), readings["imu"][4:7], readings["mocap"][3:]
        wanted = aim[2] + 9 * (aim[0] - self.at) + 5.5 * (aim[1] - speed) + 9.81 * UP
        lift = self.mass * wanted + self.frame.drag * aim[1] - force
        lift[2] = max(lift[2], 2 * self.mass)
        off = attitude(lift, self.heading).T @ turn
        error = np.array([off[2, 1] - off[1, 2], off[0, 2] - off[2, 0], off[1, 0] - off[0, 1]]) / 2
        rate = cross(UP, (aim[3] + aim[2] * self.frame.drag / self.mass) @ turn) / 9.81
        moment = self._inertia * ((rate - spin) * (18, 18, 7) - error * (130, 130, 14)) - torque @ turn
        thrusts = self._mixer @ np.array([lift @ turn[:, 2], *moment])
        self.send(readings["motors"] + (thrusts - readings["motors"]) * self.frame.lag / _QUICKENED)

    def send(self, thrusts: ArrayLike) -> None:
        if self.status.done:
            return
        self.status = self.robot.act(thrusts)
        if self.robot.spec["setting"] == "realtime":
            self.status = self.robot.wait(0.005)

    def fly(self, to: ArrayLike, seconds: float, velocity: Array = STILL, heading: float | None = None) -> None:
        turn = 0 if heading is None else math.remainder(heading - self.heading, math.tau) / (100 * seconds)
        for aim in leg(self.aim[0], to, seconds, self.aim[1], velocity):
            self.heading += turn
            self.track(aim)

    def cut(self) -> None:
        while not self.status.done:
            self.send(np.zeros(4))


def course(pilot: Autopilot, gates: Sequence[tuple[Array, Array]]) -> None:
    """Through each gate, given as its middle and its normal, and home, in most of the time that is left."""
    places = [pilot.home, *(middle for middle, _ in gates), pilot.home + 0.12 * UP]
    lengths = np.linalg.norm(np.diff(places, axis=0), axis=1)
    shares = np.sqrt(lengths) * [1.5, *[1] * (len(gates) - 1), 1.45]
    times = shares / shares.sum() * min(pilot.status.steps_left / 100 - 1.4, 2.4 * len(shares))
    pilot.fly(pilot.home + 0.02 * UP, 0.3, 0.2 * UP)
    for index, (middle, normal) in enumerate(gates):
        chord = (places[index + 2] - places[index]) / (times[index] + times[index + 1])
        pilot.fly(middle, times[index], normal * np.sign(normal @ chord) * np.linalg.norm(chord) * 1.2)
    pilot.fly(places[-1], times[-1], -0.25 * UP)
    pilot.fly(pilot.home - 0.01 * UP, 0.55, -0.2 * UP)
    pilot.cut()


def face(pilot: Autopilot, point: Array, out: Array, gap: float = 0.05) -> None:
    """Take off, and bring the tip of the tool in front of a point on a wall."""
    pilot.fly(pilot.home + 0.3 * UP, 1.2, 0.3 * UP)
    pilot.fly(point + out * (_TIP[0] + gap + 0.15), 3, heading=math.atan2(-out[1], -out[0]))
    pilot.fly(point + out * (_TIP[0] + gap), 1.5)


def lean(pilot: Autopilot, tip: Array, force: Array, wind: Array = STILL) -> None:
    """One step with the tip of the tool held at a point, against a force there."""
    lever = attitude(9.81 * pilot.mass * UP - force - wind, pilot.heading) @ _TIP
    pilot.track(parked(tip - lever), force + wind, cross(lever, force))


def press(pilot: Autopilot, buttons: Sequence[Array], out: Array, force: float) -> None:
    face(pilot, buttons[0], out)
    for button in buttons:
        pilot.fly(button + out * (_TIP[0] + 0.05), 1.3)
        pilot.fly(button + out * _TIP[0], 1.2)
        for share in np.interp(np.arange(400), [0, 130, 260, 390], [0, 1, 1, 0]):
            eased = share * share * (3 - 2 * share)
            lean(pilot, button - out * 0.008 * eased, out * (1.1 * force + 0.3) * eased)
        for aim in leg(pilot.aim[0], button + out * (_TIP[0] + 0.05), 0.8):
            pilot.track(aim)
