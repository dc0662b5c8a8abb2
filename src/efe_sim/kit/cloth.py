"""A square of cloth, and how far it is from lying flat or folded."""

from collections.abc import Sequence
from dataclasses import dataclass

import mujoco
import numpy as np

from efe_sim.conditions import Between, amount
from efe_sim.kit import looks
from efe_sim.kit.soft import Soft, up
from efe_sim.kit.world import KitWorld
from efe_sim.world import Array, Reading

_PIXELS = 384


@dataclass(frozen=True)
class Crease:
    """A dashed line. The part of the cloth that is further than `at` along `normal` is laid over the rest."""

    normal: complex  # Of unit length. A place on a cloth is a complex number, with 0 at its middle.
    at: float
    colour: str

    def beyond(self, places: Array) -> Array:
        return (places * self.normal.conjugate()).real - self.at


@dataclass
class Cloth(Soft):
    """Its front has a colour and a pale hem, and its back is pale with a hem of that colour."""

    side: float = 0.26
    colour: str = "green"
    creases: Sequence[Crease] = ()
    dot: complex | None = None  # Where its front has a black dot.
    cells: int = 10
    gauge: float = 0.0011  # It bends as a solid sheet this thick would, and stretches the same whatever this is.
    name: str = "cloth"
    radius = 0.002
    friction = 0.4

    def build(self) -> None:
        count = self.cells + 1
        uv = np.indices((count, count)).reshape(2, -1).T / self.cells
        self.places = (uv - 0.5) @ (self.side, self.side * 1j)  # Of its vertices.
        self.corners = [0, self.cells, count * count - 1, count * self.cells]
        triangles = []
        for i, j in np.ndindex(self.cells, self.cells):  # Diagonals alternate, so that it folds along either.
            square = np.add(i * count + j, (0, count, count + 1, 1))
            a, b, c, d = np.roll(square, (i + j) % 2)
            triangles += [(a, b, c), (a, c, d)]
        flat = np.column_stack([self.places.real, self.places.imag, np.zeros(len(uv))]) + up(self.radius)
        flex = self.flex(flat, flat, np.array(triangles), uv, self._pixels(), 0.45 * self.side**2)
        flex.elastic2d, flex.thickness, flex.damping = 3, self.gauge, 0.01
        flex.young, flex.shear = 360 / self.gauge, 36 / self.gauge
        flex.solimp[:2] = 0.98, 0.995
        option = self.scene.spec.option  # Newton's method is several times slower on layers of cloth.
        option.solver, option.tolerance = mujoco.mjtSolver.mjSOL_CG, 1e-5

    def _pixels(self) -> Array:
        steps = np.linspace(-0.51, 0.51, _PIXELS) * self.side
        places = steps + 1j * steps[:, None]
        hem = (np.maximum(abs(places.real), abs(places.imag)) > self.side / 2 - 0.01)[..., None]
        dyed, pale = looks.COLOURS[self.colour], looks.COLOURS["white"]
        front, back = np.where(hem, pale, dyed), np.where(hem, dyed, pale)
        for crease in self.creases:
            dashes = (places * crease.normal.conjugate()).imag % 0.024 < 0.017
            front[dashes & (abs(crease.beyond(places)) < 0.003)] = looks.COLOURS[crease.colour]
        if self.dot is not None:
            front[abs(places - self.dot) < 0.015] = looks.COLOURS["black"]
        weave = 0.9 + 0.06 * np.sin(places.real * 900) * np.sin(places.imag * 900)
        return (255 * np.hstack([front, back]) * np.tile(weave, 2)[..., None]).astype(np.uint8)


def folded(places: Array, creases: Sequence[Crease]) -> tuple[Array, Array]:
    """Where places end up after these folds, and in which layer, counted from the bottom."""
    layers = np.zeros(len(places), int)
    for done, crease in enumerate(creases, 1):
        moved = np.maximum(crease.beyond(places), 0)
        places, layers = places - 2 * moved * crease.normal, np.where(moved > 1e-6, 2**done - 1 - layers, layers)
    return places, layers


def fitted(pattern: Array, points: Array) -> Array:
    """A flat pattern, slid and turned to match some points (n, 3) as seen from above, by least squares."""
    seen, shape = points[:, 0] + 1j * points[:, 1], pattern - pattern.mean()
    return seen.mean() + shape * np.exp(1j * np.angle(np.vdot(shape, seen)))


def misfit(pattern: Array, points: Array) -> float:
    """The furthest that any point is from its place in the fitted pattern, as seen from above."""
    return float(np.abs(fitted(pattern, points) - points[:, 0] - 1j * points[:, 1]).max())


class Shaped:
    """Seen from above, a cloth matches one of some patterns, which give a place for each of its vertices."""

    unit = "m"

    def __init__(self, cloth: Cloth, shape: str, patterns: Sequence[Array], within: float) -> None:
        def least(world: KitWorld) -> float:
            return min(misfit(pattern, world.points(cloth.name)) for pattern in patterns)

        self.names, self._within = (cloth.name,), within
        self._misfit = cloth.scene.measure(f"{cloth.name}'s distance from {shape}", least)
        self.text = (
            f"the {cloth.name}, seen from above, has every point within {amount(within)} of where it would be if it "
            f"were {shape} (at the position and heading that fit best)"
        )

    def margin(self, now: Reading, start: Reading) -> float:
        return self._within - now.quantities[self._misfit][0]


def flat(cloth: Cloth, within: float) -> Between:
    name = f"height of the {cloth.name}'s highest point above the table"
    top = cloth.scene.measure(name, lambda world: cloth.points(world)[:, 2].max() + cloth.radius)
    return Between(top, high=within, of=cloth.name)
