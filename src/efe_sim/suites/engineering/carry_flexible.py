"""An arm carries a weight on a springy rod to a mark, quickly, and leaves it still. The real rod is softer and the
weight differs; at `two-modes` the rod is also stiffer one way than the other.

The rod is a proxy: three rigid pieces with springs between them.
"""

import math
from dataclasses import dataclass

import mujoco

from efe_sim.conditions import Between, Near
from efe_sim.kit import Draw, Foul, Goal, Scene, family, looks, stage
from efe_sim.kit.mounts import level_tool, panda_bench
from efe_sim.kit.touch import Hit
from efe_sim.kit.world import KitWorld
from efe_sim.suites.engineering.plant import RULES, briefed, elapsed, worst

_SPAN, _PIECE, _HEIGHT = (1.8, 4.0), 0.1, 1.2


@dataclass
class Rod:
    mass: float = 0.5  # Of the weight.
    stiffness: tuple[float, float] = (4.0, 4.0)  # N m/rad of each spring, about two level axes.
    twist: float = 0.0  # The first axis's heading.


@family(
    robot="panda-flange",
    horizon=_SPAN[1],
    levels={"soft": {"within": 0.005}, "two-modes": {"within": 0.004}},
    **RULES,
)
def carry_flexible(scene: Scene, draw: Draw, within: float) -> Goal:
    side, rod = draw.choice(-1, 1), Rod(**scene.plant)
    start, end = ((draw.around(0.48, 0.06), sign * draw.uniform(0.16, 0.22)) for sign in (side, -side))
    table = panda_bench(scene, (*start, _HEIGHT))
    scene.camera("front", "in front of the robot", (1.6, 0.2, 1.3), (0.4, 0, 1.07), 40)
    scene.camera("side", "on the robot's right", (0.6, -1.3, 1.25), (0.4, 0, 1.07), 40)
    mark = table.part("mark", (*end, table.height))
    mark.cylinder(0.035, (0, 0, 0), (0, 0, 0.001), looks.plastic("green"), solid=False)

    last, drop = level_tool(scene, "clamp", 0.15), 0.02
    for index in range(3):
        last, drop = last.part(f"rod's piece {index + 1}", (0, 0, -drop)), _PIECE
        last.mass = 0.01
        last.cylinder(0.003, (0, 0, 0), (0, 0, -_PIECE), looks.plastic("black"))
        for angle, stiffness in zip((rod.twist, rod.twist + math.pi / 2), rod.stiffness, strict=True):
            axis = math.cos(angle), math.sin(angle), 0
            spring = last.body.add_joint(type=mujoco.mjtJoint.mjJNT_HINGE, axis=axis, range=(0, 0), armature=2e-5)
            spring.stiffness[0], spring.damping[0] = stiffness, 0.006
    weight = last.part("weight", (0, 0, -_PIECE))
    weight.mass = rod.mass
    weight.ball(0.028, look=looks.plastic("red"))

    def centre(world: KitWorld) -> tuple[float, ...]:
        return tuple(world.data.xpos[world.bodies[weight.name]])

    scene.sensor("marker", "x y z of the weight's centre, by motion capture", centre)
    scene.sensor("mark", "x y of the mark", lambda world: end)
    name = "horizontal distance from the weight to the mark"
    off = Between(worst(scene, name, lambda world: math.dist(centre(world)[:2], end), _SPAN), high=within)
    there = stage("reach the mark", "navigate", "dynamic", Near(weight.name, mark.name, 0.05, "xy"))
    still = stage("keep the weight still", "stabilise", "dynamic", elapsed(scene, _SPAN[1]), off, after=there)
    text = "Carry the red weight, which hangs on a springy rod, to above the green mark, and leave it still there."
    fouls = [Foul("hit the table", Hit([table], [weight]))]
    return briefed(scene, draw, text, [there, still], fouls, ["carrying", "arm"])
