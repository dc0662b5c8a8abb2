"""What the suite's scenes share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from efe_sim.kit import SECRET, Draw, Goal, Handle, Prop, Scene, Thing, dropped, looks
from efe_sim.kit.furniture import Table
from efe_sim.kit.geometry import Vector, X
from efe_sim.kit.looks import Look

RULES: dict[str, Any] = {"hide_success": True, "settings": ("privileged", "standard")}
COLOURS = "red", "orange", "yellow", "green", "blue", "purple"


@dataclass
class Block(Prop):
    """Its origin is its centre, and its length lies along its x."""

    name: str
    colour: str
    size: Vector

    def build(self) -> None:
        self.box(self.size, look=looks.plastic(self.colour))
        self.handle = Handle((0, 0, 0.002), X)


@dataclass
class Grid(Prop):
    name: str = "mat"
    loose = False
    half = 0.18

    def build(self) -> None:
        side = 2 * self.half
        self.box((side, side, 0.001), look=Look((0.75, 0.78, 0.8), gloss=0), solid=False)
        for at in np.arange(-5, 6) * 0.03:
            for size, middle in ((0.002, side - 0.02), (at, 0)), ((side - 0.02, 0.002), (0, at)):
                self.box((*size, 0.0016), (*middle, 0), Look((0.62, 0.65, 0.67), gloss=0), solid=False)
        self.box((0.02, 0.02, 0.002), (0.16, 0.16, 0), looks.RUBBER, solid=False)


GRID = "The grey mat is 36 cm square, with lines 3 cm apart and a black mark in one corner."


def mat_and_blocks(scene: Scene, draw: Draw, table: Table, blocks: list[Block]) -> Grid:
    """The mat on one side of the robot, and the blocks strewn on the other."""
    side = draw.choice(-1, 1)
    mat = scene.add(Grid(), (draw.around(0.49, 0.02), side * draw.around(0.15, 0.02)), draw.around(0, 0.2), table.top)
    places = draw.shuffled([(x, y) for x in (0.3, 0.44, 0.58) for y in (0.17, 0.31, 0.45)][:-1])
    for block, (x, y) in zip(blocks, places, strict=False):
        is_long = block.size[0] > 0.1
        at = draw.around(x, 0.008), -side * draw.around(y, 0.008), block.size[2] / 2
        scene.add(block, at, draw.around(0.8, 0.1) if is_long else draw.heading(), table.top)
    return mat


def pictured(task: str, camera: str, other_view: bool, loose: Sequence[Thing] = ()) -> Goal:
    """`task` is what to do, and whatever else the agent must be told. `loose` are the things that must not fall."""
    source = f"a camera like `{camera}`, from another place" if other_view else f"the `{camera}` camera"
    text = f"{task} /app/goal.png shows how the scene should end up. It was taken by {source}, without the robot."
    return Goal(text, SECRET, [dropped(thing) for thing in loose])
