"""Carry a loop along a bent wire without touching it: the fairground's buzz wire, bent in all three dimensions.

Touches are looked for at every physics step, and one ends the episode.
"""

import math
from dataclasses import dataclass

import numpy as np

from efe_sim.conditions import Between
from efe_sim.kit import Draw, Foul, Goal, Handle, Prop, Scene, dropped, family, geometry, looks, pick_up, stage
from efe_sim.kit.hard import Struck
from efe_sim.kit.looks import Look
from efe_sim.kit.predicates import Inside, Left
from efe_sim.kit.touch import Gripped, Hit
from efe_sim.kit.world import KitWorld
from efe_sim.suites.puzzles.hardware import BLACK, BLUE, bench, hoop, tube
from efe_sim.world import Array

COPPER = Look((0.85, 0.42, 0.2), gloss=0.5)
WIRE, LOOP, HANDLE = 0.0025, 0.002, 0.007  # Half the thickness of each.
REST = 0.16  # The height of the blocks from which the wire rises.


@dataclass
class Stand(Prop):
    """`line` is the middle of its wire. The wand's handle points along its -x."""

    line: Array
    name: str = "stand"
    loose = False

    def build(self) -> None:
        end = abs(self.line[0, 1])
        self.block((-0.11, -end - 0.05, 0), (0.05, end + 0.05, 0.015), looks.WALNUT)
        self.blocks = [self.part(f"{colour} block") for colour in ("black", "green")]
        for block, look, y in zip(self.blocks, (BLACK, looks.plastic("green")), self.line[[0, -1], 1], strict=True):
            block.block((-0.1, y - 0.035, 0.015), (0.035, y + 0.035, REST), look)
        self.finish = block.region("on the green block", (-0.17, y - 0.05, REST), (0.06, y + 0.05, REST + 0.025))
        self.wire = self.part("wire")
        tube(self.wire, WIRE, self.line, COPPER)


@dataclass
class Wand(Prop):
    """Its origin is the middle of its loop, which lies across its z."""

    opening: float
    name: str = "wand"

    def build(self) -> None:
        radius = self.opening / 2 + LOOP
        tube(self, LOOP, hoop(radius), looks.CHROME)
        self.rod(LOOP, (-radius, 0, 0), (-0.05, 0, 0), looks.CHROME)
        for steel in self.body.geoms:
            steel.density = 7800
        self.block((-0.15, -HANDLE, -HANDLE), (-0.045, HANDLE, HANDLE), BLUE).density = 1200
        self.handle = Handle((-0.13, 0, 0), geometry.Z, (-1, 0, 0))


@family(
    robot="gen3",
    horizon=150,
    levels={
        "wide": {"opening": 0.044, "runs": 2, "depth": 0.015},
        "aloha": {"opening": 0.034, "runs": 3, "depth": 0.02, "robot": "aloha", "horizon": 180},
        "tight": {"opening": 0.02, "runs": 5, "depth": 0.025, "horizon": 300},
    },
)
def steer_loop(scene: Scene, draw: Draw, opening: float, runs: int, depth: float) -> Goal:
    pair = scene.robot.name == "aloha"
    x, views = 0.2 if pair else 0.74, {"front": (140 if pair else 12, 15), "left": (70, 25), "right": (-70, 25)}
    table = bench(scene, x - 0.02, 0.24, views, away=0.6)
    if pair:  # The arm behind the wire starts swung aside.
        home = [joint.home for joint in scene.robot.arms[0].joints]
        scene.robot_joints = [*home, -1.5, *home[1:]]
    stand = scene.add(Stand(_bent(draw, runs, depth)), (draw.around(x, 0.02), draw.around(0, 0.03)), on=table.top)
    wand = scene.add(Wand(opening), geometry.apply(stand.start, stand.line[0] + (0, 0, HANDLE)))

    line = geometry.apply(stand.start, stand.line)
    lengths = np.cumsum([0, *np.linalg.norm(np.diff(line, axis=0), axis=1)])

    def progress(world: KitWorld) -> float:
        nearest = ((line - world.data.xpos[world.bodies[wand.name]]) ** 2).sum(axis=1).argmin()
        return float(100 * lengths[nearest] / lengths[-1])

    share = scene.measure("loop's progress along the wire", progress)
    stages = [pick_up(wand, by=0.01)]
    for name, least in (("a third", 33), ("two thirds", 66)):
        conditions = Between(share, least, unit="%"), Gripped(wand)
        stages.append(
            stage(f"carry the loop {name} of the way", "follow path", "pose", *conditions, on=wand, after=stages[-1])
        )
    rests = Between(share, 95, unit="%"), Inside(wand, stand.finish), Left(wand)
    stages.append(stage("lay the wand down", "place", "relation", *rests, on=wand, after=stages[-1], lasting=True))
    text = (
        f"The wand has a blue handle and a steel loop, {opening * 1000:g} mm across inside, that is threaded on a bent "
        f"copper wire {WIRE * 2000:g} mm thick. Carry the loop along the wire from the black block to the green one "
        "without touching the wire, and lay the wand flat on the green block, its handle pointing the way that it does "
        "now and overhanging as it does now. Progress is the share of the wire's length that is behind the loop."
    )
    fouls = [Foul("touched the wire", Struck(wand, stand.wire)), Foul("bumped the wire", Hit([stand.wire]))]
    return Goal(text, stages, [*fouls, dropped(wand)])


def _bent(draw: Draw, runs: int, depth: float) -> Array:
    """Level runs, high and low in turn, joined by risers, with the corners rounded off."""
    edges = np.cumsum([0, *(draw.uniform(0.062, 0.075 if runs > 3 else 0.11) for _ in range(runs))])
    edges = (edges - edges[-1] / 2) * draw.choice(-1, 1)
    first = draw.choice(0, 1) if runs % 2 == 0 else 0
    corners, x = [(0.0, edges[0], REST - 0.02), (0.0, edges[0], REST + 0.04)], 0.0
    for run in range(runs):
        height = REST + (draw.uniform(0.075, 0.095) if (run + first) % 2 else draw.uniform(0.15, 0.19))
        for y in edges[run : run + 2]:
            x = float(np.clip(x + draw.choice(-1, 1) * draw.uniform(0.4, 1) * depth, -1.3 * depth, 1.3 * depth))
            corners.append((x * min((height - REST) / 0.15, 1), y, height))
    points = np.array([*corners, (0, edges[-1], REST + 0.04), (0, edges[-1], REST - 0.02)])
    for _ in range(5):  # Chaikin's corner cutting.
        cuts = np.stack([0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], axis=1)
        points = np.vstack([points[0], cuts.reshape(-1, 3), points[-1]])
    points[[0, -1], 2] = REST
    points = points[points[:, 2] >= REST]
    lengths = np.cumsum([0, *np.linalg.norm(np.diff(points, axis=0), axis=1)])
    even = np.linspace(0, lengths[-1], math.ceil(lengths[-1] / 0.007))
    return np.column_stack([np.interp(even, lengths, column) for column in points.T]).round(5)
