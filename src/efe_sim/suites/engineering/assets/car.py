"""Steers a car along a line."""

import math

from efe_client.robot import Robot

WHEELBASE, LOCK = 0.325, 0.34


class Car:
    """Its position is that of the middle of its rear axle."""

    stiffness = 5.0  # How quickly it returns to the line, in rad/s.

    def __init__(self, robot: Robot) -> None:
        self.robot, self.status = robot, robot.status()

    def state(self) -> tuple[float, float, float, float]:
        """x, y, heading and speed."""
        (x, y, _, *velocity), (w, _, _, z) = self.status.proprio["mocap"], self.status.proprio["imu"][:4]
        return x, y, 2 * math.atan2(z, w), math.hypot(*velocity)

    def follow(self, left: float, askew: float, curvature: float, speed: float) -> None:
        """One step, given how far left of the line the car is, and how far left of it it points."""
        rate = self.stiffness / max(speed, 2.0)
        bend = curvature - rate**2 * left - 1.8 * rate * math.remainder(askew, math.tau)
        self.send(math.atan(WHEELBASE * bend), speed)

    def send(self, steering: float, speed: float) -> None:
        self.status = self.robot.act([min(max(steering, -LOCK), LOCK), speed])
