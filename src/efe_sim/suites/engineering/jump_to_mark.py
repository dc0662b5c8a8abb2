"""A quadruped jumps from standing, and lands on a mark. The real one's crate holds a heavier load. At `worn` its joints
drag, and at `uphill` the floor slopes, which only the accelerometer shows.
"""

import math

from efe_sim.conditions import Between
from efe_sim.kit import Draw, Goal, Scene, degrees, family, flight, looks, stage
from efe_sim.kit.world import KitWorld
from efe_sim.suites.engineering.kennel import Quadruped, feet, feet_down, fell
from efe_sim.suites.engineering.plant import RULES, blind, briefed

_FLIGHT = 0.15  # Seconds with no foot down that make a jump.


@family(
    robot=blind("go2"),
    horizon=3,
    levels={"worn": {"within": 0.015}, "uphill": {"within": 0.01}},
    not_blind="the mark is a single number, and two starts' may lie within the tolerance; so there are five cases",
    **RULES | {"cases": 5},
)
def jump_to_mark(scene: Scene, draw: Draw, within: float) -> Goal:
    room = flight.hall(scene, 2.2, 2)
    scene.place_robot()
    scene.camera("side", "on the robot's right", (0.25, -1.5, 0.5), (0.2, 0, 0.28), 40)
    scene.camera("front", "ahead of the robot, on its left", (1.5, 0.7, 0.7), (0.2, 0, 0.2), 40)
    Quadruped(**scene.plant).fit(scene)
    far = draw.uniform(0.28, 0.37)
    scene.sensor("mark", "x of the mark, from 0.28 to 0.37", lambda world: [far])
    mark = room.part("mark", (far, 0, 0))
    mark.box((2 * within, 0.7, 0.001), look=looks.plastic("green"), solid=False)

    kept = scene.memory(4)

    def watch(world: KitWorld) -> None:
        """Keeps the time in the air, the feet's x as they left, whether they have landed, and their x then."""
        aloft, left, landed, _ = memory = world.data.userdata[kept]
        down, x = feet_down(world), feet(world)[:, 0].mean()
        if aloft < _FLIGHT:
            memory[:2] = (0, x) if down else (aloft + world.control_dt, left)
        elif not landed and down == 4:
            memory[2:] = 1, x

    def miss(world: KitWorld) -> float:
        _, left, landed, x = world.data.userdata[kept]
        return abs(x - far) if landed and x - left >= far / 2 else far

    scene.every_step(watch)
    aloft = scene.measure("time with no foot on the floor", lambda world: world.data.userdata[kept.start])
    flown = stage("jump", "navigate", "dynamic", Between(aloft, _FLIGHT, unit="s"))
    hit = Between(scene.measure("landing's error", miss), high=within, of=mark.name)
    landed = stage("land on the mark", "adjust pose", "dynamic", hit, after=flown)
    tilt = scene.measure("body's tilt", lambda world: math.acos(min(flight.axes(world)[2, 2], 1)))
    stands = (
        Between(scene.measure("number of feet on the floor", feet_down), 4, unit=""),
        Between(tilt, high=degrees(15), unit="rad"),
    )
    stood = stage("stay standing", "stabilise", "body", *stands, after=landed, lasting=True)
    text = (
        "Jump forward, with a crate on the robot's back, and land with the green mark midway between the front and "
        f"the rear feet. Only the first flight of {_FLIGHT} s or more counts. The landing is the first moment "
        "after it with all four feet down, and its error is from their mean x to the mark's. From leaving the floor to "
        "landing, they must cover at least half of the mark's x, or the landing is a miss."
    )
    return briefed(scene, draw, text, [flown, landed, stood], [fell(scene)], ["jumping", "legs"], settle=0.5)
