"""A drone's mass, rotors, ground effect and wind, from its accelerometer and its rotors' readings."""

import numpy as np
from quadrotor import AIRFRAMES, UP, Quadrotor, rotation
from workshop import fitted

from efe_client.robot import Array, Robot
from efe_client.wire import Message

_BELLS = np.linspace(-1.2, 1.2, 11)  # The x at which the wind is sampled.
_LEANING = 0.17  # Seconds that the drone takes to lean into a force.


def _nearness(height: Array, belly: float) -> Array:
    return (1.8 * belly / (height + 0.7 * belly)) ** 2


def _air(x: Array, speed: Array) -> Array:
    """Features of the level force along one axis."""
    bells = np.exp(-(((x[:, None] - _BELLS) / 0.24) ** 2) / 2)
    return np.column_stack([speed, np.ones(len(x)), bells])


class Learnt(Quadrotor):
    mass: float

    def __init__(self, robot: Robot, model: Message) -> None:
        super().__init__(robot)
        self.mass, self._cushion = model.get("mass", 1.1 * self.mass), model.get("cushion", 0)
        self.mixer /= np.array(model.get("strengths", [1.0] * 4))[:, None]
        self._wind = np.array(model["wind"]) if "wind" in model else None

    def force(self, aim: Array) -> Array:
        force, soon = super().force(aim), aim[0] + _LEANING * aim[1]
        if self._wind is not None:
            force[:2] -= (_air(soon[[0, 0]], aim[1, :2] + _LEANING * aim[2, :2]) * self._wind).sum(axis=1)
        return force - force[2] * UP * (1 - 1 / (1 + self._cushion * _nearness(aim[0, 2], self.belly)))


def identify(logs: list[Message], spec: Message, windy: bool) -> Message:
    *_, drag, belly = AIRFRAMES[spec["robot"]["name"]]
    mocap, imu, motors = (np.vstack([log[name] for log in logs]) for name in ("mocap", "imu", "motors"))
    flying = (mocap[:, 2] > belly + 0.02) & (imu[:, 0] > 0.97)
    mocap, imu, motors = mocap[flying], imu[flying], motors[flying]
    strengths = motors.mean(axis=0).min() / motors.mean(axis=0)  # Over a flight, the rotors' torques cancel.
    turns, thrust = np.array([rotation(quaternion) for quaternion in imu[:, :4]]), motors @ strengths
    climb = (turns[:, :, 2] * mocap[:, 3:]).sum(axis=1)
    lift, cushion = fitted(np.column_stack([thrust - drag * climb, thrust * _nearness(mocap[:, 2], belly)]), imu[:, 9])
    model = {"mass": 1 / lift, "cushion": cushion / lift, "strengths": strengths}
    if windy:
        forces = (turns @ (imu[:, 7:] / lift - np.outer(thrust, UP))[..., None])[..., 0] + drag * mocap[:, 3:]
        model["wind"] = [fitted(_air(mocap[:, 0], mocap[:, 3 + axis]), forces[:, axis], 1e-3) for axis in (0, 1)]
    return model
