"""Pictures hang crooked on a pinboard. Nudge each to its pictured angle: one straight, the others not.

A frame turns on its nail with friction, so it stays as it is left.
"""

import math
from dataclasses import dataclass

from efe_sim.kit import Draw, Goal, Prop, Scene, Thing, degrees, family, looks, workbench
from efe_sim.kit.geometry import X
from efe_sim.kit.looks import Look
from efe_sim.suites.spatial.parts import RULES, pictured

WIDTH, HEIGHT, DEPTH = 0.16, 0.12, 0.03


@dataclass
class Pinboard(Prop):
    name: str = "pinboard"
    loose = False

    def build(self) -> None:
        self.block((-0.02, -0.4, 0.2), (0, 0.4, 0.55), Look((0.82, 0.84, 0.86), gloss=0))
        for y in (-0.35, 0.35):
            self.block((-0.05, y - 0.015, 0), (-0.02, y + 0.015, 0.5), looks.WALNUT)

    def hang(self, colour: str, y: float, z: float, angle: float) -> Thing:
        frame = self.hinge(f"{colour} frame", (0.002, y, z), X, (-0.6, 0.6), friction=0.15, damping=0.02, begin=angle)
        frame.mass, frame.friction, side = 0.2, 0.3, WIDTH / 2 - 0.012
        frame.body.gravcomp = 1  # MuJoCo's friction would let it creep under its weight.
        frame.block((0, -WIDTH / 2, -HEIGHT), (DEPTH, WIDTH / 2, 0), looks.plastic(colour))
        for low, high, paint in (0.012, 0.07, (0.8, 0.85, 0.9)), (0.07, HEIGHT - 0.012, (0.55, 0.5, 0.42)):
            frame.block((DEPTH, -side, -high), (DEPTH + 0.0006, side, -low), Look(paint, gloss=0), solid=False)
        frame.cylinder(0.011, (DEPTH, 0.035, -0.038), (DEPTH + 0.0012, 0.035, -0.038), looks.ENAMEL, solid=False)
        frame.cylinder(0.003, (0, 0, 0.002), (0.02, 0, 0.002), looks.CHROME, solid=False)
        return frame


@family(
    robot="panda",
    horizon=300,
    levels={"two": {"count": 2}, "three": {"count": 3}, "other-view": {"count": 3, "other_view": True}},
    **RULES,
)
def tilt_frames(scene: Scene, draw: Draw, count: int, other_view: bool = False) -> Goal:
    table = workbench(scene)
    scene.robot_joints = [-0.9, *(joint.home for joint in scene.robot.arms[0].joints[1:])]  # Out of the view.
    board = scene.add(Pinboard(), (draw.around(0.77, 0.015), draw.around(0, 0.04)), math.pi, table.top)
    colours, places = draw.shuffled(["red", "green", "blue"]), draw.shuffled([-0.25, 0, 0.25])[:count]
    scene.secret = [
        board.hang(colour, y, draw.uniform(0.42, 0.5), draw.choice(-1, 1) * degrees(draw.uniform(14, 20)))
        for colour, y in zip(colours, places, strict=False)
    ]
    scene.cameras = {}
    scene.camera("board", "beside the robot, facing the pinboard", (-0.05, 0.5, 1.3), (0.77, 0.03, 1.12), 42)
    scene.camera("side", "along the pinboard", (0.4, -0.95, 1.2), (0.7, 0, 1.1), 42)
    text = "Turn each frame on its nail to the angle that it has in the picture. The pinboard is 80 x 35 cm, and level."
    return pictured(text, "board", other_view)
