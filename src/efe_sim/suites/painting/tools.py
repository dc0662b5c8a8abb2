"""Pens and brushes, and the inks and paints that they are dipped in."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from efe_sim.kit import Scene, Thing, looks
from efe_sim.kit.looks import Look
from efe_sim.kit.mounts import level_tool
from efe_sim.world import Array

LENGTH = 0.14  # From the flange to the end of the tip.
TIP = 0.001  # The radius of that end.
FULL_PRESSURE, CRUSHED = 0.008, 0.012  # Of the spring's travel.
INK = {"ink": (18, 18, 30)}
PAINTS = {"red": (215, 35, 35), "yellow": (250, 215, 30), "blue": (30, 105, 215)}


@dataclass(frozen=True)
class Tool:
    name: str
    widths: tuple[float, float]  # At the lightest touch and at full pressure.
    about: str
    nib: float = 0.0  # The length of a flat nib's edge, which lies along the tool frame's x.
    capacity: float = math.inf  # The area that one dip covers.
    opacity: float = 1.0
    wells: Mapping[str, tuple[int, int, int]] = field(default_factory=lambda: INK)

    def width(self, travel: float) -> float:
        return self.widths[0] + (self.widths[1] - self.widths[0]) * min(travel / FULL_PRESSURE, 1)

    def mount(self, scene: Scene) -> Thing:
        """Bolt it to the arm, and return its tip."""
        holder = level_tool(scene, self.name, 0.15)
        holder.cylinder(0.011, (0, 0, -0.095), (0, 0, -0.02), looks.plastic("black"))
        tip = holder.slide("tip", (0, 0, TIP - LENGTH), (0, 0, 1), (0, 0.014), spring=300, rest=-0.001, damping=2)
        tip.mass, is_brush = 0.008, "brush" in self.name
        tip.ball(TIP, look=looks.RUBBER, friction=0.12).priority = 2
        tip.cylinder(0.0045, (0, 0, 0.022), (0, 0, 0.07), Look((0.75, 0.55, 0.25) if is_brush else (0.2, 0.3, 0.6)))
        if self.nib:
            tip.box((self.nib, 0.001, 0.022), (0, 0, 0.011), looks.CHROME, solid=False)
        else:
            belly = [(0, 0), (0.0035, 0.007), (0.0052, 0.015)] if is_brush else [(0, 0), (0.001, 0), (0.002, 0.008)]
            tip.lathe([*belly, (0.0045, 0.022)], look=looks.RUBBER if is_brush else looks.CHROME, solid=False)
        return tip


def mixed(left: Array, stain: float, taken: tuple[int, int, int]) -> Array:
    """The colour on a tip after a dip. Pigments absorb, so they mix by their logarithms."""
    share = stain / (stain + 1)
    return left**share * np.array(taken, float) ** (1 - share)


FELT_PEN = Tool("felt pen", (0.0012, 0.0026), "It never runs dry.", wells={})
DIP_PEN = Tool("dip pen", (0.001, 0.003), "", capacity=0.001)
BROAD_NIB = Tool(
    "broad-nib pen",
    (0.0008, 0.0014),
    "Its nib is a flat edge along the tool frame's x, so that a line is broad or thin by its direction.",
    nib=0.005,
    capacity=0.0012,
)
INK_BRUSH = Tool("ink brush", (0.0015, 0.012), "", capacity=0.002)
PAINT_BRUSH = Tool(
    "paint brush",
    (0.002, 0.013),
    "The paints are opaque. A dip mixes with the paint that is left on the brush, unless it has been rinsed by holding "
    "it in the water (the pale blue pot) for a second.",
    capacity=0.0065,
    wells=PAINTS,
)
WASH_BRUSH = Tool(
    "wash brush",
    (0.002, 0.02),
    "The ink is thin: a stroke is one even tone, also where it crosses itself, and darkens earlier strokes beneath it.",
    capacity=0.03,
    opacity=0.3,
)
