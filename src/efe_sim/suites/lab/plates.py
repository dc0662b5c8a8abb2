"""A microplate, a pipette on a Panda, and the liquid that passes between them."""

import string
from dataclasses import dataclass, replace

import mujoco
import numpy as np

from efe_sim.kit import Prop, Scene, Thing, looks
from efe_sim.kit.geometry import X, Z
from efe_sim.kit.world import KitWorld
from efe_sim.robots.arms import PANDA_FLANGE
from efe_sim.robots.robot import Joint, Spec
from efe_sim.suites.lab.ware import CASING
from efe_sim.world import Array, Mark

TIP, STROKE = 0.2, 0.02  # From the flange; the plunger's travel.
FLOOR, _WALL, _PIXELS = 0.003, 0.0015, 8
_WATER, _DYE = np.array([150, 215, 235]), np.array([150, 20, 150])


def _with_plunger() -> Spec:
    spec = PANDA_FLANGE.spec()
    plunger = spec.body("attachment").add_body(pos=(0.018, 0, 0.075))
    plunger.add_joint(
        name="plunger", type=mujoco.mjtJoint.mjJNT_SLIDE, axis=(0, 0, -1), range=(0, STROKE), armature=0.2
    )
    plunger.add_geom(size=(0.005, 0, 0), rgba=(0.9, 0.5, 0.1, 1), mass=0.005, contype=0, conaffinity=0)
    return spec


PIPETTOR = replace(
    PANDA_FLANGE,
    name="panda-pipette",
    about="A Franka Emika Panda arm with seven joints and a reach of 0.85 m. A pipette with a motor is bolted to it.",
    spec=_with_plunger,
    limbs=[Joint("plunger", speed=0.025, effort=20, stiffness=8000, damping=120)],
)


@dataclass
class Plate(Prop):
    """Square wells. Row A is at its +x, and column 1 at its +y."""

    rows: int
    columns: int
    pitch: float
    depth: float
    name: str = "plate"
    loose = False

    def build(self) -> None:
        x, y, top = self.rows * self.pitch / 2, self.columns * self.pitch / 2, FLOOR + self.depth
        self.width, rim = self.pitch - _WALL, 0.009
        self.block((-x, -y, 0), (x, y, FLOOR), CASING)
        for at in np.linspace(-x, x, self.rows + 1)[1:-1]:
            self.box((_WALL, 2 * y, self.depth), (at, 0, top - self.depth / 2), CASING)
        for at in np.linspace(-y, y, self.columns + 1)[1:-1]:
            self.box((2 * x, _WALL, self.depth), (0, at, top - self.depth / 2), CASING)
        for sign in (-1, 1):
            self.block((sign * (x - _WALL / 2), -y - rim, 0), (sign * (x + rim), y + rim, top), CASING)
            self.block((-x, sign * (y - _WALL / 2), 0), (x, sign * (y + rim), top), CASING)
        for row in range(self.rows):
            beside = self.middle(row, 0)[0], y + rim / 2, top - 0.0004
            self.label(string.ascii_uppercase[row], (0.008, 0.008), beside, Z, X)
        for column in range(self.columns):
            self.label(str(column + 1), (0.008, 0.008), (x + rim / 2, self.middle(0, column)[1], top - 0.0004), Z, X)

    def middle(self, row: int, column: int) -> Array:
        """Of a well's floor."""
        return np.array([(self.rows - 1) / 2 - row, (self.columns - 1) / 2 - column, 0]) * self.pitch + (0, 0, FLOOR)


class Liquid:
    """Microlitres of water and of dye: in each well, in the tip, and spilled. Whatever shares a place is mixed."""

    def __init__(self, scene: Scene, plate: Plate, capacity: float, filled: Array) -> None:
        self.plate, self._capacity, self._room = plate, capacity, scene.memory(filled.size + 6)
        self._pipette(scene)
        self._film = plate.part("wells", (0, 0, FLOOR + 0.0002), (0.5**0.5, 0, 0, -(0.5**0.5)))
        self._pixels = self._colours(filled).repeat(_PIXELS, 0).repeat(_PIXELS, 1)
        scene.surface(self._film, (plate.columns * plate.pitch, plate.rows * plate.pitch), self._pixels)
        scene.preparations.append(lambda world: np.copyto(self.wells(world), filled))
        scene.every_step(self._flow)

    def wells(self, world: KitWorld) -> Array:
        return world.data.userdata[self._room][6:].reshape(self.plate.rows, self.plate.columns, 2)

    def held(self, world: KitWorld) -> float:
        return world.data.userdata[self._room][:2].sum()

    def spilled(self, world: KitWorld) -> float:
        return world.data.userdata[self._room][2:4].sum()

    def _pipette(self, scene: Scene) -> None:
        self.pipette: Thing = scene.tool("pipette", 0.25)
        self.pipette.cylinder(0.032, (0, 0, 0), (0, 0, 0.015), looks.STEEL)
        self.pipette.cylinder(0.016, (0, 0, 0.015), (0, 0, 0.1), looks.plastic("blue"))
        self.pipette.cylinder(0.004, (0, 0, 0.1), (0, 0, TIP - 0.045), CASING)
        cone = [(0, TIP - 0.05), (0.0035, TIP - 0.05), (0.0005, TIP), (0, TIP)]
        self.pipette.lathe(cone, look=looks.plastic("yellow"))

    def _colours(self, contents: Array) -> Array:
        volume = contents.sum(axis=-1, keepdims=True)
        tint = (contents[..., :1] * _WATER + contents[..., 1:] * _DYE) / np.maximum(volume, 1e-9)
        return (235 + (tint - 235) * (1 - np.exp(-volume / (0.4 * self._capacity)))).astype(np.uint8)

    def _flow(self, world: KitWorld) -> None:
        """Air that is drawn in after liquid is pushed out before it."""
        plate, memory = self.plate, world.data.userdata[self._room]
        tip, spilled, air, before = memory[:2], memory[2:4], memory[4:5], memory[5:6]
        drawn = world.data.joint("plunger").qpos[0] / STROKE * self._capacity
        change, before[0] = drawn - before[0], drawn
        point = (np.linalg.solve(plate.start, world.pose(self.pipette) @ (0, 0, TIP, 1)))[:3] - (0, 0, FLOOR)
        row, column = np.floor(np.array([plate.rows, plate.columns]) / 2 - point[:2] / plate.pitch).astype(int)
        inside = 0 <= row < plate.rows and 0 <= column < plate.columns and point[2] < plate.depth
        well, per_metre = self.wells(world)[row, column] if inside else spilled, 1e9 * plate.width**2
        if change > 0:
            taken = _pour(well, tip, min(change, well.sum() - per_metre * max(point[2], 0))) if inside else 0
            air[0] = change - taken + (0 if taken else air[0])
        else:
            _pour(tip, well, -change - air[0])
            air[0] = max(air[0] + change, 0)
        if inside:
            _pour(well, spilled, well.sum() - per_metre * plate.depth)
            patch = self._pixels[row * _PIXELS :, column * _PIXELS :][:_PIXELS, :_PIXELS]
            if (patch[0, 0] != (colour := self._colours(well))).any():
                patch[:] = colour
                world.mark(Mark(self._film.name, int(row) * _PIXELS, int(column) * _PIXELS, patch.copy()))


def _pour(source: Array, to: Array, volume: float) -> float:
    """Move so much of a mixture, or all that there is, and say how much that was."""
    if (volume := min(volume, source.sum())) <= 0:
        return 0.0
    moved = source * volume / source.sum()
    source -= moved
    to += moved
    return volume
