"""Boards with holes and slots, pins that go into them, and hexagonal sockets. All lie along their thing's z."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import mujoco
import numpy as np
from scipy.spatial import Delaunay

from efe_sim.kit import geometry
from efe_sim.kit.geometry import Vector, Z
from efe_sim.kit.looks import Look
from efe_sim.kit.things import Thing
from efe_sim.world import Array

_INSET = 0.0002  # Of inner pieces from a board's underside, so that it rests on few contacts.
_SHADE = Look((0.12, 0.1, 0.09), gloss=0)


@dataclass(frozen=True)
class Hole:
    """Round; it is felt as the octagon around that circle."""

    at: Vector
    radius: float

    @property
    def corners(self) -> Array:
        return np.add(self.at[:2], [[-self.radius], [self.radius]])

    @property
    def rim(self) -> Array:
        return polygon(self.radius, 16) + self.at[:2]


@dataclass(frozen=True)
class Slot:
    at: Vector
    size: tuple[float, float]

    @property
    def corners(self) -> Array:
        return self.at[:2] + np.outer((-0.5, 0.5), self.size)

    @property
    def rim(self) -> Array:
        return _rectangle(*self.corners)


def polygon(radius: float, sides: int) -> Array:
    """Corners, anticlockwise from +x."""
    angles = np.arange(sides) * math.tau / sides
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def board(
    thing: Thing, low: Vector, high: Vector, holes: Sequence[Hole | Slot], look: Look, depth: float | None = None
) -> None:
    """A block between two corners, with holes `depth` deep from its top, or right through."""
    floor = low[2] if depth is None else high[2] - depth
    _draw(thing, _rectangle(low, high), [hole.rim for hole in holes], low[2], high[2], depth, look)
    if depth is not None:
        thing.block(low, (high[0], high[1], floor), seen=False)
    edges = sorted({low[0], high[0], *(round(float(x), 6) for hole in holes for x in hole.corners[:, 0])})
    for west, east in itertools.pairwise(edges):
        cuts = [hole.corners for hole in holes if hole.corners[0, 0] < (west + east) / 2 < hole.corners[1, 0]]
        ends = sorted([low[1], high[1], *(y for cut in cuts for y in cut[:, 1])])
        bottom = floor + _INSET * (west != low[0] and east != high[0])
        for south, north in zip(ends[::2], ends[1::2], strict=True):
            thing.block((west, south, bottom), (east, north, high[2]), seen=False)
    for hole in holes:
        if isinstance(hole, Hole):
            _staves(thing, hole.at, hole.radius, 0.6 * hole.radius, (floor + _INSET, high[2] - _INSET), 8, 2)


def hex_socket(thing: Thing, radius: float, across: float, z: tuple[float, float], depth: float, look: Look) -> None:
    """A round head between two heights, with a hexagonal recess whose corners are along its x."""
    _draw(thing, polygon(radius, 20), [polygon(across / math.sqrt(3), 6)], *z, depth, look)
    thing.cylinder(radius, (0, 0, z[0]), (0, 0, z[1] - depth), seen=False)
    _staves(thing, (0, 0), across / 2, 0.95 * radius - across / 2, (z[1] - depth, z[1]), 6)


def pin(
    thing: Thing, radius: float, z: tuple[float, float], look: Look, chamfer: float, sides: int = 16, **how: Any
) -> None:
    """A prism between two heights, chamfered at both ends. `radius` is to its corners, one of which is along x."""
    _chamfered(thing, polygon(radius, sides), polygon(radius - chamfer, sides), z, chamfer, look, **how)


def tenon(thing: Thing, size: Vector, look: Look, chamfer: float, **how: Any) -> None:
    """A box that stands on its thing's origin, chamfered at both ends, to go into a slot."""
    signs, half = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]), np.divide(size[:2], 2)
    _chamfered(thing, signs * half, signs * (half - chamfer), (0, size[2]), chamfer, look, **how)


