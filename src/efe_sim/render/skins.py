"""The surfaces of rope and cloth, made from where their vertices are. Each vertex is a body, so poses are enough."""

import math
from collections.abc import Sequence

import numpy as np

from efe_sim.render import shapes
from efe_sim.render.scene import Mesh
from efe_sim.world import Array

_SIDES = 8
_AROUND = np.linspace(0, math.tau, _SIDES + 1)[:, None]
_CAP = np.radians([0, 45])[:, None]  # The rings of a rounded end, from its tip.
_ROUNDING = 0.006  # Metres from a rope's vertex at which its surface begins to bend.


def skin(points: Array, elements: Sequence[Sequence[int]], radius: float, uv: Array | None = None) -> Mesh:
    """`elements` are a rope's edges, in order, or a cloth's triangles. `uv` has a row for each point.

    A rope's texture runs along u. A cloth's has the front in its left half and the back in its right.
    """
    uv = np.zeros((len(points), 2)) if uv is None else uv
    vertices, faces = (_tube if len(elements[0]) == 2 else _sheet)(points, np.array(elements), radius, uv)
    return Mesh(vertices.astype(np.float32), faces.astype(np.uint32), faces.astype(np.uint32))


def _tube(points: Array, edges: Array, radius: float, uv: Array) -> tuple[Array, Array]:
    """Two rings on each edge, near its ends, and two more to round off each end of the rope."""
    rows = np.column_stack([points, uv[:, 0]])
    steps = rows[edges[:, 1]] - rows[edges[:, 0]]
    lengths = np.linalg.norm(steps[:, :3], axis=1, keepdims=True) + 1e-12
    inset = steps * np.minimum(_ROUNDING / lengths, 0.25)
    inner = np.stack([rows[:-1] + inset, rows[1:] - inset], axis=1).reshape(-1, 4)
    rings = np.vstack([rows[[0, 0, 0]], inner, rows[[-1, -1, -1]]])
    along = np.pad((steps[:, :3] / lengths).repeat(2, axis=0), ((3, 3), (0, 0)), "edge")
    lean = np.vstack([_CAP, np.full((len(inner) + 2, 1), math.pi / 2), math.pi - _CAP[::-1]])

    across = [np.eye(3)[np.abs(along[0]).argmin()]]
    for tangent in along:  # Carried along without twisting.
        square = across[-1] - tangent * (tangent @ across[-1])
        across.append(square / (math.hypot(*square) + 1e-12))
    first = np.array(across[1:])
    out = first[:, None] * np.cos(_AROUND) + np.cross(along, first)[:, None] * np.sin(_AROUND)
    normals = out * np.sin(lean)[:, None] - (along * np.cos(lean))[:, None]
    place = np.stack(np.broadcast_arrays(rings[:, 3:], _AROUND.T / math.tau), axis=2)
    vertices = np.concatenate([rings[:, None, :3] + radius * normals, normals, place], axis=2)
    return vertices.reshape(-1, 8), shapes.grid(len(rings), _SIDES + 1)


def _sheet(points: Array, triangles: Array, radius: float, uv: Array) -> tuple[Array, Array]:
    """A front, a back, and a rim that is drawn with the front's vertices and a copy of them."""
    a, b, c = np.moveaxis(points[triangles], 1, 0)
    normals = np.zeros_like(points)
    np.add.at(normals, triangles, np.cross(b - a, c - a)[:, None])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12
    half, count = (uv * (0.98, 0.98) + 0.01) * (0.5, 1), len(points)
    vertices = np.vstack(
        [
            np.hstack([points + radius * normals, normals, half]),
            np.hstack([points - radius * normals, -normals, np.add(half, (0.5, 0))]),
            np.hstack([points - radius * normals, -normals, half]),
        ]
    )
    sides = {(p, q) for i, j, k in triangles.tolist() for p, q in ((i, j), (j, k), (k, i))}
    rim = [[(q, p, p + 2 * count), (q, p + 2 * count, q + 2 * count)] for p, q in sorted(sides) if (q, p) not in sides]
    return vertices, np.vstack([triangles, triangles[:, ::-1] + count, np.reshape(rim, (-1, 3))])
