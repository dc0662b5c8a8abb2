"""A position and attitude controller for a quadrotor."""

import numpy as np

from efe_client.robot import Array, Robot

UP, NONE = np.array([0.0, 0.0, 1.0]), np.zeros(3)
# Mass, inertia, arm, twist, the rotors' lag, drag, and the origin's height above the underside.
AIRFRAMES = {
    "crazyflie": (0.0328, (2.395e-5, 2.395e-5, 3.235e-5), 0.0325, 0.007, 0.145, 0.015, 0.02),
    "x500": (2.28, (0.024, 0.024, 0.044), 0.17678, 0.016, 0.071, 0.803, 0.08),
}


def rotation(quaternion: Array) -> Array:
    w, x, y, z = quaternion / np.linalg.norm(quaternion)
    skew = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * skew + 2 * skew @ skew


def leg(start: Array, end: Array, seconds: float, first: Array = NONE, last: Array = NONE) -> Array:
    """A least-jerk move between two places and velocities: for each step, the position and three derivatives."""
    way, a, b = end - start, first * seconds, last * seconds
    terms = np.array([start, a, 0 * a, 10 * way - 6 * a - 4 * b, 8 * a + 7 * b - 15 * way, 6 * way - 3 * (a + b)])
    shares, polynomial = np.linspace(0, 1, round(seconds * 100), endpoint=False), np.polynomial.polynomial
    return np.stack([polynomial.polyval(shares, polynomial.polyder(terms, n)).T / seconds**n for n in range(4)], 1)


class Quadrotor:
    def __init__(self, robot: Robot) -> None:
        self.robot, self.status = robot, robot.status()
        self.mass, self.inertia, arm, twist, self.lag, self.drag, self.belly = AIRFRAMES[robot.spec["robot"]["name"]]
        signs = np.array([[1, 1, 1, 1], [-1, -1, 1, 1], [-1, 1, 1, -1], [-1, 1, -1, 1]])
        self.mixer = np.linalg.inv(signs * np.array([[1], [arm], [arm], [twist]]))
        self.most, self.thrusts = robot.spec["modes"]["thrust"]["high"], np.zeros(4)

    def force(self, aim: Array) -> Array:
        """What the rotors have to give, if the drone is where it should be."""
        return self.mass * (aim[2] + 9.81 * UP) + self.drag * aim[1]

    def track(self, aim: Array) -> None:
        """One step toward a position and its derivatives, facing +x."""
        mocap, imu = self.status.proprio["mocap"], self.status.proprio["imu"]
        turn = rotation(imu[:4])
        lift = self.force(aim) + self.mass * ((7, 7, 12) * (aim[0] - mocap[:3]) + (4.5, 4.5, 6) * (aim[1] - mocap[3:]))
        x, y, z = lift @ turn / np.linalg.norm(lift)
        error = np.array([-y, x, -np.arctan2(turn[1, 0], turn[0, 0])])
        jerk = (aim[3] + aim[2] * self.drag / self.mass) / 9.81
        moment = np.array(self.inertia) * (error * (80, 80, 10) + (13, 13, 6) * ((-jerk[1], jerk[0], 0) - imu[4:7]))
        wanted = self.mixer @ np.array([z * np.linalg.norm(lift), *moment])
        self.send(self.thrusts + (wanted - self.thrusts) * self.lag / 0.03)  # Overdriven, so that they follow sooner.

    def send(self, command: Array) -> None:
        command = np.clip(command, 0, self.most)
        self.thrusts += (command - self.thrusts) * (1 - np.exp(-0.01 / self.lag))
        if not self.status.done:
            self.status = self.robot.act(command)
