"""For `short`: look for a wall between each two cells of the post, find the way up, and lead the peg along it."""

import math

import numpy as np
from seeing import BENCH, UP, middle, move, robot, seen  # type: ignore[import-not-found]

from efe_client.robot import Array

FOOT, RADIUS = BENCH + 0.03, 0.04  # Of the post.
PITCH, SECTOR = 0.019, math.radians(30)  # Of its cells. The peg starts in row 0 and column 0.

cloud = seen("front", "left", "right", "top")
tab = cloud.green[cloud.green[:, 2] > cloud.green[:, 2].max() - 0.001]
axis = np.append(middle(tab)[:2], FOOT)
out = cloud.places - axis
faces = out[np.abs(np.hypot(out[:, 0], out[:, 1]) - RADIUS) < 0.003]
rows = round(np.percentile(faces[faces[:, 2] < tab[0, 2] - FOOT - 0.044, 2], 99) / PITCH)
x, y = np.linalg.svd(tab[:, :2] - tab[:, :2].mean(axis=0), full_matrices=False)[2][0]
bead = middle(cloud.red[np.linalg.norm(cloud.red - axis, axis=1) < 0.07]) - axis
bearing = math.atan2(bead[1], bead[0])
bearing += math.remainder(math.atan2(y, x) - bearing, math.pi)  # The tab's long side gives it more exactly.


def walled(row: float, column: float) -> bool:
    angle = bearing + column * SECTOR
    at = RADIUS * math.cos(angle), RADIUS * math.sin(angle), (row + 0.5) * PITCH
    return bool(np.count_nonzero(np.linalg.norm(faces - at, axis=1) < 0.0035) > 3)


def hand(place: Array, column: int = 0) -> Array:
    half = (bearing + column * SECTOR) / 2
    return np.array([*place, 0, math.cos(half), math.sin(half), 0])


ways, reached = [[(1, 0)]], {(0, 0), (1, 0)}
while (way := ways.pop(0))[-1][0] < rows:
    row, column = way[-1]
    for cell in ((row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)):
        if cell[0] and cell not in reached and not walled((row + cell[0]) / 2, (column + cell[1]) / 2):
            reached.add(cell)
            ways.append([*way, cell])

grasp = middle(tab) - 0.013 * UP
move(hand(grasp + 0.06 * UP), 0.5, 3)
move(hand(grasp), 0.5)
move(hand(grasp), 0)
for row, column in way:
    move(hand(grasp + (row * PITCH + 0.0005) * UP, column), 0, 0.8)
clear = (rows * PITCH + 0.04) * UP
move(hand(grasp + clear, column), 0)
tray = np.append(middle(cloud.blue[cloud.blue[:, 2] < BENCH + 0.035])[:2], grasp[2] - 0.022)
move(hand(tray + clear + 0.022 * UP), 0, 3)
move(hand(tray), 0, 1.5)
move(hand(tray), 0.5)
move(hand(tray + 0.05 * UP), 0.5)
print(robot.finish())
