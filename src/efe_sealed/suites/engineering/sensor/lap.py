"""Learns the grip by spinning the wheels, and the steering on a slow lap; then goes no faster than it must."""

import lapping
import numpy as np
from steering import Predicting, identify
from workshop import main

from efe_client.robot import Robot
from efe_client.wire import Message

_LENGTH = 15.35


def control(robot: Robot, model: Message) -> None:
    lapping.run(robot, Predicting(robot, model), model.get("pace", 1.4), model.get("launch", 50))


def learn(logs: list[Message], spec: Message) -> Message:
    launch = 0.7 * np.polyfit(logs[0]["time"][2:12], np.hypot(*logs[0]["mocap"][2:12, 3:5].T), 1)[0]
    seconds = spec["budgets"]["steps"] * spec["control_dt"] - 0.25 - 1.1 / launch
    return identify(logs) | {"launch": launch, "pace": _LENGTH / seconds}


if __name__ == "__main__":
    main(control, learn)
