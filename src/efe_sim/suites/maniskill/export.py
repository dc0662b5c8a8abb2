"""SAPIEN's visual shapes, as a Scene."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from PIL import Image
from sapien import render

from efe_sim.render import shapes
from efe_sim.render.scene import Camera, Light, Mesh, Part, Scene
from efe_sim.render.store import Store, name_of
from efe_sim.world import Array

_Z_TO_X = np.array([[0.0, 0, 1], [0, 1, 0], [-1, 0, 0]])  # SAPIEN's cylinders and capsules lie along x.
_GAMMA = 2.2  # SAPIEN's colours are linear.
_THINNEST, _THICKENED = 0.00005, 20  # A target's rings are 0.01 mm apart, which a depth buffer cannot tell.
_TEXTURE_SIDE = 512
_FINISH = (0.2, 0.3, 0.0)
_LIGHTS = [
    Light(None, (0.28, 0.28, 0.28), (0.3, 0.3, 0.3), (0, 0, 0)),
    Light((-0.3, 0.4, -1), (0, 0, 0), (0.45, 0.45, 0.45), (0.5, 0.5, 0.5), casts_shadow=True),
]


def export(
    entities: Mapping[int, tuple[Any, str]], fixed: list[int], poses: Array, cameras: Mapping[str, Camera], store: Store
) -> Scene:
    """`entities` has, by its row in `poses`, each entity that is drawn and the thing that it belongs to."""
    exporter, parts = _Exporter(store), []
    for body, (entity, thing) in entities.items():
        visual = entity.find_component_by_type(render.RenderBodyComponent)
        for shape in visual.render_shapes if visual else ():
            for mesh, linear, material in exporter.pieces(shape):
                transform = shape.local_pose.to_transformation_matrix()[:3].astype(float)
                transform[:, :3] = transform[:, :3] @ linear
                *rgb, alpha = material.base_color
                colour = [*(channel ** (1 / _GAMMA) for channel in rgb), alpha]
                surface = {"texture": exporter.texture(material), "casts_shadow": thing != "floor"}
                parts.append(Part(mesh, body, thing, transform.tolist(), colour, _FINISH, **surface))  # type: ignore[arg-type]
    found = exporter.meshes, exporter.textures, parts
    return Scene(*found, _LIGHTS, dict(cameras), (0.1, 0.1, 0.12), fixed, poses.tolist())


class _Exporter:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.meshes: dict[str, Mesh] = {}
        self.textures: dict[str, Array] = {}

    def pieces(self, shape: Any) -> Sequence[tuple[str, Array, Any]]:
        """Each mesh, with the matrix that takes it to the shape's frame, and its material."""
        if isinstance(shape, render.RenderShapeTriangleMesh):
            return [(self._file_mesh(part, shape.scale), np.eye(3), part.material) for part in shape.parts]
        if isinstance(shape, render.RenderShapeBox):
            return [(self._mesh(shapes.box, 1), np.diag(shape.half_size), shape.material)]
        radius, length = shape.radius, getattr(shape, "half_length", 0.0)
        if isinstance(shape, render.RenderShapeCylinder):
            size = radius, radius, length * (_THICKENED if length < _THINNEST else 1)
            return [(self._mesh(shapes.cylinder, shapes.sides_for(radius)), _Z_TO_X * size, shape.material)]
        mesh = self._mesh(shapes.capsule, shapes.sides_for(2 * radius), round(length / radius, 3))
        return [(mesh, _Z_TO_X * radius, shape.material)]

    def texture(self, material: Any) -> str:
        if not material.base_color_texture:
            return ""
        picture = Image.fromarray(material.base_color_texture.download()[..., :3])
        picture.thumbnail((_TEXTURE_SIDE, _TEXTURE_SIDE))
        name = name_of(pixels := np.array(picture))
        self.textures[name] = pixels
        return name

    def _file_mesh(self, part: Any, scale: Array) -> str:
        points = part.vertices
        uv = part.get_vertex_uv() if part.material.base_color_texture else np.zeros_like(points[:, :2])
        return self._mesh(_indexed, part.triangles, points * scale, part.get_vertex_normal(), uv)

    def _mesh(self, make: Callable[..., Mesh], *inputs: Any) -> str:
        name = name_of(make.__name__, shapes.SURFACE_ERROR, shapes.SHADOW_ERROR, shapes.CREASE, *inputs)
        self.meshes[name] = self.meshes.get(name) or self._store.mesh(name, lambda: make(*inputs))
        return name


def _indexed(faces: Array, positions: Array, normals: Array, uv: Array) -> Mesh:
    return shapes.lightened(positions[faces], normals[faces], uv[faces])
