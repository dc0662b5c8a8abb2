"""Run up along a line, flick the steering, and brake. The line is laid so that the slide ends in the bay."""

import math
from collections.abc import Sequence

from car import Car

from efe_client.robot import Robot

SPEED, FLICK = 2.8, 20  # The flick is in steps.
SLIDE = 2.01, 0.66, 1.447  # From the flick's start to rest: ahead, to the left, and the turn.


def run(robot: Robot, car: Car | None = None, slide: Sequence[float] = SLIDE) -> None:
    car = car or Car(robot)
    bay_x, bay_y, facing = car.status.proprio["bay"]
    along = facing - slide[2]
    cos, sin = math.cos(along), math.sin(along)
    while not car.status.done:
        x, y, heading, speed = car.state()
        if (x - bay_x) * cos + (y - bay_y) * sin + slide[0] > -0.01 * speed:
            break
        left = (y - bay_y) * cos - (x - bay_x) * sin + slide[1]
        car.follow(min(max(left, -0.2), 0.2), heading - along, 0, min(SPEED, 0.5 + 2 * car.status.time))
    for _ in range(FLICK):
        car.send(0.3, SPEED)
    while not car.status.done:
        car.send(0.3, 0)
