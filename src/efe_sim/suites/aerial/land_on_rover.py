"""Land on the deck of a rover that never stops: it shuttles, roves in a plane, or also heaves like a ship.

The rover is a proxy: driven slides, which the drone cannot push off their course.
"""

from dataclasses import dataclass

import numpy as np

from efe_sim.conditions import Near, Touching, amount
from efe_sim.kit import Draw, Foul, Goal, Prop, Scene, family, flight, looks, stage
from efe_sim.kit.geometry import X, Y, Z
from efe_sim.kit.machines import Shuttle, driven
from efe_sim.kit.touch import Hit
from efe_sim.world import Array

_DECK = 0.42  # Its height, between heaves.


@dataclass
class Rover(Prop):
    motions: tuple[Shuttle, Shuttle, Shuttle]  # Along its x, y and z.
    side: float
    name: str = "course"
    loose = False

    def build(self) -> None:
        half, grey = 0.15 + self.side / 5, looks.plastic((0.3, 0.32, 0.36))
        self.chassis = chassis = driven(self, "rover's chassis", (0, 0, 0), X, self.motions[0])
        chassis.box((0.01,) * 3, (0, 0, -0.5), seen=False).contype = chassis.body.geoms[0].conaffinity = 0
        self.base = base = driven(chassis, "rover", (0, 0, 0), Y, self.motions[1])
        base.block((-half, -half, 0.04), (half, half, 0.16), grey)
        for x in (-0.7 * half, 0.7 * half):
            for y in (-half, half):
                base.cylinder(0.06, (x, y - 0.02, 0.06), (x, y + 0.02, 0.06), looks.RUBBER, solid=False)
        self.deck = deck = driven(base, "deck", (0, 0, _DECK), Z, self.motions[2])
        deck.friction = 1.0
        deck.box((self.side, self.side, 0.02), (0, 0, -0.01), looks.plastic("blue"))
        deck.cylinder(0.04, (0, 0, -0.4), (0, 0, -0.02), looks.STEEL, solid=False)
        self.target = deck.part("target")
        self.target.cylinder(self.side / 5, (0, 0, 0), (0, 0, 0.001), looks.plastic("yellow"), solid=False)

    def course(self, time: float, derivative: int = 0) -> Array:
        """The target's position in the world, or a derivative of that."""
        local = np.array([motion(time, derivative) for motion in self.motions])
        return self.start[:3, :3] @ local + (self.start[:3, 3] + (0, 0, _DECK)) * (derivative == 0)


@family(
    robot="x500",
    horizon=20,
    resets=3,
    default_setting="realtime",
    levels={
        "shuttle": {"speeds": (0.4, 0, 0), "side": 1.1, "within": 0.2, "gently": 0.7},
        "roving": {"robot": "crazyflie", "speeds": (0.6, 0.5, 0), "side": 0.3, "within": 0.06, "gently": 0.5},
        "heaving": {"speeds": (0.8, 0.6, 0.3), "side": 0.8, "within": 0.04, "gently": 0.3},
    },
)
def land_on_rover(
    scene: Scene, draw: Draw, speeds: tuple[float, float, float], side: float, within: float, gently: float
) -> Goal:
    room, far = flight.hall(scene, 3.6, 3.0), 1.35 + side
    pad = flight.launch_pad(scene, (draw.around(-far, 0.1), draw.around(0, 0.4)))
    scene.camera("hall", "beside the pad, looking at the rover", (-far - 0.9, -2.0, 1.9), (-0.7, 0, 0.3), 55)
    scene.camera("far", "beyond the rover, looking back", (2.6, 1.8, 1.6), (-0.3, 0, 0.3), 50)
    scene.camera("top", "above the rover; +x is up and +y is left", (0, 0, 3.6 + side), (0, 0, 0), 50, X)
    x, y, z = (
        Shuttle.drawn(draw, reach, speed) if speed else Shuttle(0, 1)
        for reach, speed in zip((0.9, 0.5, 0.13), speeds, strict=True)
    )
    rover = scene.add(Rover((x, y, z), side), (draw.around(0, 0.15), draw.around(0, 0.15)), draw.around(1.57, 0.4))

    landed = Touching("robot", "deck")
    flown = flight.take_off()
    over = stage("get over the deck", "follow path", "dynamic", Near("robot", "target", side / 2, "xy"), after=flown)
    down = stage("touch down", "stabilise", "dynamic", landed, after=over)
    stays = landed, Near("robot", "target", within, "xy"), flight.idling(scene)
    rides = stage("ride on the target", "place", "dynamic", *stays, after=down, lasting=True)
    text = (
        "Land on the yellow target of the moving rover, and ride on it. Its blue deck is "
        f"{amount(side)} square, and moves smoothly to and fro along {sum(map(bool, speeds))} of its three axes."
    )
    fouls = [
        Foul("crashed", Hit([room, room.walls, rover.base])),
        flight.hard_landing("robot", rover.deck, gently),
        flight.hard_landing("robot", pad, 0.8),
    ]
    return Goal(text, [flown, over, down, rides], fouls, moving=[rover.chassis.name, "rover", "deck", "target"])
