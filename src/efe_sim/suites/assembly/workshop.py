"""What the four pieces share: the workbench, packing trays, and the rule for a piece that is done."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from efe_sim.conditions import Condition, amount
from efe_sim.kit import Draw, Foul, Prop, Scene, Thing, degrees, geometry, looks, pick_up, stage, workbench
from efe_sim.kit.geometry import Vector, Z
from efe_sim.kit.hard import forced
from efe_sim.kit.holes import Hole, Slot, board
from efe_sim.kit.looks import Look
from efe_sim.kit.predicates import Left, Tilted, frame
from efe_sim.kit.touch import listed
from efe_sim.stages import Stage
from efe_sim.world import Reading

BIRCH = Look((0.93, 0.82, 0.62), "wood", 0.35)
PLAY = 0.0005  # On each side of a pin in its hole.
COLOURS = "red", "blue", "green", "yellow"
_CARD = Look((0.85, 0.85, 0.83), gloss=0)
_MAT = Look((0.46, 0.52, 0.56), "stone", 0.5, gloss=0.05)
_LEAN, _RAISED, _FORCED = degrees(3), 0.003, 0.002


@dataclass
class Tray(Prop):
    """A packing insert, fixed to the workbench, in whose holes parts stand."""

    name: str
    holes: Sequence[Hole | Slot]
    depth: float
    loose = False

    def build(self) -> None:
        x, y = (max(hole.corners[1, axis] for hole in self.holes) + 0.018 for axis in (0, 1))
        self.height = self.depth + 0.004
        board(self, (-x, -y, 0), (x, y, self.height), self.holes, _CARD, self.depth)
        self.top = self.region(f"on the {self.name}", (-x, -y, self.height), (x, y, self.height + 0.3))


class Bench:
    """The piece is in the middle, and loose parts are on its two sides. With ALOHA, each side is one arm's."""

    def __init__(self, scene: Scene, draw: Draw) -> None:
        self.scene, self._draw, self.table = scene, draw, workbench(scene, _MAT)
        self._facing = scene.robot.name == "aloha"
        self._middle = 0.0 if self._facing else 0.52
        self._sides = draw.shuffled([-1, 1])
        self._trays: list[Tray] = []
        eye = (0.0, 0.48, 1.2) if self._facing else (0.95, -0.12, 1.2)
        scene.camera("close", "with a close view of the middle of the workbench", eye, (self._middle, 0, 0.82), 40)

    def middle[P: Prop](self, piece: P, heading: float) -> P:
        spread = 0.015 if self._facing else 0.035
        at = self._draw.around(self._middle, spread), self._draw.around(0, 0.035)
        return self.scene.add(piece, at, heading, self.table.top)

    def aside[P: Prop](self, prop: P, side: int, heading: float, further: float = 0.0) -> P:
        """On side 0 or 1. `further` is along the edge of the workbench, away from the robot."""
        sign, draw = self._sides[side], self._draw
        x, y = (sign * (0.29 - further) if self._facing else 0.36 + further), sign * 0.33
        return self.scene.add(prop, (draw.around(x, 0.015), draw.around(y, 0.015)), heading, self.table.top)

    def pack(
        self, parts: Sequence[Prop], side: int, hole: float | tuple[float, float], depth: float, sunk: float
    ) -> None:
        """Stand parts in a row in a tray, `sunk` into round holes of a radius or slots of a size."""
        places = [(0.06 * (index - (len(parts) - 1) / 2), 0.0) for index in range(len(parts))]
        holes = [Slot(at, hole) if isinstance(hole, tuple) else Hole(at, hole) for at in places]
        tray = Tray(f"tray {len(self._trays) + 1}", holes, depth)
        self._trays.append(self.aside(tray, side, self._draw.around(0, 0.3)))
        for part, at in zip(parts, places, strict=True):
            self.scene.add(part, (*at, -sunk), 0 if isinstance(hole, tuple) else self._draw.heading(), tray.top)

    def fouls(self, parts: Sequence[Thing]) -> list[Foul]:
        return [Foul("dropped a part", _Fallen(parts)), forced(*parts, depth=_FORCED)]

    def rests(self, name: str, how: str, parts: Sequence[Thing], after: Sequence[Stage], up: Vector = Z) -> Stage:
        """The last stage. The first part is the piece's body, and `up` is its axis that must point up."""
        conditions = _Stands(parts, how, up, self.table.height), _LetGo(parts)
        return stage(name, "place", "pose", *conditions, after=after, lasting=True)


def fitting(name: str, type: str, parts: Sequence[Thing], *conditions: Condition, alone: bool) -> list[Stage]:
    """The stages of one joint. Where it is `alone`, picking its part up is a stage too."""
    picked = [pick_up(parts[0], by=0.005)] if alone else []
    on = parts[0] if len(parts) == 1 else None
    return [*picked, stage(name, type, "mechanism", *conditions, on=on, after=picked, lasting=True)]


def ridges(thing: Thing, radius: float, length: float, pitch: float, look: Look) -> None:
    """What is seen of a thread, up from its thing's origin."""
    heights = [index * pitch / 2 for index in range(int(2 * length / pitch))]
    profile = [(radius - 0.0015 * (1 - index % 2), z) for index, z in enumerate(heights)]
    thing.lathe([(0, 0), *profile, (radius, length), (0, length)], look=look, solid=False)


def paint(colour: str) -> Look:
    return Look(looks.COLOURS[colour], gloss=0.2)


class _OfParts:
    def __init__(self, parts: Sequence[Thing]) -> None:
        self.parts, self.names = parts, [part.name for part in parts]


class _Fallen(_OfParts):
    @property
    def text(self) -> str:
        return f"{listed(self.names, 'or')} touches the floor"

    def margin(self, now: Reading, start: Reading) -> float:
        return 1.0 if any((min(name, "floor"), max(name, "floor")) in now.contacts for name in self.names) else -1.0


class _LetGo(_OfParts):
    @property
    def text(self) -> str:
        return f"{Left(self.parts[0]).text}, and so is every part that is fitted to it"

    def margin(self, now: Reading, start: Reading) -> float:
        return min(Left(part).margin(now, start) for part in self.parts)


class _Stands(_OfParts):
    unit = "m"

    def __init__(self, parts: Sequence[Thing], how: str, up: Vector, height: float) -> None:
        super().__init__(parts)
        self._level, self._height = Tilted(parts[0], most=_LEAN, axis=up), height
        self.text = f"{how}, within {amount(_LEAN, 'rad')} of level and {amount(_RAISED)} of the workbench's top"

    def margin(self, now: Reading, start: Reading) -> float:
        """A lean counts as the miss that it makes 10 cm out."""
        if (level := self._level.margin(now, start)) < 0:
            return 0.1 * math.sin(max(level, -math.pi / 2))
        lowest = min(geometry.apply(frame(now, part), part.outline)[:, 2].min() for part in self.parts)
        return _RAISED - abs(float(lowest) - self._height)
