"""Finds each gate by its colour from three cameras, then flies the course."""

import re
from pathlib import Path

import numpy as np
from autopilot import Autopilot, course
from seeing import coloured, flattest, middle  # type: ignore[import-not-found]

from efe_client import connect


def main() -> None:
    robot, gates = connect(), []
    views = robot.observe(["hall", "far", "top"], depth=True, size=(1280, 960)).cameras.values()
    for colour in re.findall(r"Their order is ([a-z, ]+)", Path("/app/instruction.md").read_text())[0].split(", "):
        points = np.vstack([coloured(view, colour) for view in views])
        points = points[points[:, 2] > 0.3]
        gates.append((middle(points, normal := flattest(points)), normal))
    course(Autopilot(robot), gates)


if __name__ == "__main__":
    main()
