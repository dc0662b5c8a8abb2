"""A rope that is tied to a table at one end, and eyelets to thread it through."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import mujoco
import numpy as np

from efe_sim.kit import geometry, looks, topology
from efe_sim.kit.soft import TIMESTEP, Holds, Soft, up
from efe_sim.kit.things import Prop
from efe_sim.kit.world import KitWorld
from efe_sim.stages import Foul
from efe_sim.world import Array

_SPACING = 0.018
_DENSITY = 700  # Of braided polyester, with its air.


@dataclass
class Rope(Soft):
    """It starts along `path`, a dense line whose z is the height of its underside, and is tied at its first point.

    It bends with a little stiffness, hardly stretches, and has no twist. Its last `tip` metres are rigid.
    """

    path: Array
    name: str = "rope"
    radius: float = 0.005
    colours: tuple[str, str] = ("blue", "blue")  # It shades from one to the other, so that strands can be told apart.
    tip: float = _SPACING
    friction = 0.5

    def build(self) -> None:
        run = np.cumsum([0, *np.linalg.norm(np.diff(self.path, axis=0), axis=1)])
        marks = [*np.linspace(0, run[-1] - self.tip, round((run[-1] - self.tip) / _SPACING) + 1), run[-1]]
        begin = np.column_stack([np.interp(marks, run, column) for column in self.path.T])
        begin = np.round(begin + up(self.radius), 5)
        self.along = np.cumsum([0, *np.linalg.norm(np.diff(begin, axis=0), axis=1)])  # Of each vertex, in metres.
        self.length = float(self.along[-1])
        rest = begin[0] + np.outer(self.along, geometry.X)
        edges = np.add.outer(np.arange(len(rest) - 1), (0, 1))
        uv = np.outer(0.002 + 0.996 * self.along / self.length, (1, 0))
        mass = _DENSITY * math.pi * self.radius**2 * self.length
        flex = self.flex(rest, begin, edges, uv, self._pixels(), mass, tied=1)
        flex.young, flex.damping = 8e4, 0.03
        taut = self.scene.spec.add_equality(type=mujoco.mjtEq.mjEQ_FLEX, objtype=mujoco.mjtObj.mjOBJ_FLEX)
        taut.name1, taut.solref, taut.solimp = self.name, (2 * TIMESTEP, 1), flex.solimp
        x, y, _ = begin[0]
        self.lathe(
            [(0.02, 0), (0.02, 0.003), (0.012, 0.004), (0.012, 0.014), (0, 0.016)], (x, y, 0), looks.STEEL, solid=False
        )

    def _pixels(self) -> Array:
        """A braid with a white fleck that winds around it, and a yellow end."""
        along, around = np.meshgrid(np.linspace(0, self.length, 1024), np.arange(16) / 16)
        wind = (along / 0.024 + around) % 1
        dyed = np.linspace(looks.COLOURS[self.colours[0]], looks.COLOURS[self.colours[1]], 1024)
        pixels = np.where((wind < 0.15)[..., None], looks.COLOURS["white"], dyed)
        pixels *= 0.9 + 0.1 * np.cos(math.tau * (along / 0.008 - 3 * around))[..., None]
        pixels[along > self.length - max(self.tip, 0.03)] = looks.COLOURS["yellow"]
        return (255 * pixels).astype(np.uint8)


@dataclass
class Eyelet(Prop):
    """An upright ring on a plate, with an arrow that points through it along +x."""

    name: str = "eyelet"
    colour: str = "red"
    bore: float = 0.028  # The hole's diameter.
    loose = False
    wire = 0.003  # Its radius.

    def build(self) -> None:
        self.radius, look = self.bore / 2 + self.wire, looks.plastic(self.colour)
        self.centre = np.array([0, 0, self.radius + 0.001])
        turns = np.linspace(0, math.tau, 13)
        hoop = [self.centre + self.radius * np.array([0, math.cos(a), math.sin(a)]) for a in turns + math.pi / 12]
        for a, b in pairwise(hoop):
            self.rod(self.wire, a, b, look, friction=0.2)
        self.box((0.012, 0.04, 0.002), (0, 0, 0.001), look, solid=False)
        self.box((0.075, 0.006, 0.001), (0.008, 0, 0.0005), look, solid=False)
        for side in (-1, 1):
            turn = geometry.turn(geometry.Z, -side * math.pi / 4)
            self.box((0.024, 0.006, 0.001), (0.041, side * 0.0064, 0.0005), look, turn, solid=False)

    def passes(self, line: Array) -> list[tuple[float, int]]:
        """Where a line of the world goes through it, and whether with the arrow (1) or against it (-1)."""
        return topology.piercings((line - self.start[:3, 3]) @ self.start[:3, :3] - self.centre, self.radius)


def passed_through(rope: Rope, eyelets: Sequence[Eyelet] = ()) -> Foul:
    """Within a control step the rope has gone through itself, or through the metal of an eyelet."""
    scene = rope.scene
    kept = scene.memory(3 * len(rope.along))
    known: dict[bytes, float] = {}  # A step begins with the line that the last one ended with.

    def writhe(line: Array) -> float:
        if (key := line.tobytes()) not in known:
            known.clear()
            known[key] = topology.writhe(line)
        return known[key]

    def remember(world: KitWorld) -> None:
        world.data.userdata[kept] = world.points(rope.name).ravel()

    def passed(world: KitWorld) -> float:
        before, now = world.data.userdata[kept].reshape(-1, 3), world.points(rope.name)
        if not before.any() or np.abs(now - before).max() < 1e-5:
            return 0
        swept = np.vstack([before, now[::-1]])  # A closed line, which links only what the rope has cut through.
        cut = any(sum(way for _, way in eyelet.passes(swept)) for eyelet in eyelets)
        return cut or abs(writhe(before) - writhe(now)) > 1.5

    scene.every_step(remember)
    text = f"the {rope.name} is forced through itself{' or through the metal of an eyelet' * bool(eyelets)}"
    return Foul(f"forced the {rope.name} through", Holds(scene.measure(f"{rope.name}.cut", passed), text, [rope.name]))
