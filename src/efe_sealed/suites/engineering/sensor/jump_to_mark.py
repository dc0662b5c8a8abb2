"""Jumps with three efforts, finds where each landed, and draws a curve through them."""

import jumping
import numpy as np
from legs import LINK, SIGNS
from workshop import main

from efe_client.robot import Robot
from efe_client.wire import Message

_EFFORTS, _FOOT = (1.9, 2.8, 3.7), 0.022


def control(robot: Robot, model: Message) -> None:
    effort = np.polyval(model.get("curve", _EFFORTS[:1]), robot.status().proprio["mark"][0])
    jumping.run(robot, (float(effort), 0))


def landing(log: Message) -> float:
    """The feet's mean x, when all are first down after the top of the flight."""
    pitch, (x, _, z) = 2 * np.arcsin(log["imu"][:, 2:3]), log["mocap"].T[:3, :, None]
    thighs = pitch + log["joint_pos"][:, 1::3]
    calves, hips = thighs + log["joint_pos"][:, 2::3], 0.1934 * SIGNS[:, 0]
    ahead = x + hips * np.cos(pitch) - LINK * (np.sin(thighs) + np.sin(calves))
    up = z - hips * np.sin(pitch) - LINK * (np.cos(thighs) + np.cos(calves))
    down = (up.max(axis=1) < _FOOT + 0.004) & (np.arange(len(z)) > z.argmax())
    return float(ahead[down.argmax()].mean())


def learn(logs: list[Message], spec: Message) -> Message:
    if len(logs) < len(_EFFORTS):
        return {"curve": [_EFFORTS[len(logs)]]}
    return {"curve": np.polyfit([landing(log) for log in logs], _EFFORTS, 2)}


if __name__ == "__main__":
    main(control, learn)
