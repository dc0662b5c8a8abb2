"""Sets the weight swinging, finds the rates of its two modes, and cancels both."""

import carrying
import numpy as np
from workshop import main

from efe_client.robot import Robot
from efe_client.wire import Message

_RATES, _RINGING = np.arange(5, 12, 0.01), 50  # The step from which the arm is still.


def control(robot: Robot, model: Message) -> None:
    if "rates" in model:
        carrying.run(robot, model["rates"], 1.8 - np.pi * sum(1 / rate for rate in model["rates"]))
    else:
        carrying.run(robot, (), 0.9)


def learn(logs: list[Message], spec: Message) -> Message:
    """The modes lie at right angles: find the pair of axes along which one sine each fits best."""
    if len(logs) < 3:
        return {}
    phases = np.outer(_RATES, logs[0]["time"][_RINGING:])
    bases = np.linalg.qr(np.stack([np.cos(phases), np.sin(phases)], axis=2))[0].transpose(0, 2, 1)
    shares = np.array([bases @ (log["marker"][_RINGING:, :2] - log["mark"][0]) for log in logs])
    angles = np.linspace(0, np.pi, 36, endpoint=False)
    powers = ((shares @ [np.cos(angles), np.sin(angles)]) ** 2).sum(axis=(0, 2))
    first = int(powers.max(axis=0).reshape(2, -1).sum(axis=0).argmax())
    return {"rates": _RATES[powers[:, [first, first + 18]].argmax(axis=0)]}


if __name__ == "__main__":
    main(control, learn)
