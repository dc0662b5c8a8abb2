"""A car's steering delay and trim, and a driver who looks ahead by that delay."""

import math
from collections import deque

import numpy as np
from car import WHEELBASE, Car

from efe_client.robot import Robot
from efe_client.wire import Message


class Predicting(Car):
    """Its state is that which the car will have when the next command reaches the wheels."""

    def __init__(self, robot: Robot, model: Message) -> None:
        super().__init__(robot)
        self._trim, late = model.get("trim", 0), model.get("late", 6)
        self._sent = deque([self._trim] * late, late)
        self.stiffness = 3.5 if model else 2.5

    def state(self) -> tuple[float, float, float, float]:
        x, y, heading, speed = super().state()
        for steering in self._sent:
            turn = 0.02 * speed * math.tan(steering) / WHEELBASE
            x, y = x + 0.02 * speed * math.cos(heading + turn / 2), y + 0.02 * speed * math.sin(heading + turn / 2)
            heading += turn
        return x, y, heading, speed

    def send(self, steering: float, speed: float) -> None:
        self._sent.append(min(max(steering, -0.3), 0.3))
        super().send(self._sent[-1] - self._trim, speed)


def identify(logs: list[Message]) -> Message:
    """The shift, in steps, that best lays the steering's readings on its commands."""

    def gaps(late: int) -> np.ndarray:
        return np.hstack([log["joint_pos"][late:, 0] - log["actions"][:-late, 0] for log in logs])

    late = min(range(1, 20), key=lambda late: np.abs(gaps(late) - np.median(gaps(late))).mean())
    return {"late": late, "trim": float(np.median(gaps(late)))}
