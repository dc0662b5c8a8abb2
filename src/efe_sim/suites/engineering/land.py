"""Hop a quadrotor to a pad, hover just above it, and land gently. The real one has ground effect and is heavier; at
`weak-rotor` it also has a weak rotor and a delay.

Ground effect is a proxy: thrust grows with the inverse square of the rotors' height.
"""

import math

from efe_sim.conditions import Near, Touching, amount
from efe_sim.kit import Draw, Foul, Goal, Scene, family, flight, stage
from efe_sim.kit.touch import Hit
from efe_sim.kit.world import KitWorld
from efe_sim.suites.engineering.air import Drone
from efe_sim.suites.engineering.plant import RULES, blind, briefed


@family(
    robot=blind("x500"),
    horizon=8,
    levels={
        "heavy": {"gap": 0.04, "band": 0.012, "within": 0.03},
        "weak-rotor": {"robot": blind("crazyflie"), "gap": 0.02, "band": 0.008, "within": 0.02},
    },
    **RULES,
)
def land(scene: Scene, draw: Draw, gap: float, band: float, within: float) -> Goal:
    room, span, belly = flight.hall(scene, 2.6, 2.2), flight.SPAN[scene.robot.name], flight.BELLY[scene.robot.name]
    apart = 0.6 + span
    flight.launch_pad(scene, (draw.around(-apart / 2, 0.08), draw.around(0, 0.2)))
    pad = scene.add(flight.Pad(0.25 + span, "far pad"), (draw.around(apart / 2, 0.08), draw.around(0, 0.2)))
    scene.camera("side", "beside the pads", (0.2, -1.7 * apart, 0.75 * apart), (0, 0, 0.25), 48)
    scene.camera("low", "level with the far pad", (apart / 2, -1.1 * apart, 0.1), (apart / 2, 0, 0.1), 40)
    Drone(**scene.plant).fit(scene)
    middle = pad.middle.start[:3, 3]
    scene.sensor("pad", "x y z of the middle of the far pad's top", lambda world: middle)

    def hovering(world: KitWorld) -> bool:
        x, y, z = flight.place(world) - middle
        return math.hypot(x, y) <= within and abs(z - belly - gap) <= band

    flown = flight.take_off(0.4)
    held = flight.timed(scene, "time for which it has hovered without a break", hovering, 1, pad.name)
    hovered = stage("hover in ground effect", "stabilise", "body", held, after=flown)
    rests = Touching("robot", pad.name), Near("robot", pad.middle.name, within, "xy"), flight.idling(scene)
    landed = stage("land", "place", "body", *rests, after=hovered, lasting=True)
    text = (
        f"Fly to the far pad, hover just above it, and land gently. To hover is to keep the robot's origin within "
        f"{amount(within)} of the pad's middle horizontally, and within {amount(band)} of {amount(belly + gap)} above "
        f"it. The origin is {amount(belly)} above the robot's underside."
    )
    fouls = [Foul("crashed", Hit([room, room.walls])), flight.hard_landing("robot", pad, 0.15)]
    return briefed(scene, draw, text, [flown, hovered, landed], fouls, ["landing", "quadrotor"], settle=0.3)
