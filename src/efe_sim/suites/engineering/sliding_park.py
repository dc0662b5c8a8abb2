"""Skid a car into a parking bay on a polished floor, turning as it slides. The real floor has another grip; at `late`
the steering is also late and off centre.

Tyres are a proxy: rigid, with Coulomb friction.
"""

import math

import numpy as np

from efe_sim.conditions import Between, Near
from efe_sim.kit import Draw, Foul, Goal, Scene, degrees, family, flight, looks, stage
from efe_sim.kit.geometry import X, Z, turn
from efe_sim.kit.touch import Hit
from efe_sim.kit.world import KitWorld
from efe_sim.suites.engineering.plant import RULES, blind, briefed
from efe_sim.suites.engineering.road import CONCRETE, Car, heading


@family(
    robot=blind("racecar"),
    horizon=6,
    levels={"polished": {"within": 0.1, "askew": 6}, "late": {"within": 0.06, "askew": 4}},
    **RULES,
)
def sliding_park(scene: Scene, draw: Draw, within: float, askew: float) -> Goal:
    room = flight.hall(scene, 6, 3, CONCRETE)
    scene.place_robot((draw.around(-4.6, 0.15), draw.around(-0.6, 0.1)), draw.around(0, 0.04))
    Car(**{"grip": 0.4} | scene.plant).fit(scene)
    x, y, facing = draw.around(3.4, 0.3), draw.around(0, 0.15), draw.around(1.4, 0.05)
    scene.sensor("bay", "x, y and heading of the robot when it is parked in the middle", lambda world: (x, y, facing))
    scene.camera("bay", "beyond the bay, looking back at the start", (5.4, -1.0, 1.0), (2.4, -0.2, 0), 45)
    scene.camera("top", "above the bay; +x is up and +y is left", (2.9, 0, 3.4), (2.9, 0, 0), 50, X)
    bay, length, width = room.part("bay", (x, y, 0), turn(Z, facing)), 0.48 + 2 * within, 0.3 + 2 * within
    bay.box((length, width, 0.001), (0.17, 0, 0), looks.ENAMEL, solid=False)
    bay.box((length - 0.04, width - 0.04, 0.002), (0.17, 0, 0), looks.plastic("blue"), solid=False)
    barrier = bay.part("barrier", (0.95, 0, 0))
    barrier.box((0.06, 0.9, 0.12), (0, 0, 0.06), looks.plastic("red"))

    room_for = scene.memory(3)

    def remember(world: KitWorld) -> None:
        if world.control.target[1] or not world.data.time:
            world.data.userdata[room_for] = *flight.place(world)[:2], heading(world)

    def since(world: KitWorld) -> tuple[float, float]:
        *began, faced = world.data.userdata[room_for]
        return math.dist(began, flight.place(world)[:2]), abs(math.remainder(heading(world) - faced, math.tau))

    scene.every_step(remember)
    skid = (
        Between(scene.measure("length of the skid", lambda world: since(world)[0]), 0.7),
        Between(scene.measure("turn during the skid", lambda world: since(world)[1]), degrees(45), unit="rad"),
    )
    off = scene.measure("robot's heading's error", lambda world: abs(math.remainder(heading(world) - facing, math.tau)))
    speed = scene.measure("robot's speed", lambda world: np.linalg.norm(flight.motion(world)))
    fast = stage("get up speed", "navigate", "dynamic", Between(speed, 2, unit="m/s"))
    slid = stage("skid", "follow path", "dynamic", *skid, after=fast)
    placed = Near("robot", bay.name, within, "xy"), Between(off, high=degrees(askew), unit="rad")
    still = Between(speed, high=0.02, unit="m/s")
    parked = stage("stop in the bay", "adjust pose", "dynamic", *placed, still, *skid, after=slid, lasting=True)
    text = (
        "Skid into the blue bay with the wheels braked, and stop there. The skid is all that has happened since the "
        "last command of a speed other than 0, and its length is measured in a straight line. The bay's position and "
        "heading are those in the reading `bay`."
    )
    fouls = [Foul("crashed", Hit([room.walls, barrier]))]
    return briefed(scene, draw, text, [fast, slid, parked], fouls, ["parking", "car"], settle=0.3)
