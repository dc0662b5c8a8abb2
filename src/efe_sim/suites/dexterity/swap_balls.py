"""With the wrist locked, roll two balls round each other in the palm until they have changed places."""

import math
from dataclasses import dataclass

from efe_sim.conditions import Between
from efe_sim.kit import Draw, Foul, Goal, Prop, Scene, degrees, geometry, looks, stage
from efe_sim.kit.touch import Hit
from efe_sim.kit.world import KitWorld
from efe_sim.suites.dexterity.bench import cradle, family
from efe_sim.suites.dexterity.holds import spilled

LEFT = "angle that the line between the balls has left to turn"


@dataclass
class Ball(Prop):
    """Its origin is its centre."""

    name: str
    radius: float
    way: int  # Round the other: 1 for anticlockwise.
    mass: float | None = 0.045
    friction = 0.1  # On the other ball.

    def build(self) -> None:
        self.ball(self.radius, look=looks.plastic(self.name.split()[0]))


@family(
    horizon=60,
    levels={
        "once": {"robot": "leap-fixed", "radius": 0.0225, "swaps": 1},
        "thrice": {"robot": "leap-fixed", "radius": 0.0225, "swaps": 3},
        "shadow": {"robot": "shadow-fixed", "radius": 0.018, "swaps": 1},
    },
    hide_success=True,
)
def swap_balls(scene: Scene, draw: Draw, radius: float, swaps: int) -> Goal:
    hollow, way, radius = cradle(scene), draw.choice(-1, 1), draw.around(radius, 0.002)
    heading = draw.around(math.pi / 2, 0.3) + draw.choice(0, math.pi)
    out = (radius + 0.0005) * math.cos(heading), (radius + 0.0005) * math.sin(heading)
    red, yellow = (
        scene.add(Ball(f"{colour} ball", radius, way), geometry.apply(hollow, (sign * out[0], sign * out[1], radius)))
        for colour, sign in (("red", 1), ("yellow", -1))
    )
    memory = scene.memory(2)  # How far the line has turned, and its last heading.

    def line(world: KitWorld) -> tuple[float, float]:
        x, y, _ = world.data.xpos[world.bodies[red.name]] - world.data.xpos[world.bodies[yellow.name]]
        return math.atan2(y, x), math.hypot(x, y)

    def turned(world: KitWorld) -> float:
        total, last = world.data.userdata[memory]
        return float(total + way * math.remainder(line(world)[0] - last, math.tau)) if world.data.time else 0.0

    def count(world: KitWorld) -> None:
        world.data.userdata[memory] = turned(world), line(world)[0]

    scene.every_step(count)
    scene.measure(LEFT, lambda world: swaps * math.pi - turned(world))
    apart = scene.measure("horizontal distance between the balls' centres", lambda world: line(world)[1])

    def left(most: float, least: float = -math.inf) -> Between:
        return Between(LEFT, least, most, "rad", red.name)

    begun = stage("start them round", "regrasp", "dynamic", left((swaps - 0.25) * math.pi), on=red)
    passed = stage("take them past each other", "regrasp", "dynamic", left(math.pi / 3), on=red, after=begun)
    there = left(degrees(20), degrees(-20)), Hit([red]), Hit([yellow])
    swapped = stage("hold them swapped", "stabilise", "pose", *there, on=yellow, after=passed, lasting=True)
    text = (
        "Roll the red and the yellow ball round each other in the hand until they have changed places"
        f"{f' {swaps} times' * (swaps > 1)}, and keep them there. Seen from above, the line between their centres has "
        f"{180 * swaps} degrees to turn, {'anticlockwise' if way > 0 else 'clockwise'}. The hand is fixed palm up."
    )
    piled = Foul("put one over the other", Between(apart, high=0.02))
    return Goal(text, [begun, passed, swapped], [spilled(red, yellow), piled])
