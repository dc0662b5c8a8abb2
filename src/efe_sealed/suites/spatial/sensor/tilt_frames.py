"""Measure each frame's angle in both pictures, and push it round by its low corner, looking again after each push."""

import math

import numpy as np
import seeing  # type: ignore[import-not-found]

from efe_client import connect
from efe_client.robot import Array

BOARD = np.array([(-0.4, 0.175), (0.4, 0.175), (0.4, -0.175), (-0.4, -0.175)])  # Right and up, from the top left.
FRONT, NAIL = 0.0326, 0.089  # The frames' faces, from the board; a nail, above the middle of the painted ground.
TURN = 0, 0.862, 0, 0.507

robot = connect()
first = robot.observe(["board"], depth=True).cameras["board"]
patch = first.point(*seeing.grey_patch(first.rgb).T)
patch = patch[abs(patch[:, 0] - np.median(patch[:, 0])) < 0.002]
middle = (patch.min(axis=0) + patch.max(axis=0)) / 2


def lens_of(rgb: Array) -> seeing.Lens:
    corners = seeing.corners(seeing.grey_patch(rgb))
    return seeing.Lens(first.intrinsics, BOARD, np.roll(corners, -corners.sum(axis=1).argmin(), axis=0))


def measured(rgb: Array, lens: seeing.Lens, colour: str) -> tuple[Array, float]:
    """A frame's nail, and its angle anticlockwise."""
    border = lens.on_plane(seeing.coloured(rgb, colour), FRONT)
    red, green, blue = rgb.transpose(2, 0, 1) + 1.0
    ground = lens.on_plane(np.argwhere((abs(blue / red - 0.77) < 0.05) & (green / red > 0.87))[:, ::-1], FRONT)
    ground = ground[np.linalg.norm(ground - np.percentile(border, (2, 98), axis=0).mean(axis=0), axis=1) < 0.125]
    angle = seeing.direction(ground)
    return ground.mean(axis=0) + NAIL * np.array([-math.sin(angle), math.cos(angle)]), angle


def move(points: list[Array], back: float, seconds: float) -> None:
    robot.act([[middle[0] - back, middle[1] - x, middle[2] + y, *TURN, 0] for x, y in points], duration=seconds)
    robot.wait(0.3)


def finger(nail: Array, side: float, angle: float, below: float) -> Array:
    cos, sin = math.cos(angle), math.sin(angle)
    return nail + np.array([(cos, -sin), (sin, cos)]) @ (0.055 * side, -0.12 - below)


goal, aside = seeing.goal(), [*robot.status().proprio["joint_pos"], 0]
wanted, lens = lens_of(goal), lens_of(first.rgb)
for colour in ("red", "green", "blue"):
    if len(seeing.coloured(goal, colour)) < 300:
        continue
    target, (nail, angle) = measured(goal, wanted, colour)[1], measured(first.rgb, lens, colour)
    gaps = {1.0: 0.02, -1.0: 0.02}  # On each side, the finger's middle is less than this below the edge that it pushes.
    for _ in range(8):
        side = math.copysign(1, target - angle)
        start, end = finger(nail, side, angle, 0.035), finger(nail, side, target, gaps[side])
        for point, back, seconds in (start, 0.12, 2), (start, 0.028, 0.8), (end, 0.028, 1.5), (start, 0.12, 1):
            move([point], back, seconds)
        move([start], 0.25, 1)
        robot.act([aside], mode="joint_position", duration=2)
        rgb = robot.observe(["board"]).cameras["board"].rgb
        angle = measured(rgb, lens, colour)[1]
        if abs(short := (target - angle) * side) < 0.014:
            break
        gaps[side] -= 0.045 * short
print(robot.finish())
