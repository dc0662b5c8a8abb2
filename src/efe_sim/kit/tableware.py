"""What is laid on a table."""

import math
from dataclasses import dataclass, field
from itertools import pairwise, product

import numpy as np

from efe_sim.kit import geometry, looks
from efe_sim.kit.beads import Beads
from efe_sim.kit.geometry import Z
from efe_sim.kit.looks import Look
from efe_sim.kit.things import Handle, Prop


@dataclass
class Mat(Prop):
    """A square of cloth that marks a place. It is only seen."""

    colour: str = "red"
    side: float = 0.18
    loose = False

    def __post_init__(self) -> None:
        self.name = f"{self.colour} mat"

    def build(self) -> None:
        half = self.side / 2
        self.box((self.side, self.side, 0.002), look=looks.CLOTH.tinted(looks.COLOURS[self.colour]), solid=False)
        self.top = self.region(f"on the {self.name}", (-half, -half, 0), (half, half, 0.2))


@dataclass
class Cutlery(Prop):
    """A fork, knife or spoon, 16 cm long, with a plastic handle. It lies flat and points along +x."""

    kind: str = "fork"
    colour: str = "black"
    name: str = ""
    mass: float | None = 0.035

    def __post_init__(self) -> None:
        self.name = self.name or self.kind

    def build(self) -> None:
        steel = looks.CHROME
        self.block((-0.07, -0.008, 0), (0.02, 0.008, 0.014), looks.plastic(self.colour))
        self.block((0.02, -0.011, 0.005), (0.09, 0.011, 0.008), seen=False)
        self.block((0.02, -0.004, 0.005), (0.05, 0.004, 0.008), steel, solid=False)
        match self.kind:
            case "fork":
                self.block((0.042, -0.013, 0.005), (0.056, 0.013, 0.008), steel, solid=False)
                for y in (-0.011, 0, 0.011):
                    self.rod(0.002, (0.055, y, 0.0065), (0.088, y, 0.0065), steel, solid=False)
            case "knife":
                self.block((0.024, -0.012, 0.0055), (0.06, 0.004, 0.0075), steel, solid=False)
                self.ball((0.034, 0.008, 0.001), (0.056, -0.004, 0.0065), steel, solid=False)
            case "spoon":
                self.ball((0.023, 0.016, 0.004), (0.067, 0, 0.0065), steel, solid=False)
            case _:
                raise ValueError(f"unknown cutlery {self.kind!r}; choose from fork, knife, spoon")
        self.handle = Handle((-0.012, 0, 0.016), (1, 0, 0))


@dataclass
class Jug(Prop):
    """Its beak points along +x, and its handle is at the back."""

    name: str = "jug"
    look: Look = looks.plastic("blue")
    mass: float | None = 0.12
    radius, height = 0.04, 0.1
    beads: Beads = field(init=False, repr=False)  # What a family fills it with.

    def build(self) -> None:
        r, h = self.radius, self.height
        self.lip, wall = (r * math.sqrt(2), 0, h), h - 0.002  # Walls that touched the table would add 40 contacts.
        back = [(r * math.cos(angle), r * math.sin(angle), h) for angle in np.linspace(1, 7, 10) * math.pi / 4]
        for start, end in pairwise(np.array([self.lip, *back, self.lip])):
            size, middle = (0.004, math.dist(start, end) + 0.001, wall), (start + end) / 2 - (0, 0, wall / 2)
            self.box(size, middle, self.look, geometry.facing(Z, end - start))
        self.cylinder(r, (0, 0, 0), (0, 0, 0.005), self.look)
        self.box((r, r, 0.005), (self.lip[0] / 2, 0, 0.0025), self.look, geometry.turn(Z, math.pi / 4))
        self.block((-r - 0.065, -0.009, 0.02), (-r - 0.035, 0.009, h - 0.005), self.look)
        for z in (0.02, h - 0.015):
            self.block((-r - 0.035, -0.009, z), (0.002 - r, 0.009, z + 0.01), self.look)
        self.handle = Handle((-r - 0.048, 0, 0.062), Z, (-1, 0, 0))


@dataclass
class DishRack(Prop):
    """Slots for plates on edge, in a row along its y, and a raised shelf for cups at its +y or -y `side`."""

    slots: int = 3
    side: int = 1
    name: str = "rack"
    loose = False
    pitch = 0.062
    friction = 0.8

    def build(self) -> None:
        x, y, wire, tray = 0.11, self.slots * self.pitch / 2, looks.CHROME, looks.plastic("black")
        self.block((-x, -y - 0.02, 0), (x, y + 0.02, 0.008), tray)
        for rail in (-0.05, 0.05):
            self.rod(0.004, (rail, -y, 0.026), (rail, y, 0.026), wire)
        for across in np.linspace(-y, y, self.slots + 1):
            hoop = [(-0.05, across, 0.008), (-0.03, across, 0.105), (0.03, across, 0.105), (0.05, across, 0.008)]
            for start, end in pairwise(hoop):
                self.rod(0.003, start, end, wire)
        self.bay = self.region("down in the rack's slots", (-x, -y - 0.04, 0), (x, y + 0.04, 0.205))
        self.middles = [(slot + 0.5) * self.pitch - y for slot in range(self.slots)]

        near, far = sorted((self.side * (y + 0.06), self.side * (y + 0.32)))
        self.block((-0.06, near, 0.112), (0.06, far, 0.12), tray, friction=0.8)
        for along in np.linspace(-0.05, 0.05, 6):
            self.cylinder(0.002, (along, near, 0.119), (along, far, 0.119), wire, solid=False)
        for foot in product((-0.052, 0.052), (near + 0.008, far - 0.008)):
            self.cylinder(0.005, (*foot, 0), (*foot, 0.112), wire)
        self.shelf = self.region("on the rack's shelf", (-0.06, near, 0.12), (0.06, far, 0.26))
