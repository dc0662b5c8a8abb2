"""Follow the lane's middle, slowing a little for its bends."""

import math

from car import Car

from efe_client.robot import Array, Robot


def lane(course: Array, angle: float) -> tuple[float, float, float]:
    """Its radius, heading and curvature at an angle."""
    a, p, b, q = course
    r, slope, bend = (
        a * 2**n * math.cos(2 * angle + p + n * math.pi / 2) + b * 3**n * math.cos(3 * angle + q + n * math.pi / 2)
        for n in range(3)
    )
    r += 2.4
    return r, angle + math.atan2(r, slope), (r * r + 2 * slope * slope - r * bend) / math.hypot(r, slope) ** 3


def run(robot: Robot, car: Car | None = None, pace: float = 3.3, launch: float = 5.0) -> None:
    car = car or Car(robot)
    course = car.status.proprio["course"]
    while not car.status.done:
        x, y, heading, _ = car.state()
        radius, along, _ = lane(course, angle := math.atan2(y, x))
        curvature = lane(course, angle + 0.05)[2]
        speed = pace * (0.42 / max(lane(course, angle + 0.12)[2], 0.25)) ** 0.3
        car.follow(radius - math.hypot(x, y), heading - along, curvature, min(speed, 0.3 + launch * car.status.time))
