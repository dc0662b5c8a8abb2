"""Things with lettering, and a person."""

from dataclasses import dataclass, replace

import numpy as np

from efe_sim.kit import Draw, Handle, Prop, Region, Scene, Thing, looks
from efe_sim.kit.containers import Bin
from efe_sim.kit.geometry import X, Y, Z
from efe_sim.kit.looks import Look
from efe_sim.kit.twins import InView

AWAY = (-1.0, 0.0, 0.0)  # The top of lettering that lies flat, for a reader on the table's far side.
UNSEEN = -1.0  # A height below the floor, for what is not in the room.
_SKIN = Look((0.82, 0.58, 0.44), gloss=0.1)
_SHIRT, _TROUSERS = looks.CLOTH.tinted((0.25, 0.42, 0.55)), looks.CLOTH.tinted((0.2, 0.22, 0.28))


@dataclass
class Packet(Prop):
    """It lies flat. Its label has a title and a line of small print."""

    colour: str = "blue"
    title: str = ""
    print: str = ""
    face_down: bool = False
    name: str = ""
    loose: bool = True
    mass: float | None = 0.06
    size = 0.052, 0.12, 0.04

    def __post_init__(self) -> None:
        self.name = self.name or f"{self.colour} packet"

    def build(self) -> None:
        height = self.size[2]
        self.box(self.size, (0, 0, height / 2), looks.plastic(self.colour))
        z, out = (0.0, np.negative(Z)) if self.face_down else (height, Z)
        self.label(self.title, (0.108, 0.026), (-0.009, 0, z), out, AWAY)
        self.label(self.print, (0.108, 0.018), (0.013, 0, z), out, AWAY)
        self.shown = InView(self, [(0, y, z) for y in (-0.035, 0, 0.035)], 0.012, out)
        self.handle = Handle((0, 0, height / 2), Y)


def spread(scene: Scene, draw: Draw, packets: list[Packet], on: Region, side: int, shift: float = 0.0) -> None:
    """In a shuffled grid on one side of the table, each roughly square to the `close` camera."""
    places = [(x + shift, -side * y) for y in (0.08, 0.27) for x in (0.38, 0.5, 0.62)]
    for packet, (x, y) in zip(packets, draw.shuffled(places), strict=False):
        scene.add(packet, (draw.around(x, 0.008), draw.around(y, 0.02)), draw.around(0, 0.12), on)


@dataclass
class Tray(Bin):
    """A fixed bin, with a sign on its far wall."""

    sign: str = ""
    loose: bool = False

    def build(self) -> None:
        super().build()
        self.below_rim = low = self.inside
        self.inside = replace(low, high=np.add(low.high, (0, 0, 0.08)))  # Things may be heaped.
        if self.sign:
            x, height = self.size[0] / 2 + self.wall, self.size[2] + self.wall
            self.label(self.sign, (min(self.size[1], 0.2), 0.9 * height), (x, 0, height / 2), X)


def figure(body: Thing, height: float) -> tuple[float, float, float]:
    """A person who faces +x with the right arm out, turning about that shoulder. Returns the middle of the palm."""
    for y in (0.1, 0.27):
        body.rod(0.07, (-0.03, y, 0.08), (-0.03, y, 0.85), _TROUSERS, solid=False)
        body.ball((0.13, 0.05, 0.04), (0.02, y, 0.04), looks.RUBBER, solid=False)
    body.ball((0.115, 0.2, 0.33), (0, 0.185, 1.1), _SHIRT)
    body.rod(0.055, (0.04, 0.02, 1.3), (0.04, 0.35, 1.3), _SHIRT, solid=False)
    body.rod(0.042, (0.03, 0.39, 1.29), (0, 0.43, 0.92), _SHIRT, solid=False)
    body.ball((0.025, 0.02, 0.07), (0, 0.43, 0.83), _SKIN, solid=False)
    body.ball((0.09, 0.078, 0.11), (0.07, 0.185, 1.52), _SKIN, solid=False)
    body.ball((0.095, 0.084, 0.08), (0.055, 0.185, 1.57), Look((0.2, 0.13, 0.08)), solid=False)
    elbow, wrist = (0.24, 0, height + 0.2), (0.44, 0, height + 0.012)
    body.rod(0.043, (0.05, 0, 1.29), elbow, _SHIRT)
    body.rod(0.027, elbow, wrist, _SKIN)
    body.ball((0.058, 0.045, 0.016), (0.49, 0, height), _SKIN)
    for y, length in ((-0.031, 0.058), (-0.011, 0.075), (0.01, 0.08), (0.03, 0.072)):
        body.rod(0.009, (0.52, y, height), (0.525 + length, 1.25 * y, height), _SKIN)
    body.rod(0.01, (0.47, 0.03, height), (0.52, 0.075, height), _SKIN)
    return 0.5, 0.0, height
