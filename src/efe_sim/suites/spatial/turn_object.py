"""Hold a thing turned as in the picture: a cube with six letters, or five cubes glued in a chiral shape."""

from dataclasses import dataclass

import numpy as np

from efe_sim.kit import Draw, Goal, Handle, Prop, Scene, family, looks, workbench
from efe_sim.kit.geometry import X, Y, Z
from efe_sim.suites.spatial.parts import GRID, RULES, Grid, pictured

FOCUS = 0.5, 0, 0.92


@dataclass
class LetterCube(Prop):
    """No letter looks the same when turned. Its origin is its centre."""

    letters: list[str]
    name: str = "cube"
    side = 0.045

    def build(self) -> None:
        self.box((self.side,) * 3, look=looks.plastic("orange"))
        for letter, out in zip(self.letters, np.vstack([np.eye(3), -np.eye(3)]), strict=True):
            self.label(letter, (0.036, 0.036), out * self.side / 2, out, Y if out[2] else Z)
        self.handles = [Handle((0, 0, 0), along) for along in (X, Y)]


@dataclass
class Polycube(Prop):
    """Its origin is the centre of its middle cube."""

    hand: int  # 1, or -1 for its mirror image.
    name: str = "shape"
    side = 0.03

    def build(self) -> None:
        cells = (-1, 0, 0), (0, 0, 0), (1, 0, 0), (-1, self.hand, 0), (1, 0, 1)
        for cell, colour in zip(cells, ("green", "yellow", "green", "blue", "blue"), strict=True):
            self.box((self.side,) * 3, np.multiply(cell, self.side), looks.plastic(colour))
        self.handles = [Handle((0, 0, 0), X)]


@family(
    robot="panda",
    horizon=120,
    levels={"letters": {}, "shape": {"shape": True}, "other-view": {"shape": True, "other_view": True}},
    **RULES,
)
def turn_object(scene: Scene, draw: Draw, shape: bool = False, other_view: bool = False) -> Goal:
    table = workbench(scene)
    scene.add(Grid(), FOCUS[:2], on=table.top)
    thing = Polycube(draw.choice(-1, 1)) if shape else LetterCube(draw.shuffled(list("FGJPRL")))
    scene.add(thing, (draw.around(0.5, 0.04), draw.around(0, 0.08), thing.side / 2), draw.heading(), table.top)
    scene.camera("close", f"looking at the point {FOCUS}", (0.8, 0.12, 1.45), FOCUS, 44)
    scene.camera("table", "looking at the middle of the table", (0.8, -0.25, 1.1), (0.5, 0, 0.76), 36)
    scene.secret = thing
    text = (
        f"Pick up the {thing.name}, and hold it in the air, turned as in the picture. Its direction in the room "
        f"counts; its place does not. In the picture it floats at {FOCUS}. {GRID}"
    )
    return pictured(text, "close", other_view, [thing])
