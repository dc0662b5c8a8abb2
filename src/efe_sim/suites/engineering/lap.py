"""Drive a lap of a narrow lane against the clock. The real floor has less grip, and the steering is late and off
centre.

Tyres are a proxy: rigid, with Coulomb friction.
"""

import math

import numpy as np

from efe_sim.conditions import Between
from efe_sim.kit import Draw, Foul, Goal, Scene, family, flight, looks, stage
from efe_sim.kit.geometry import X, Z, turn
from efe_sim.kit.world import KitWorld
from efe_sim.stages import Stage
from efe_sim.suites.engineering.plant import RULES, blind, briefed
from efe_sim.suites.engineering.road import CONCRETE, Car
from efe_sim.world import Array

_RADIUS, _SEGMENTS = 2.4, 72


@family(
    robot=blind("racecar"),
    levels={"dusty": {"horizon": 6.6, "within": 0.12}, "wet": {"horizon": 7.6, "within": 0.07}},
    **RULES,
)
def lap(scene: Scene, draw: Draw, within: float) -> Goal:
    room = flight.hall(scene, 4, 4, CONCRETE)
    scene.camera("hall", "behind the start line", (4.6, -2.6, 3.0), (0.6, -0.3, 0), 52)
    scene.camera("top", "above the lane; +x is up and +y is left", (0, 0, 7), (0, 0, 0), 50, X)
    a, p, b, q = draw.uniform(0.2, 0.25), draw.heading(), draw.uniform(0.05, 0.09), draw.heading()
    scene.sensor("course", "the lane's a p b q", lambda world: (a, p, b, q))

    def radius(angle: float) -> float:
        return _RADIUS + a * math.cos(2 * angle + p) + b * math.cos(3 * angle + q)

    def point(angle: float) -> Array:
        return radius(angle) * np.array([math.cos(angle), math.sin(angle), 0])

    def bearing(way: Array) -> float:
        return math.atan2(way[1], way[0])

    lane, width = room.part("lane"), 2 * within + 0.25
    for index in range(_SEGMENTS):
        first, last = point(index * math.tau / _SEGMENTS), point((index + 1) * math.tau / _SEGMENTS)
        size, paint = (math.dist(first, last) + 0.03, width, 0.001), looks.Look((0.16, 0.17, 0.2), gloss=0)
        lane.box(size, (first + last) / 2, paint, turn(Z, bearing(last - first)), solid=False).castshadow = False
    along = bearing(point(0.01) - point(0))
    lane.box((0.05, width, 0.002), point(0), looks.ENAMEL, turn(Z, along), solid=False)
    scene.place_robot(point(0), along)
    Car(**scene.plant).fit(scene)

    slot = scene.memory().start

    def swept(world: KitWorld) -> float:
        before = world.data.userdata[slot]
        return before + math.remainder(bearing(flight.place(world)) - before, math.tau)

    def aside(world: KitWorld) -> float:
        return abs(math.hypot(*flight.place(world)[:2]) - radius(bearing(flight.place(world))))

    scene.every_step(lambda world: world.data.userdata.put(slot, swept(world)))
    scene.measure(angle := "angle that the robot has gone round", swept)
    stages: list[Stage] = []
    for name, share in (("half a lap", 0.5), ("the lap", 1)):
        reached = Between(angle, share * math.tau, unit="rad", of=lane.name)
        stages.append(stage(f"drive {name}", "follow path", "dynamic", reached, after=stages[-1:]))
    off = Between(scene.measure("robot's distance from the lane's middle, along the radius,", aside), within)
    text = (
        "Drive one lap of the lane, anticlockwise, before the episode ends. At an angle u about the world's origin, "
        f"the lane's middle has the radius {_RADIUS} + a cos(2u + p) + b cos(3u + q); `course` gives the rest."
    )
    return briefed(scene, draw, text, stages, [Foul("left the lane", off)], ["lapping", "car"])
