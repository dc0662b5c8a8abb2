"""Finds the partition's plane and the buttons' faces in one picture, then presses them."""

import re
from pathlib import Path

import numpy as np
from autopilot import Autopilot, press
from seeing import coloured, flattest, middle  # type: ignore[import-not-found]

from efe_client import connect


def main() -> None:
    robot, text = connect(), Path("/app/instruction.md").read_text()
    view = robot.observe(["panel"], depth=True, size=(1280, 960)).cameras["panel"]
    buttons = [coloured(view, colour) for colour in re.findall(r"the (\w+) button", text.partition("probe")[0])]
    points = view.point(*np.meshgrid(np.arange(0, 1280, 4), np.arange(0, 960, 4))).reshape(-1, 3)
    wall = points[np.linalg.norm(points - buttons[0].mean(axis=0), axis=1) < 0.5]
    for _ in range(3):  # The panel stands out from the partition.
        depths = wall @ (out := flattest(wall))
        wall = wall[abs(depths - np.median(depths)) < 0.012]
    out *= -np.sign(out[0])
    faces = [middle(seen[seen @ out > np.percentile(seen @ out, 90) - 0.003], out) for seen in buttons]
    press(Autopilot(robot, boom=True), faces, out, float(re.findall(r"take ([\d.]+) N", text)[0]))


if __name__ == "__main__":
    main()
