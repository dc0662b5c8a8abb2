"""Learns how far each joint trails its target: by its speed, its acceleration, and the pull of a mass at the tip."""

import numpy as np
import tracking
from arm import DT, forward
from workshop import fitted, main

from efe_client.robot import Array, Robot
from efe_client.wire import Message


def features(plan: Array) -> Array:
    """(joint, step, feature)"""
    speed = np.gradient(plan, DT, axis=0)
    push = np.gradient(speed, DT, axis=0)
    tips, _, jacobians = (np.array(each) for each in zip(*(forward(row, tracking.STYLUS) for row in plan), strict=True))
    swing = np.einsum("tij,ti->tj", jacobians[:, :3], np.gradient(np.gradient(tips, DT, axis=0), DT, axis=0))
    return np.array([np.tanh(speed / 0.03), speed, push, jacobians[:, 2], swing]).T


def offsets(model: Message, plan: Array) -> Array:
    return np.einsum("jtf,jf->tj", features(plan), model["weights"]) if model else tracking.give(plan)


def control(robot: Robot, model: Message) -> None:
    tracking.run(robot, lambda plan: offsets(model, plan))


def learn(logs: list[Message], spec: Message) -> Message:
    rows, trails = [], []
    for log in logs:
        plan = tracking.planned(log["path"][0], log["joint_pos"][0])
        rows.append(features(plan)[:, 50:-1])
        trails.append((plan + offsets(log["model"], plan))[50:-1] - log["joint_pos"][50:])
    pairs = zip(np.hstack(rows), np.vstack(trails).T, strict=True)
    return {"weights": [fitted(row, trail, 1e-4) for row, trail in pairs]}


if __name__ == "__main__":
    main(control, learn)
