"""Read each bar's pose on the mat from its outline in the goal picture, then pick and place."""

import math

import numpy as np
import seeing  # type: ignore[import-not-found]

from efe_client import connect
from efe_client.robot import Array

SQUARE = np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)]) * 0.18  # Clockwise from the black mark.
LENGTH, SIDE, TABLE = 0.06, 0.025, 0.75


def mat_corners(rgb: Array) -> Array:
    corners = seeing.corners(seeing.grey_patch(rgb))
    dark = np.argwhere(rgb.max(axis=2) < 45)[:, ::-1]
    near = [(np.linalg.norm(dark - (0.9 * at + 0.1 * corners.mean(axis=0)), axis=1) < 12).sum() for at in corners]
    return np.roll(corners, -np.argmax(near), axis=0)


def fitted(outline: Array, eye: Array) -> tuple[Array, float]:
    """The bar whose outline, seen from the eye, has these widths in every direction."""
    angles = np.radians(np.arange(0, 180, 2))
    ways = np.array([np.cos(angles), np.sin(angles)])
    middle = outline.mean(axis=0)
    lean = SIDE * (middle - eye[:2]) / eye[2]
    widths = np.ptp(outline @ ways, axis=0) - abs(lean @ ways)
    turns = angles[:, None] - angles
    return middle, angles[((LENGTH * abs(np.cos(turns)) + SIDE * abs(np.sin(turns)) - widths) ** 2).sum(1).argmin()]


robot = connect()
_, qx, qy, _ = robot.status().proprio["tool_pose"][3:7]
home = 2 * math.atan2(qy, qx)


def move(at: Array, height: float, heading: float, opening: float, seconds: float) -> None:
    straight = home + math.atan2(at[1], at[0])
    yaw = straight + math.remainder(heading - straight, math.pi)
    robot.act([[*at, TABLE + height, 0, math.cos(yaw / 2), math.sin(yaw / 2), 0, opening]], duration=seconds)
    robot.wait(0.3)


live, goal = robot.observe(["mat"], depth=True).cameras["mat"], seeing.goal()
found = mat_corners(live.rgb)
corners = live.point(*found.T)[:, :2]
middle, axes = corners.mean(axis=0), np.linalg.lstsq(SQUARE, corners - corners.mean(axis=0))[0]
lens = seeing.Lens(live.intrinsics, SQUARE, mat_corners(goal))

move(middle, 0.3, 0, 0.6, 2)
top = robot.observe(["top"], depth=True, size=(1280, 960)).cameras["top"]
for colour in seeing.HUES:
    outline = lens.on_plane(seeing.coloured(goal, colour), SIDE / 2)
    if len(outline := outline[abs(outline).max(axis=1, initial=0) < 0.17]) < 200:
        continue
    at, heading = fitted(outline[np.linalg.norm(outline - np.median(outline, axis=0), axis=1) < 0.05], lens.eye)
    points = top.point(*seeing.coloured(top.rgb, colour).T)
    face = points[abs(points[:, 2] - TABLE - SIDE) < 0.002, :2]
    source = face.mean(axis=0), seeing.direction(face)
    target = middle + at @ axes, heading + math.atan2(axes[0, 1], axes[0, 0])
    for (place, turn), before, after, height in (source, 0.6, 0, 0.014), (target, 0, 0.6, 0.016):
        move(place, 0.12, turn, before, 2)
        move(place, height, turn, before, 1)
        move(place, height, turn, after, 0.6)
        move(place, 0.12, turn, after, 0.8)
print(robot.finish())
