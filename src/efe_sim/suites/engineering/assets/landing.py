"""Hop to the far pad, hover above it, and sink onto it."""

import numpy as np
from quadrotor import UP, Quadrotor, leg

from efe_client.robot import Robot

GAPS = {"x500": 0.04, "crazyflie": 0.02}


def run(robot: Robot, drone: Quadrotor | None = None) -> None:
    drone = drone or Quadrotor(robot)
    start, rest = drone.status.proprio["mocap"][:3], drone.status.proprio["pad"] + drone.belly * UP
    top, hover = start + 0.55 * UP, rest + GAPS[robot.spec["robot"]["name"]] * UP
    legs = leg(start, top, 1.5), leg(top, hover, 2.6), leg(hover, hover, 2.1), leg(hover, rest - 0.015 * UP, 1.2)
    for aim in np.vstack(legs):
        drone.track(aim)
    while not drone.status.done:
        drone.send(np.zeros(4))
