"""Fly a figure of eight on time. The real drone is heavier and has more drag. It flies in a steady wind, or at `jet`
with a delay and across a fan's narrow stream.

Wind is a proxy: it is felt only through the drone's linear drag.
"""

import math

import numpy as np

from efe_sim.conditions import Between
from efe_sim.kit import Draw, Foul, Goal, Scene, family, flight, looks, stage
from efe_sim.kit.geometry import X
from efe_sim.kit.touch import Hit
from efe_sim.suites.engineering.air import Drone
from efe_sim.suites.engineering.plant import RULES, blind, briefed, elapsed, worst
from efe_sim.world import Array

_BEGIN, _PERIOD = 3.0, 6.0


@family(
    robot=blind("x500"),
    horizon=_BEGIN + _PERIOD,
    levels={
        "steady": {"size": 1.1, "within": 0.05},
        "jet": {"robot": blind("crazyflie"), "size": 0.8, "within": 0.04},
    },
    **RULES,
)
def figure_eight(scene: Scene, draw: Draw, size: float, within: float) -> Goal:
    room = flight.hall(scene, 3.0, 2.5)
    flight.launch_pad(scene, (draw.around(-0.5, 0.1), draw.around(0, 0.2)))
    scene.camera("hall", "beside the course", (-0.9 * size, -2.1 * size, 1.5 * size), (-0.1, 0, 0.4), 52)
    scene.camera("top", "above the course; +x is up and +y is left", (0, 0, 1 + 3 * size), (0, 0, 0), 50, X)
    Drone(**scene.plant).fit(scene)
    centre = draw.around(0, 0.1), draw.around(0, 0.1), draw.around(0.8, 0.1)
    a, b = size * draw.around(1, 0.1), size * draw.around(0.4, 0.05) * draw.choice(-1, 1)
    scene.sensor("course", "the figure's cx cy cz a b", lambda world: (*centre, a, b))

    def wanted(time: float) -> Array:
        phase = math.tau * (time - _BEGIN) / _PERIOD
        return np.add(centre, (a * math.sin(phase), b * math.sin(2 * phase), 0))

    marks = scene.effect("figure", (0, 0, 0))
    for time in np.linspace(0, _PERIOD, 48, endpoint=False):
        marks.ball(0.008 * size, wanted(time), looks.plastic("orange"), solid=False).castshadow = False

    span = _BEGIN, _BEGIN + _PERIOD
    off = worst(scene, "distance from the point", lambda w: math.dist(flight.place(w), wanted(w.data.time)), span)
    flown = flight.take_off()
    kept = elapsed(scene, span[1]), Between(off, high=within)
    text = (
        "Take off, and keep the robot's origin on a point that flies a figure of eight. At time t the point is at "
        f"(cx + a sin p, cy + b sin 2p, cz), where p = 2 pi (t - {_BEGIN:g}) / {_PERIOD:g}; the reading `course` has "
        "the rest. The orange dots are only a picture of it."
    )
    stages = [flown, stage("fly the figure", "follow path", "dynamic", *kept, after=flown)]
    return briefed(scene, draw, text, stages, [Foul("crashed", Hit([room, room.walls]))], ["eight", "quadrotor"])