def _chamfered(
    thing: Thing,
    outline: Array,
    end: Array,
    z: tuple[float, float],
    chamfer: float,
    look: Look,
    at: Vector = (0, 0, 0),
    turn: Vector = geometry.UNTURNED,
    **how: Any,
) -> None:
    rings = (end, z[0]), (outline, z[0] + chamfer), (outline, z[1] - chamfer), (end, z[1])
    points = np.array([(x, y, height) for ring, height in rings for x, y in ring])
    name = f"pin {len(thing.scene.spec.meshes)}"
    thing.scene.spec.add_mesh(name=name, uservert=points.ravel())
    thing._shape(mujoco.mjtGeom.mjGEOM_MESH, (0, 0, 0), points, at, turn, look, **how).meshname = name


def _staves(
    thing: Thing, at: Vector, inside: float, thick: float, z: tuple[float, float], sides: int, every: int = 1
) -> None:
    """Unseen walls on `every`-th side of a polygon."""
    for side in range(0, sides, every):
        angle, out = math.pi / (4 if every > 1 else sides) + side * math.tau / sides, inside + thick / 2
        middle = at[0] + out * math.cos(angle), at[1] + out * math.sin(angle), sum(z) / 2
        size = thick, 2.2 * inside * math.tan(math.pi / sides), z[1] - z[0]
        thing.box(size, middle, turn=geometry.turn(Z, angle), seen=False)


def _rectangle(low: Vector, high: Vector) -> Array:
    """Points round it, anticlockwise, close enough for a triangulation to follow its sides."""
    corners = np.array([low[:2], (high[0], low[1]), high[:2], (low[0], high[1]), low[:2]])
    sides = itertools.pairwise(corners)
    return np.vstack([np.linspace(a, b, math.ceil(math.dist(a, b) / 0.008), endpoint=False) for a, b in sides])


def _draw(
    thing: Thing, outline: Array, rims: Sequence[Array], bottom: float, top: float, depth: float | None, look: Look
) -> None:
    """What is seen of a convex plate with convex holes."""
    points = np.vstack([outline, *rims])
    rim_of = np.repeat(np.arange(len(rims) + 1), [len(ring) for ring in (outline, *rims)])
    faces = Delaunay(points).simplices
    owners = rim_of[faces]
    open_ = (owners.min(axis=1) == owners.max(axis=1)) & (owners[:, 0] > 0)

    def level(corners: Array, height: float) -> Array:
        return np.insert(corners, 2, height, axis=-1)

    def wall(ring: Array, low: float) -> Array:
        a, b, following = level(ring, low), level(ring, top), np.roll(np.arange(len(ring)), -1)
        return np.vstack([np.stack([a, a[following], b[following]], axis=1), np.stack([a, b[following], b], axis=1)])

    floor, under = (bottom, faces[~open_]) if depth is None else (top - depth, faces)
    walls = [wall(outline, bottom), *(wall(rim[::-1], floor) for rim in rims)]
    _mesh(thing, np.vstack([level(points[faces[~open_]], top), level(points[under[:, ::-1]], bottom), *walls]), look)
    if depth is not None:
        for rim in rims:
            (x, y), size = rim.mean(axis=0), np.ptp(rim, axis=0)
            if len(rim) == 4:
                thing.box((*size, 0.0005), (x, y, floor - 0.00025), _SHADE, solid=False)
            else:
                thing.cylinder(float(size.max()) / 2, (x, y, floor - 0.0005), (x, y, floor), _SHADE, solid=False)


def _mesh(thing: Thing, triangles: Array, look: Look) -> None:
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    corners = triangles[np.linalg.norm(normals, axis=1) > 1e-10].reshape(-1, 3)
    points, faces = np.unique(corners.round(7), axis=0, return_inverse=True)
    name = f"board {len(thing.scene.spec.meshes)}"
    mesh = thing.scene.spec.add_mesh(name=name, uservert=points.ravel(), userface=faces.ravel())
    mesh.usertexcoord = ((points[:, :2] + points[:, 2:]) / look.size).ravel()
    mesh.inertia = mujoco.mjtMeshInertia.mjMESH_INERTIA_CONVEX
    thing._shape(
        mujoco.mjtGeom.mjGEOM_MESH, (0, 0, 0), points, (0, 0, 0), geometry.UNTURNED, look, False
    ).meshname = name
