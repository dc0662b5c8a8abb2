"""Find the parcel, the scanner and the trays by their colours. Read the route, and nothing else that the code says."""

import math

import numpy as np
from seeing import TABLE, cloud, middle, move, robot  # type: ignore[import-not-found]

places, red, green, blue = cloud("front", "side", "top")
yellow = (red > 3 * blue) & (green > 3 * blue) & (places[:, 2] > TABLE + 0.01)
near = np.linalg.norm(places[:, :2] - middle(places[yellow]), axis=1) < 0.08
top = places[near & (abs(places[:, 2] - TABLE - 0.04) < 0.003)]
along = np.linalg.eigh(np.cov(top[:, :2].T))[1][:, -1]
parcel, heading = middle(top), math.atan2(along[1], along[0]) % math.pi
scanner = middle(places[(blue > 1.8 * green) & (red > 1.3 * green)])
trays = {"blue": (blue > 3 * red) & (blue > 1.8 * green), "green": (green > 2 * red) & (green > 2 * blue)}

move(parcel, 0.15, heading, 1, 3)
move(parcel, 0.022, heading, 1)
move(parcel, 0.022, heading, 0)
move(parcel, 0.13, heading, 0)
move(scanner, 0.13, math.pi / 2, 0)
tray = middle(places[trays[robot.observe([]).readouts["scanner"].split()[1]]])
move(tray, 0.13, math.pi / 2, 0, 2.5)
move(tray, 0.035, math.pi / 2, 0)
move(tray, 0.035, math.pi / 2, 0.9)
move(tray, 0.15, math.pi / 2, 0.9)
print(robot.finish())
