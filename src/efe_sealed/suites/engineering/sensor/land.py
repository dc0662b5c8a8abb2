"""Learns the drone's mass, its rotors' strengths and the ground effect."""

import landing
from airframe import Learnt, identify
from workshop import main

from efe_client.robot import Robot
from efe_client.wire import Message


def control(robot: Robot, model: Message) -> None:
    landing.run(robot, Learnt(robot, model))


def learn(logs: list[Message], spec: Message) -> Message:
    return identify(logs, spec, windy=False)


if __name__ == "__main__":
    main(control, learn)
