"""Learns the drone's mass and drag, and the wind along the course."""

import eight
from airframe import Learnt, identify
from workshop import main

from efe_client.robot import Robot
from efe_client.wire import Message


def control(robot: Robot, model: Message) -> None:
    eight.run(robot, Learnt(robot, model))


def learn(logs: list[Message], spec: Message) -> Message:
    return identify(logs, spec, windy=True)


if __name__ == "__main__":
    main(control, learn)
