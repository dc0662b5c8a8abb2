"""What the `oracle` agent runs in its sandbox: the reference's rows and remarks, sent like any agent's."""

import json
from pathlib import Path

import numpy as np

from efe_client import connect
from efe_client.link import Link
from efe_client.robot import Array, Robot


def advance(robot: Robot, rows: Array) -> None:
    """To the end of these rows, which begin at the episode's start."""
    if (now := robot.status().step) >= len(rows):
        return
    if robot.spec["setting"] == "realtime":
        robot.wait((len(rows) - now) * robot.spec["control_dt"])
    else:
        robot.act(rows[now:], mode=robot.spec["base_mode"])


if __name__ == "__main__":
    robot = connect()
    rows = np.load(Path(__file__).with_name("rows.npy"))
    remarks = Path(__file__).with_name("remarks.json")
    if len(rows) and robot.spec["setting"] == "realtime":
        robot.act(rows, mode=robot.spec["base_mode"])  # It returns at once.
    for step, request in json.loads(remarks.read_text()) if remarks.exists() else ():
        advance(robot, rows[:step])
        print(Link().call(request).get("reply", ""))
    advance(robot, rows)
    if robot.spec["setting"] == "privileged":
        robot.save_trajectory()
    print(robot.finish())
