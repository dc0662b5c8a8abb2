"""A standing quadruped rolls, pitches and yaws its body on cue. The real one's crate holds a heavier load, off centre;
at `soft-leg` one leg's servos are also soft, and commands are late.
"""

import math

import numpy as np
from scipy.spatial.transform import Rotation

from efe_sim.conditions import Between
from efe_sim.kit import Draw, Goal, Scene, degrees, family, flight, stage
from efe_sim.kit.world import KitWorld
from efe_sim.suites.engineering.kennel import Quadruped, fell
from efe_sim.suites.engineering.plant import RULES, blind, briefed, elapsed, worst

_SPAN = 1.5, 6.0


@family(
    robot=blind("go1"),
    horizon=_SPAN[1],
    levels={"shifted": {"rate": 2.8, "within": 1.1}, "soft-leg": {"rate": 3.2, "within": 1.2}},
    **RULES,
)
def hold_attitude(scene: Scene, draw: Draw, rate: float, within: float) -> Goal:
    flight.hall(scene, 2, 2)
    scene.place_robot()
    scene.camera("front", "ahead of the robot, on its right", (0.95, -0.75, 0.55), (0, 0, 0.22), 38)
    scene.camera("side", "on the robot's left", (0, 1.3, 0.3), (0, 0, 0.22), 35)
    Quadruped(**scene.plant).fit(scene)
    reaches = [draw.choice(-1, 1) * draw.uniform(0.7 * most, most) for most in (0.2, 0.14, 0.11)]
    rates = [rate * draw.around(share, 0.08) for share in draw.shuffled([0.6, 0.8, 1.0])]
    scene.sensor("sway", "A for roll, pitch and yaw; then w for each", lambda world: (*reaches, *rates))

    def error(world: KitWorld) -> float:
        wanted = Rotation.from_euler("xyz", reaches * np.sin(np.multiply(rates, world.data.time))).as_matrix()
        return math.acos(min((np.sum(wanted * flight.axes(world)) - 1) / 2, 1))

    off = worst(scene, "angle between the body's attitude and the wanted one", error, _SPAN)
    kept = elapsed(scene, _SPAN[1]), Between(off, high=degrees(within), unit="rad", of="crate")
    text = (
        "Stand, with a crate on the robot's back, and keep its body at an attitude that sways. At time t the wanted "
        "roll, pitch and yaw are each A sin(w t), with A and w in the reading `sway`. They are turns about the world's "
        "x, then y, then z."
    )
    stages = [stage("follow the attitude", "stabilise", "body", *kept)]
    return briefed(scene, draw, text, stages, [fell(scene)], ["swaying", "legs"])
