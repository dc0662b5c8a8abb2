"""Learns an inverse model: what was commanded beyond the attitude that came of it, by that attitude's motion."""

import numpy as np
import swaying
from workshop import fitted, main

from efe_client.robot import Array, Robot
from efe_client.wire import Message

_BELL = np.exp(-((np.arange(-12, 13) / 4) ** 2) / 2)


def features(aim: Array) -> Array:
    return np.concatenate([[1], aim.ravel(), np.tanh(aim[1] / 0.08), np.outer(aim[0], aim[0])[np.triu_indices(3)]])


def offset(model: Message, aim: Array) -> Array:
    return swaying.lead(aim) + (features(aim) @ model["weights"] if model else 0)


def control(robot: Robot, model: Message) -> None:
    swaying.run(robot, lambda aim: offset(model, aim))


def smooth(rows: Array) -> Array:
    return np.apply_along_axis(np.convolve, 0, rows, _BELL / _BELL.sum(), "valid")


def learn(logs: list[Message], spec: Message) -> Message:
    rows, needs = [], []
    for log in logs:
        aims, got = (
            np.array([swaying.wanted(log["sway"][0], t) for t in log["time"]]),
            swaying.attitude(log["imu"][:, :4]),
        )
        trims = swaying.TRIMMING * (aims[:, 0] - got).cumsum(axis=0)
        sent, got = smooth(aims[:, 0] + [offset(log["model"], aim) for aim in aims] + trims), smooth(got)
        rate = np.gradient(got, 0.02, axis=0)
        motions = np.stack([got, rate, np.gradient(rate, 0.02, axis=0)], axis=1)
        needs.append((sent - got - [swaying.lead(motion) for motion in motions])[15:-2])
        rows += [features(motion) for motion in motions[15:-2]]
    return {"weights": fitted(np.array(rows), np.vstack(needs), 0.01)}


if __name__ == "__main__":
    main(control, learn)
