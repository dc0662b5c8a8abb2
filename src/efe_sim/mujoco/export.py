"""A MuJoCo model's visible geoms, sites, flexes, materials and lights, as a Scene."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import mujoco
import numpy as np

from efe_sim.render import shapes, skins
from efe_sim.render.scene import Camera, Light, Mesh, Part, Scene, matrices
from efe_sim.render.store import Store, name_of
from efe_sim.world import Array

_TYPES = mujoco.mjtGeom
_ENDLESS_PLANE = 10.0
_FROM_CORNER = mujoco.mj_version() >= 3_012_000  # Before 3.12, a texture is centred on its shape.


def export(
    model: Any,
    poses: Array,
    cameras: Mapping[str, Camera],
    things: Mapping[str, Sequence[str]],
    store: Store,
    groups: Collection[int] = (0, 1, 2),
) -> Scene:
    """`things` has, under "geom", "site" and "flex", the name of the thing that each belongs to."""
    exporter = _Exporter(model, store)
    parts = [
        part
        for kind in ("geom", "site")
        for index, thing in enumerate(things[kind])
        if getattr(model, kind + "_group")[index] in groups and (part := exporter.part(kind, index, thing))
    ]
    parts += [exporter.flex(index, thing, poses) for index, thing in enumerate(things.get("flex", ()))]
    sky = np.flatnonzero(model.tex_type == mujoco.mjtTexture.mjTEXTURE_SKYBOX)
    background = exporter.pixels(int(sky[0])).mean(axis=(0, 1)) / 255 if len(sky) else np.zeros(3)
    fixed = np.flatnonzero((model.body_weldid == 0) & (model.body_mocapid[model.body_rootid] < 0))
    return Scene(
        exporter.meshes,
        exporter.textures,
        parts,
        _lights(model),
        dict(cameras),
        background.tolist(),
        fixed.tolist(),
        poses.tolist(),
    )


class _Exporter:
    def __init__(self, model: Any, store: Store) -> None:
        self._model, self._store = model, store
        self._casting = getattr(model, "geom_castshadow", np.ones(model.ngeom))  # Only from MuJoCo 4.
        self._texture_names: dict[int, str] = {}
        self.meshes: dict[str, Mesh] = {}
        self.textures: dict[str, Array] = {}

    def part(self, kind: str, index: int, thing: str) -> Part | None:
        model = self._model
        shape, size, position, quaternion, body, material, colour = (
            getattr(model, f"{kind}_{field}")[index]
            for field in ("type", "size", "pos", "quat", "bodyid", "matid", "rgba")
        )
        finish, texture = [0.5, 0.5, 0.0], -1
        if material >= 0:
            colour = model.mat_rgba[material] if tuple(colour) == (0.5, 0.5, 0.5, 1) else colour
            finish = [float(getattr(model, "mat_" + f)[material]) for f in ("specular", "shininess", "emission")]
            texture = model.mat_texid[material, mujoco.mjtTextureRole.mjTEXROLE_RGB]
        if colour[3] == 0:
            return None

        is_mesh = shape == _TYPES.mjGEOM_MESH
        mesh, scale = (self._model_mesh(model.geom_dataid[index]), (1, 1, 1)) if is_mesh else self._shape(shape, size)
        transform = (matrices(np.array([[*position, *quaternion]]))[0] @ np.diag([*scale, 1]))[:3]
        casts = kind == "geom" and shape != _TYPES.mjGEOM_PLANE and self._casting[index]
        surface: dict[str, Any] = {"casts_shadow": bool(casts)}
        if texture >= 0:
            surface["texture"] = self._texture(texture)
            uniform, extent = model.mat_texuniform[material], np.array(size if is_mesh else scale, float)
            if model.tex_type[texture] != mujoco.mjtTexture.mjTEXTURE_2D:
                surface |= {"mapping": "cube", "repeat": (extent if uniform else np.ones(3)).tolist()}
            elif not is_mesh or model.mesh_texcoordadr[model.geom_dataid[index]] < 0:
                repeat = model.mat_texrepeat[material] * (extent[:2] if uniform else 1) / (size[:2] if is_mesh else 1)
                surface |= {"mapping": "plane", "repeat": [float(repeat[0]) / 2, -float(repeat[1]) / 2, 0.0]}
                if _FROM_CORNER and not is_mesh:
                    surface["origin"] = [*(repeat / 2).tolist(), 0.0]
        return Part(mesh, int(body), thing, transform.tolist(), colour.tolist(), finish, **surface)

    def flex(self, index: int, thing: str, poses: Array) -> Part:
        """Rope or cloth of the kit, which has a body and texture coordinates for each vertex."""
        model, corners = self._model, self._model.flex_dim[index] + 1
        count, radius = model.flex_vertnum[index], float(model.flex_radius[index])
        bones = model.flex_vertbodyid[model.flex_vertadr[index] :][:count].tolist()
        flat = model.flex_elem[model.flex_elemdataadr[index] :][: model.flex_elemnum[index] * corners]
        elements, uv = flat.reshape(-1, corners).tolist(), model.flex_texcoord[model.flex_texcoordadr[index] :][:count]
        mesh = self._mesh(skins.skin, poses[bones, :3], elements, radius, uv)
        material = model.flex_matid[model.flex_elemadr[index]]
        texture = self._texture(model.mat_texid[material, mujoco.mjtTextureRole.mjTEXROLE_RGB])
        bending = {"bones": bones, "elements": elements, "radius": radius}
        return Part(mesh, 0, thing, np.eye(4)[:3].tolist(), [1, 1, 1, 1], [0, 0.2, 0], texture, **bending)

    def pixels(self, texture: int) -> Array:
        model = self._model
        shape = (model.tex_height[texture], model.tex_width[texture], model.tex_nchannel[texture])
        return model.tex_data[model.tex_adr[texture] :][: np.prod(shape)].reshape(shape)[..., :3]

    def _texture(self, texture: int) -> str:
        if texture not in self._texture_names:
            self._texture_names[texture] = name_of(self.pixels(texture))
            self.textures[self._texture_names[texture]] = self.pixels(texture).copy()
        return self._texture_names[texture]

    def _shape(self, shape: int, size: Array) -> tuple[str, Sequence[float]]:
        a, b, c = size.tolist()
        match _TYPES(shape):
            case _TYPES.mjGEOM_PLANE:
                return self._mesh(shapes.plane, 16), (a or _ENDLESS_PLANE, b or _ENDLESS_PLANE, 1)
            case _TYPES.mjGEOM_BOX:
                return self._mesh(shapes.box, 4 if sorted((a, b, c))[1] > 0.15 else 1), (a, b, c)
            case _TYPES.mjGEOM_CYLINDER:
                return self._mesh(shapes.cylinder, shapes.sides_for(a)), (a, a, b)
            case _TYPES.mjGEOM_CAPSULE:
                return self._mesh(shapes.capsule, shapes.sides_for(a), round(b / a, 3)), (a, a, a)
            case _TYPES.mjGEOM_SPHERE:
                return self._mesh(shapes.capsule, shapes.sides_for(2 * a), 0), (a, a, a)
            case _TYPES.mjGEOM_ELLIPSOID:
                return self._mesh(shapes.capsule, shapes.sides_for(2 * max(a, b, c)), 0), (a, b, c)
        raise ValueError(f"cameras cannot draw {_TYPES(shape).name}")

    def _model_mesh(self, mesh: int) -> str:
        model = self._model
        faces = slice(model.mesh_faceadr[mesh], model.mesh_faceadr[mesh] + model.mesh_facenum[mesh])
        positions = model.mesh_vert[model.mesh_vertadr[mesh] + model.mesh_face[faces]]
        normals = model.mesh_normal[model.mesh_normaladr[mesh] + model.mesh_facenormal[faces]]
        uv = np.zeros_like(positions[..., :2])
        if model.mesh_texcoordadr[mesh] >= 0:
            uv = model.mesh_texcoord[model.mesh_texcoordadr[mesh] + model.mesh_facetexcoord[faces]]
        return self._mesh(shapes.lightened, positions, normals, uv)

    def _mesh(self, make: Callable[..., Mesh], *inputs: Any) -> str:
        name = name_of(make.__name__, shapes.SURFACE_ERROR, shapes.SHADOW_ERROR, shapes.CREASE, *inputs)
        if name not in self.meshes:
            self.meshes[name] = self._store.mesh(name, lambda: make(*inputs))
        return name


def _lights(model: Any) -> list[Light]:
    """Every light is taken as directional, and only the first that casts shadows does so."""
    head = model.vis.headlight
    lights = [Light(None, head.ambient.tolist(), head.diffuse.tolist(), head.specular.tolist())] if head.active else []
    for i in np.flatnonzero(model.light_active):
        fields = [getattr(model, "light_" + field)[i].tolist() for field in ("dir", "ambient", "diffuse", "specular")]
        casts = bool(model.light_castshadow[i]) and not any(light.casts_shadow for light in lights)
        lights.append(Light(*fields, casts_shadow=casts))  # type: ignore[misc]
    return lights
