"""An arm under soft joint impedance leads a stylus along a path, on time. The real one has a payload that its gravity
compensation does not know of, and friction in its joints; at `sticky` it has more friction, and commands are late.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from efe_sim.conditions import Between
from efe_sim.kit import Draw, Foul, Goal, Scene, family, looks, stage
from efe_sim.kit.mounts import level_tool, panda_bench
from efe_sim.kit.touch import Hit
from efe_sim.kit.world import KitWorld
from efe_sim.robots.arms import PANDA_FLANGE
from efe_sim.suites.engineering.plant import RULES, briefed, delay, elapsed, worst
from efe_sim.world import Array

_SPAN, _STYLUS = (1.0, 7.0), 0.15
_STIFFNESS, _DAMPING = (600, 600, 600, 600, 250, 150, 50), (50, 50, 50, 50, 20, 15, 10)
_JOINTS = [
    replace(joint, stiffness=stiffness, damping=damping)
    for joint, stiffness, damping in zip(PANDA_FLANGE.joints, _STIFFNESS, _DAMPING, strict=True)
]
_SOFT = replace(
    PANDA_FLANGE,
    arms=[replace(PANDA_FLANGE.arms[0], joints=_JOINTS)],
    about=f"{PANDA_FLANGE.about} Its joints are springs of {_STIFFNESS} N m/rad, and it bears its nominal weight.",
)


@dataclass
class Arm:
    payload: float = 0.001
    friction: tuple[float, ...] = (0.0,) * 7  # N m
    delay: float = 0.0


@family(robot=_SOFT, horizon=_SPAN[1], levels={"payload": {"within": 0.004}, "sticky": {"within": 0.003}}, **RULES)
def trace_path(scene: Scene, draw: Draw, within: float) -> Goal:
    reaches = [draw.choice(-1, 1) * draw.uniform(0.75 * most, most) for most in (0.14, 0.26, 0.12)]
    rates = [turns * math.tau / (_SPAN[1] - _SPAN[0]) for turns in draw.choice((2, 1, 3), (3, 1, 2), (1, 2, 3))]
    first = np.round(np.array([draw.around(0.48, 0.02), draw.around(0, 0.04), 1.02]) - np.divide(reaches, 2), 4)
    table, plant = panda_bench(scene, (first[0], first[1], first[2] + _STYLUS)), Arm(**scene.plant)
    scene.camera("front", "in front of the robot", (1.45, 0.5, 1.45), (0.35, 0, 1.1), 42)
    scene.camera("side", "on the robot's right", (0.45, -1.2, 1.25), (0.4, 0, 1.1), 42)
    scene.sensor("path", "the path's S, A and w, each for x, y and z", lambda world: (*first, *reaches, *rates))

    head = level_tool(scene, "tool head", 0.3)
    head.cylinder(0.045, (0, 0, -0.1), (0, 0, -0.02), looks.plastic("orange"))
    stylus = head.part("stylus", (0, 0, -_STYLUS))
    stylus.rod(0.004, (0, 0, 0.004), (0, 0, 0.05), looks.STEEL)
    body = stylus.body  # It stands for whatever the closed head holds.
    body.mass, body.ipos, body.inertia, body.explicitinertial = plant.payload, (0, 0, 0.09), (1e-4,) * 3, True
    for joint, friction in zip(_JOINTS, plant.friction, strict=True):
        scene.spec.joint(joint.name).frictionloss = friction
    delay(scene, plant.delay)

    def wanted(time: float) -> Array:
        return first + reaches * (1 - np.cos(np.multiply(rates, time - _SPAN[0]))) / 2

    def error(world: KitWorld) -> float:
        return math.dist(world.data.xpos[world.bodies[stylus.name]], wanted(world.data.time))

    marks = scene.effect("path", (0, 0, 0))
    for time in np.linspace(_SPAN[0], sum(_SPAN) / 2, 40):
        marks.ball(0.0025, wanted(time), looks.plastic("blue"), solid=False).castshadow = False
    off = Between(worst(scene, "distance from the tip to the point", error, _SPAN), high=within, of=stylus.name)
    text = (
        f"Keep the stylus's tip on a moving point. The tip is {_STYLUS} m from the flange, along the tool frame's z. "
        f"At time t each coordinate of the point is S + A (1 - cos(w (t - {_SPAN[0]:g}))) / 2, with S, A and w in the "
        "reading `path`. The blue dots are only a picture of it."
    )
    stages = [stage("trace the path", "follow path", "dynamic", elapsed(scene, _SPAN[1]), off)]
    return briefed(scene, draw, text, stages, [Foul("hit the table", Hit([table], [stylus]))], ["tracking", "arm"])
