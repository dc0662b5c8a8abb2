"""Find the can and the mat by their colours. Hold the can high over the mat until nothing stands on the mat."""

import numpy as np
from seeing import TABLE, cloud, middle, move, robot  # type: ignore[import-not-found]

HIGH = 0.3

places, red, green, blue = cloud("front", "side", "top")
mat = middle(places[(green > 2 * red) & (green > 2 * blue)])
near = np.linalg.norm(places[:, :2] - middle(places[red > 4 * green]), axis=1) < 0.06
can = middle(places[near & (places[:, 2] > TABLE + 0.085)])


def is_clear() -> bool:
    seen = cloud("front")[0]
    return not np.any((np.linalg.norm(seen[:, :2] - mat, axis=1) < 0.12) & (seen[:, 2] > TABLE + 0.015))


move(can, 0.2, 0, 1, 3)
move(can, 0.065, 0, 1)
move(can, 0.065, 0, 0)
move(can, HIGH, 0, 0)
move(mat, HIGH, 0, 0, 3)
robot.wait(1)
while not is_clear() and not robot.wait(2).done:
    pass
move(mat, 0.067, 0, 0, 2)
move(mat, 0.067, 0, 1)
move(mat, 0.2, 0, 1)
print(robot.finish())
