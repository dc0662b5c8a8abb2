"""A sheet of picture instructions, drawn from the scene's own parts."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from efe_sim.kit import Thing, geometry
from efe_sim.kit.geometry import Vector
from efe_sim.render.scene import Camera
from efe_sim.studio import Picture, Studio
from efe_sim.world import Array

if TYPE_CHECKING:
    from PIL.Image import Image
    from PIL.ImageDraw import ImageDraw

FILE = "instructions.png"
SEE = f"The instructions are the picture /app/{FILE}."
_PANEL, _CAPTION, _HEAD, _MARGIN = (560, 480), 44, 56, 10
_INK = (200, 20, 140)


@dataclass(frozen=True)
class Step:
    caption: str
    adds: Mapping[str, Array]  # Parts by name, and where they end up in the frame of the piece's body.
    lift: float = 0.06  # How far above that they are drawn.
    turn: bool = False
    keeps: bool = True  # False for a tool.


@dataclass(frozen=True)
class Manual:
    title: str
    body: Thing
    middle: Vector  # Of the finished piece, in its body's frame.
    steps: Sequence[Step]
    fitted: Mapping[str, Array] = field(default_factory=dict)  # Parts that are in place at the start.
    ending: str = "Done"
    standing: Vector = geometry.UNTURNED  # How the body is turned in the last picture.
    eye: Vector = (0.42, -0.24, 0.42)  # From the middle.

    @property
    def pictures(self) -> dict[str, Picture]:
        return {FILE: self._sheet}

    def _sheet(self, studio: Studio) -> "Image":
        from PIL import Image, ImageDraw

        panels, done = [], {self.body.name: np.eye(4), **self.fitted}
        for number, step in enumerate(self.steps, 1):
            panels.append((f"{number}. {step.caption}", self._panel(studio, done, step, geometry.UNTURNED)))
            done |= step.adds if step.keeps else {}
        panels.append((f"{len(panels) + 1}. {self.ending}", self._panel(studio, done, Step("", {}), self.standing)))

        columns = 2 if len(panels) in (2, 4) else 3
        width, height = _PANEL[0] + _MARGIN, _PANEL[1] + _CAPTION
        sheet = Image.new("RGB", (columns * width + _MARGIN, _HEAD + -(-len(panels) // columns) * height), "white")
        pen = ImageDraw.Draw(sheet)
        pen.text((_MARGIN, _HEAD / 2), self.title, "black", anchor="lm", font_size=34)
        for index, (caption, panel) in enumerate(panels):
            x, y = _MARGIN + index % columns * width, _HEAD + index // columns * height
            sheet.paste(panel, (x, y))
            pen.text((x, y + _PANEL[1] + _CAPTION / 2), caption, "black", anchor="lm", font_size=21)
        return sheet

    def _panel(self, studio: Studio, done: Mapping[str, Array], step: Step, turn: Vector) -> "Image":
        from PIL import ImageDraw

        middle = self.body.start[:3, 3] + (0, 0, 0.2)
        body = geometry.pose(middle, turn) @ geometry.pose(np.negative(self.middle))
        up = np.array([0, 0, step.lift])
        poses = {name: body @ pose for name, pose in done.items()}
        poses |= {name: geometry.pose(up) @ body @ pose for name, pose in step.adds.items()}
        aim = middle + up / 2 * bool(step.adds)
        camera = Camera.looking("", (aim + self.eye).tolist(), aim.tolist(), 36)
        hidden = set(studio.world.owners["geom"]) - set(poses)
        picture = studio.shot(camera, poses, hidden, _PANEL)

        pen = ImageDraw.Draw(picture)
        for name in step.adds:
            at = poses[name][:3, 3]
            lines = [[at - up * 0.1, at - up * 0.75]]
            if step.turn:
                angles = math.atan2(self.eye[1], self.eye[0]) - np.linspace(-2.3, 2.0, 20)
                lines.append([at + np.array([0.03 * math.cos(a), 0.03 * math.sin(a), 0.04]) for a in angles])
            for line in lines:
                _arrow(pen, np.array([studio.pixel(camera, point, _PANEL) for point in line]))
        return picture


def _arrow(pen: "ImageDraw", points: Array) -> None:
    tip, (x, y) = points[-1], 9 * geometry.unit(points[-1] - points[-2])
    pen.line(points.ravel().tolist(), _INK, 4, "curve")
    pen.polygon([tip[0] + x, tip[1] + y, tip[0] - x + y, tip[1] - y - x, tip[0] - x - y, tip[1] - y + x], _INK)
