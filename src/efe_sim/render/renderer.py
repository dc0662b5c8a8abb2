"""Draws a scene with OpenGL, built for Mesa's CPU driver: one colour pass, and a shadow map that cameras share."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import moderngl
import numpy as np
from PIL import Image

from efe_sim.render import shaders, skins
from efe_sim.render.scene import Camera, Mesh, Part, Scene, matrices
from efe_sim.world import Array

NEAR, FAR = 0.01, 50.0
_SHADOW_SIDE = 1024
_SHADOW_MARGIN = 0.3
_KEPT_SIZES = 4
_ATTRIBUTES = {"position": 3, "normal": 3, "place": 3, "colour": 4, "finish": 3}


@dataclass(frozen=True)
class _Batch:
    """Parts that one call draws. Its bounding sphere is in the body's frame."""

    body: int
    thing: str
    clear: bool
    surface: Any
    outline: Any
    texture: Any
    centre: Array
    radius: float
    bends: bool = False


@cache
def context() -> Any:
    context = moderngl.create_context(standalone=True, backend="egl", libgl="libOpenGL.so.0", libegl="libEGL.so.1")  # type: ignore[arg-type]
    context.gc_mode = "auto"
    return context


class Renderer:
    def __init__(self, scene: Scene) -> None:
        self._gl, self._scene = context(), scene
        self._shadow_program = self._gl.program(shaders.SHADOW_VERTEX, shaders.SHADOW_FRAGMENT)
        self._programs: dict[str, Any] = {}
        self._textures: dict[tuple[str, str], Any] = {}
        self._painted: dict[str, tuple[Array, Any]] = {}
        self._targets: dict[tuple[int, int], Any] = {}

        groups = defaultdict(list)
        for part in (part for part in scene.parts if not part.bones):
            mapping = ("cube" if part.mapping == "cube" else "flat") if part.texture else ""
            groups[part.body, part.thing, part.colour[3] < 1, part.texture, mapping].append(part)
        # Small things first: they hide pixels of the large ones, which then cost nothing.
        self._rigid = sorted((self._batch(*key, parts) for key, parts in groups.items()), key=lambda b: b.radius)
        self._bending = [part for part in scene.parts if part.bones]
        self._bend(np.array(scene.start))

        self._to_light = self._light_frame()
        self._shadows, self._fixed_shadows = self._shadow_map(), self._shadow_map()
        self._shadowed_poses = b""
        self._fixed_shadows.clear(depth=1.0)
        self._cast(self._fixed_shadows, matrices(np.array(scene.start)), fixed=True)

    def paint(self, surfaces: Mapping[str, Array]) -> None:
        """From now on, draw these things with these pixels in place of their textures, and no others."""
        self._painted = {thing: painted for thing, painted in self._painted.items() if thing in surfaces}
        for thing, pixels in surfaces.items():
            if thing not in self._painted or not np.array_equal(pixels, self._painted[thing][0]):
                self._painted[thing] = pixels.copy(), self._upload(pixels, "flat")

    def draw(
        self, camera: Camera, poses: Array, size: tuple[int, int] | None = None, depth: bool = False, hide: str = ""
    ) -> tuple[Array, Array | None]:
        """Colour (H, W, 3) and, if asked for, metres along the axis (H, W), 0 where there is nothing."""
        gl, size = self._gl, size or camera.size
        poses = np.asarray(poses, np.float32)  # As a record keeps them, so that it gives the same pictures again.
        to_world = matrices(poses)
        if (key := poses.tobytes()) != self._shadowed_poses:
            if self._bending:
                self._bend(poses)
            gl.copy_framebuffer(self._shadows, self._fixed_shadows)
            self._cast(self._shadows, to_world, fixed=False)
            self._shadowed_poses = key

        view = camera.world_to_camera(poses)
        focal = camera.intrinsics(size)[0, 0]
        # With y pointing down, OpenGL's first row is the picture's top one, and faces turn the other way.
        lens = np.diag([2 * focal / size[0], 2 * focal / size[1], (FAR + NEAR) / (FAR - NEAR), 0])
        lens[2, 3], lens[3, 2] = -2 * FAR * NEAR / (FAR - NEAR), 1
        to_shadow = np.array([[0.5, 0, 0, 0.5], [0, 0.5, 0, 0.5], [0, 0, 0.5, 0.5], [0, 0, 0, 1]]) @ self._to_light
        for program in self._programs.values():
            program["to_clip"].write(_uniform(lens @ view))
            if "to_shadow" in program:  # The compiler drops it if no light casts shadows.
                program["to_shadow"].write(_uniform(to_shadow))
            program["eye"].value = tuple(-view[:3, :3].T @ view[:3, 3])
            program["tint"].value = (1, 1, 1) if self._scene.dimmer is None else tuple(poses[self._scene.dimmer, :3])
            if "forward" in program:
                program["forward"].value = tuple(view[2, :3])

        centres = np.einsum("ij,njk,nk->ni", view[:3], to_world[self._bodies], self._centres)
        slopes = np.array(size) / (2 * focal)
        outside = (np.abs(centres[:, :2]) - centres[:, 2:] * slopes) / np.hypot(slopes, 1)
        shown = np.flatnonzero((outside.max(axis=1) < self._radii) & (centres[:, 2] > -self._radii)).tolist()
        shown.sort(key=lambda i: (1, -centres[i, 2]) if self._batches[i].clear else (0, 0))

        target = self._target(size)
        target.use()
        target.clear(*self._scene.background, 1.0, depth=1.0)
        self._shadows.depth_attachment.use(0)
        gl.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        gl.front_face, gl.cull_face = "cw", "back"
        columns = to_world.transpose(0, 2, 1).astype(np.float32)
        for batch in (self._batches[i] for i in shown):
            if hide and batch.thing == hide:
                continue
            if batch.clear:
                gl.enable(moderngl.BLEND)
            if batch.texture:
                self._painted.get(batch.thing, (None, batch.texture))[1].use(1)
            batch.surface.program["to_world"].write(columns[batch.body].tobytes())
            batch.surface.render()

        rgba = Image.frombuffer("RGBX", size, target.read(components=4), "raw", "RGBX", 0, 1)
        rgb = np.frombuffer(bytearray(rgba.tobytes("raw", "RGB")), np.uint8).reshape(size[1], size[0], 3)
        if not depth:
            return rgb, None
        stored = np.frombuffer(target.read(components=1, attachment=-1, dtype="f4"), np.float32).reshape(size[::-1])
        metres = np.float32(NEAR * FAR / (FAR - NEAR)) / (1 - stored + np.float32(NEAR / (FAR - NEAR)))
        metres[stored == 1] = 0
        return rgb, metres

    def _bend(self, poses: Array) -> None:
        """List what is to be drawn: rope and cloth as they are at these poses, then all that is rigid."""
        self._batches = []
        for part in self._bending:
            start = self._scene.meshes[part.mesh]
            bent = skins.skin(poses[list(part.bones), :3].astype(float), part.elements, part.radius).vertices
            mesh = replace(start, vertices=np.hstack([bent[:, :6], start.vertices[:, 6:]]))
            batch = self._batch(0, part.thing, False, part.texture, "flat" if part.texture else "", [part], mesh)
            self._batches.append(replace(batch, bends=True))
        self._batches += self._rigid
        self._bodies = np.array([batch.body for batch in self._batches])
        self._centres = np.array([[*batch.centre, 1] for batch in self._batches])
        self._radii = np.array([batch.radius for batch in self._batches])

    def _batch(
        self,
        body: int,
        thing: str,
        clear: bool,
        texture: str,
        mapping: str,
        parts: list[Part],
        bent: Mesh | None = None,
    ) -> _Batch:
        meshes = [bent or self._scene.meshes[part.mesh] for part in parts]
        offsets = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes])
        vertices = np.vstack([_vertices(part, mesh.vertices) for part, mesh in zip(parts, meshes, strict=True)])
        faces = np.vstack([mesh.faces + offsets[i] for i, mesh in enumerate(meshes)])
        casting = [mesh.outline + offsets[i] for i, mesh in enumerate(meshes) if parts[i].casts_shadow and not clear]
        outline = np.vstack(casting) if casting else faces[:0]

        program = self._program(mapping)
        names = [name for name in _ATTRIBUTES if name in program]
        layout = " ".join(f"{count}f" if name in names else f"{count}x4" for name, count in _ATTRIBUTES.items())
        centre = (vertices[:, :3].min(axis=0) + vertices[:, :3].max(axis=0)) / 2
        return _Batch(
            body,
            thing,
            clear,
            self._array(program, vertices, faces, layout, names),
            self._array(self._shadow_program, vertices[:, :3], outline, "3f", ["position"]) if len(outline) else None,
            self._texture(texture, mapping) if texture else None,
            centre,
            float(np.linalg.norm(vertices[:, :3] - centre, axis=1).max()),
        )

    def _array(self, program: Any, vertices: Array, faces: Array, layout: str, names: list[str]) -> Any:
        """Only the vertices that are used, in the order of first use: the driver then shades each of them once."""
        used, first, index = np.unique(faces.ravel(), return_index=True, return_inverse=True)
        order = np.argsort(first)
        buffer = self._gl.buffer(vertices[used[order]].astype(np.float32).tobytes())
        indices = self._gl.buffer(np.argsort(order)[index].astype(np.uint32).tobytes())
        return self._gl.vertex_array(program, [(buffer, layout, *names)], indices)

    def _program(self, mapping: str) -> Any:
        if mapping not in self._programs:
            program = self._gl.program(shaders.vertex(self._scene.lights, mapping), shaders.fragment(mapping))
            if mapping:
                program["picture"].value = 1
            self._programs[mapping] = program
        return self._programs[mapping]

    def _texture(self, name: str, mapping: str) -> Any:
        if (name, mapping) not in self._textures:
            self._textures[name, mapping] = self._upload(self._scene.textures[name], mapping)
        return self._textures[name, mapping]

    def _upload(self, pixels: Array, mapping: str) -> Any:
        height, width = pixels.shape[:2]
        if mapping == "cube":
            texture = self._gl.texture_cube((width, width), 3, pixels.tobytes() * (6 * width // height))
        else:
            texture = self._gl.texture((width, height), 3, pixels.tobytes())
        texture.build_mipmaps()
        texture.filter = (moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR)
        return texture

    def _target(self, size: tuple[int, int]) -> Any:
        if size not in self._targets:
            if len(self._targets) == _KEPT_SIZES:
                del self._targets[next(iter(self._targets))]
            self._targets[size] = self._gl.framebuffer(self._gl.renderbuffer(size), self._gl.depth_renderbuffer(size))
        return self._targets[size]

    def _shadow_map(self) -> Any:
        depth = self._gl.depth_texture((_SHADOW_SIDE, _SHADOW_SIDE))
        depth.repeat_x = depth.repeat_y = False
        target = self._gl.framebuffer(self._gl.renderbuffer(depth.size, 1), depth)  # Copying needs a colour buffer.
        target.color_mask = (False,) * 4
        return target

    def _light_frame(self) -> Array:
        """From the world to the clip space of the light that casts shadows, around everything that casts one."""
        direction = next((light.direction for light in self._scene.lights if light.casts_shadow), None) or (0, 0, -1)
        up = (0, 1, 0) if abs(direction[2]) > 0.99 * np.linalg.norm(direction) else (0, 0, 1)
        view = np.linalg.inv(Camera.looking("", (0, 0, 0), direction, up=up).pose)
        to_world = matrices(np.array(self._scene.start))
        corners = []
        for part in self._scene.parts:
            if part.casts_shadow:
                to_light = view @ to_world[part.body] @ np.vstack([part.transform, [0, 0, 0, 1]])
                points = self._scene.meshes[part.mesh].vertices[:, :3] @ to_light[:3, :3].T + to_light[:3, 3]
                corners += [points.min(axis=0), points.max(axis=0)]
        low, high = np.min(corners, axis=0) - _SHADOW_MARGIN, np.max(corners, axis=0) + _SHADOW_MARGIN
        fit = np.diag([*2 / (high - low), 1])
        fit[:3, 3] = -(high + low) / (high - low)
        return fit @ view

    def _cast(self, target: Any, to_world: Array, fixed: bool) -> None:
        """Draw the far sides of things, so that a lit surface never shadows itself."""
        target.use()
        target.scissor = (1, 1, _SHADOW_SIDE - 2, _SHADOW_SIDE - 2)  # The rim stays lit, and so does all beyond it.
        self._gl.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self._gl.front_face, self._gl.cull_face = "cw", "front"
        to_clip = (self._to_light @ to_world).transpose(0, 2, 1).astype(np.float32)
        for batch in self._batches:
            if batch.outline and (batch.body in self._scene.fixed and not batch.bends) == fixed:
                self._shadow_program["to_clip"].write(to_clip[batch.body].tobytes())
                batch.outline.render()
        target.scissor = None


def _vertices(part: Part, local: Array) -> Array:
    """A part's vertices in its body's frame, with the columns of _ATTRIBUTES."""
    transform = np.array(part.transform)
    normals = local[:, 3:6] @ np.linalg.inv(transform[:, :3])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-20)
    if part.mapping == "uv":
        place = np.pad(local[:, 6:], ((0, 0), (0, 1)))
    else:
        place = local[:, :3] * part.repeat + np.multiply(part.origin, part.mapping == "plane")
    surface = np.tile([*part.colour, *part.finish], (len(local), 1))
    return np.hstack([local[:, :3] @ transform[:, :3].T + transform[:, 3], normals, place, surface])


def _uniform(matrix: Array) -> bytes:
    return matrix.T.astype(np.float32).tobytes()
