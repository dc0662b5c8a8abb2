"""Climb to the start of the figure, and fly it."""

import numpy as np
from quadrotor import UP, Quadrotor, leg

from efe_client.robot import Robot


def run(robot: Robot, drone: Quadrotor | None = None) -> None:
    drone = drone or Quadrotor(robot)
    start, course = drone.status.proprio["mocap"][:3], drone.status.proprio["course"]
    reaches, rates, times = np.append(course[3:], 0), np.array([1, 2, 0]) * np.pi / 3, np.arange(600)[:, None] / 100
    figure = np.stack([reaches * rates**n * np.sin(rates * times + n * np.pi / 2) for n in range(4)], axis=1)
    figure[:, 0] += course[:3]
    up = start + 0.3 * UP
    for aim in np.vstack([leg(start, up, 1, last=0.4 * UP), leg(up, figure[0, 0], 2, 0.4 * UP, figure[0, 1]), figure]):
        drone.track(aim)
