"""For `block`: find the red handle and the nail's head from above, pinch the handle, and tap until the nail is home."""

import math

import numpy as np
from seeing import TABLE, about, at, move, rectangle, robot, seen  # type: ignore[import-not-found]

# A pinch between the thumb and two fingers, and where the palm then is from the middle of what they hold.
OPEN, SHUT = (0.7, 0.7, 0.12, 0.12, -1.83, 0.39), (0.867, 0.869, 0.2, 0.2, -1.687, 0.64)
PALM = at(-0.0072, -0.0049, 0.0719) @ about("z", -0.203) @ about("y", 0.62) @ about("x", 3.127)

places, colours = seen("top")
red, green, _ = colours.T
handle, _ = rectangle(places[red > 2.5 * green])
hold = handle @ at(0, 0.025, 0.015)
head = places[(np.linalg.norm(places - (handle @ (0, 0.12, 0.02, 1))[:3], axis=1) < 0.05)]
across, along, _ = ((head - handle[:3, 3]) @ handle[:3, :3]).T
end = along[across < -0.018]
face = handle @ at(across.min(), (end.min() + end.max()) / 2, 0.013) @ about("y", math.pi / 2)

places = places[places[:, 0] > 0.48]
nail = places[places[:, 2] > places[:, 2].max() - 0.001].mean(axis=0)

move(at(0, 0, 0.08) @ hold @ PALM, OPEN, 1.5)
move(hold @ PALM, OPEN, 1)
move(hold @ PALM, SHUT, 0.6)
move(at(0, 0, 0.22) @ hold @ PALM, SHUT, 1.5)
swing = np.linalg.inv(face) @ hold @ PALM
move(at(nail[0], nail[1], TABLE + 0.23) @ swing, SHUT, 2)
for blow in range(30):
    over = at(*nail) @ at(0, 0, -min(0.002 * blow, 0.016))
    move(over @ at(0, 0, 0.03) @ swing, SHUT, 0.5)
    robot.wait(0.2)
    move(over @ at(0, 0, -0.01) @ swing, SHUT, 0.02)
    robot.wait(0.1)
