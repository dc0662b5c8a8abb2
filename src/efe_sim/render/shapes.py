"""Meshes: of primitive shapes at unit size, and of arbitrary triangles made light enough to draw on a CPU."""

import math

import numpy as np

from efe_sim.render.scene import Mesh
from efe_sim.render.simplify import simplify
from efe_sim.world import Array

SURFACE_ERROR = 0.0005  # Metres. Primitives keep to it; for other meshes it is the simplifier's target, not a bound.
SHADOW_ERROR = 0.002
CREASE = 0.85  # A normal further than this cosine from a face's has no part in shading it.


def sides_for(radius: float) -> int:
    """How many sides keep a circle within SURFACE_ERROR; a multiple of 4."""
    return min(max(math.ceil(math.pi / math.sqrt(2 * SURFACE_ERROR / radius) / 4), 3), 16) * 4


def plane(cells: int) -> Mesh:
    vertices, faces = _square(cells)
    return Mesh(vertices, faces, faces)


def box(cells: int) -> Mesh:
    """Each side is a grid, because light is reckoned at vertices."""
    square, faces = _square(cells)
    square[:, 2] = 1
    sides = []
    for shift in range(3):
        for sign in (1, -1):
            turn = np.roll(np.diag([1, sign, sign]), shift, axis=1)
            sides.append(np.hstack([square[:, :3] @ turn, square[:, 3:6] @ turn, square[:, 6:]]))
    corners = np.array([[0, cells, len(square) - 1], [0, len(square) - 1, len(square) - 1 - cells]])
    offsets = np.arange(6)[:, None, None] * len(square)
    return _mesh(np.vstack(sides), (faces + offsets).reshape(-1, 3), (corners + offsets).reshape(-1, 3))


def cylinder(sides: int) -> Mesh:
    profile = [(0, -1, 0, -1), (1, -1, 0, -1), (1, -1, 1, 0), (1, 1, 1, 0), (1, 1, 0, 1), (0, 1, 0, 1)]
    return _revolved(np.array(profile, float), sides)


def capsule(sides: int, half_length: float) -> Mesh:
    """Of radius 1; a sphere if it has no length."""
    angles = np.linspace(0, math.pi / 2, sides // 4 + 1)
    top = np.column_stack([np.cos(angles), np.sin(angles) + half_length, np.cos(angles), np.sin(angles)])
    return _revolved(np.vstack([top[::-1] * (1, -1, 1, -1), top]), sides)


def lightened(positions: Array, normals: Array, uv: Array) -> Mesh:
    """A mesh from its triangles' corners, (m, 3, 3), (m, 3, 3) and (m, 3, 2).

    The simplifier's error is an average over planes, so thin details stray further: docs/robots.md has the figures.
    """
    points, corners = _unique(np.concatenate([positions, uv], axis=2).reshape(-1, 5))
    smooth = np.zeros((len(points), 3))
    np.add.at(smooth, corners, normals.reshape(-1, 3))
    smooth = _unit(smooth)
    faces = simplify(points[:, :3], corners.reshape(-1, 3), SURFACE_ERROR, smooth)
    faces = faces if len(faces) else corners.reshape(-1, 3)

    a, b, c = np.moveaxis(points[faces, :3], 1, 0)
    areas = np.linalg.norm(np.cross(positions[:, 1] - positions[:, 0], positions[:, 2] - positions[:, 0]), axis=1)
    flat = _unit(np.cross(b - a, c - a)).repeat(3, axis=0)
    shading = _shading(faces.ravel(), flat, corners, normals.reshape(-1, 3), areas.repeat(3)).reshape(-1, 3, 3)
    rows = np.concatenate([points[faces, :3], np.round(shading, 2) + 0.0, points[faces, 3:]], axis=2)
    vertices, drawn = _unique(rows.reshape(-1, 8))

    places, place_of = _unique(vertices[:, :3])
    vertex_at = np.zeros(len(places), np.uint32)
    vertex_at[place_of] = np.arange(len(vertices))
    outline = vertex_at[simplify(places, place_of[drawn].reshape(-1, 3), SHADOW_ERROR)]
    return _mesh(vertices, drawn.reshape(-1, 3), outline)


def _shading(kept: Array, flat: Array, corners: Array, normals: Array, areas: Array) -> Array:
    """For each kept corner, the mean of the original normals at its vertex that are on its own side of any crease."""
    counts = np.bincount(corners)
    many = counts[kept]
    owner = np.arange(len(kept)).repeat(many)
    firsts = (counts.cumsum() - counts)[kept] - (many.cumsum() - many)
    original = np.argsort(corners, kind="stable")[firsts.repeat(many) + np.arange(len(owner))]
    weights = areas[original] * (np.sum(normals[original] * flat[owner], axis=1) > CREASE)
    total = np.zeros((len(kept), 3))
    np.add.at(total, owner, normals[original] * weights[:, None])
    return np.where(total.any(axis=1, keepdims=True), _unit(total), flat)


def _square(cells: int) -> tuple[Array, Array]:
    x, y = (axis.ravel() for axis in np.meshgrid(*[np.linspace(-1, 1, cells + 1)] * 2))
    vertices = np.zeros((len(x), 8), np.float32)
    vertices[:, 0], vertices[:, 1], vertices[:, 5] = x, y, 1
    return vertices, grid(cells + 1, cells + 1)


def _revolved(profile: Array, sides: int) -> Mesh:
    """Turn rows of radius, height, and the normal's two parts about z."""
    angles = np.linspace(0, 2 * math.pi, sides + 1)
    radius, height, out, up = profile.T[:, :, None]
    cos, sin, zero = np.cos(angles), np.sin(angles), np.zeros((len(profile), sides + 1))
    columns = [radius * cos, radius * sin, height + zero, out * cos, out * sin, up + zero, zero, zero]
    vertices, faces = np.stack(columns, axis=2).reshape(-1, 8), grid(len(profile), sides + 1)
    a, b, c = np.moveaxis(vertices[faces, :3], 1, 0)
    faces = faces[np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-9]
    return _mesh(vertices, faces, faces)


def grid(rows: int, columns: int) -> Array:
    first = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    return (first + np.array([0, 1, columns + 1, 0, columns + 1, columns])).reshape(-1, 3).astype(np.uint32)


def _mesh(vertices: Array, faces: Array, outline: Array) -> Mesh:
    return Mesh(vertices.astype(np.float32), faces.astype(np.uint32), outline.astype(np.uint32))


def _unique(rows: Array) -> tuple[Array, Array]:
    """The distinct rows, and where each of the given ones is among them."""
    rows = np.ascontiguousarray(rows, np.float32)
    _, first, inverse = np.unique(rows.view(f"V{rows.shape[1] * 4}").ravel(), return_index=True, return_inverse=True)
    return rows[first], inverse


def _unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-20)
