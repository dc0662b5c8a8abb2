"""Learns the steering's delay and trim, and where a slide ends, seen from where it was set off."""

import numpy as np
import parking
from steering import Predicting, identify
from workshop import main

from efe_client.robot import Array, Robot
from efe_client.wire import Message


def control(robot: Robot, model: Message) -> None:
    parking.run(robot, Predicting(robot, model), model.get("slide", (2.7, 0.55, 1.35)))


def slide(log: Message, late: int) -> Array:
    """From where the car was as the flick reached its wheels."""
    flick = np.flatnonzero(log["actions"][:, 1])[-1] + 1 - parking.FLICK
    headings, places = 2 * np.arctan2(log["imu"][:, 3], log["imu"][:, 0]), log["mocap"][:, :2]
    before = headings[flick + late - 2 : flick + late + 1].mean()
    x, y = places[-5:].mean(axis=0) - places[flick + late]
    cos, sin = np.cos(before), np.sin(before)
    return np.array([x * cos + y * sin, y * cos - x * sin, headings[-5:].mean() - before])


def learn(logs: list[Message], spec: Message) -> Message:
    model = identify(logs)
    return model | {"slide": np.mean([slide(log, model["late"]) for log in logs[1:] or logs], axis=0)}


if __name__ == "__main__":
    main(control, learn)
