"""What cameras can see, as plain data that no simulator is needed to draw."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from efe_sim.world import Array

type Vector = Sequence[float]


@dataclass(frozen=True)
class Mesh:
    vertices: Array  # float32 (n, 8): position, normal, texture coordinates
    faces: Array  # uint32 (m, 3)
    outline: Array  # uint32 (k, 3): fewer faces over the same vertices, good enough to cast a shadow


@dataclass(frozen=True)
class Part:
    """A mesh fixed to a body."""

    mesh: str
    body: int
    thing: str  # The name by which rules know it, or "".
    transform: Sequence[Vector]  # 3x4, from the mesh's frame to the body's; it may scale.
    colour: Vector  # rgba
    finish: Vector  # specular, shininess, emission
    texture: str = ""
    mapping: str = "uv"  # Or "plane" or "cube": texture coordinates are then the mesh's positions times `repeat`.
    repeat: Vector = (1.0, 1.0, 1.0)
    casts_shadow: bool = True
    origin: Vector = (-0.5, -0.5, 0.0)  # The texture coordinates of the mesh's origin, in a "plane" mapping.
    # Rope and cloth: the mesh, in the world's frame, is made anew around these bodies for each picture. See `skins`.
    bones: Sequence[int] = ()
    elements: Sequence[Sequence[int]] = ()
    radius: float = 0.0


@dataclass(frozen=True)
class Light:
    """A directional light. At most one of a scene's lights casts shadows."""

    direction: Vector | None  # None for a light that looks where the camera looks.
    ambient: Vector
    diffuse: Vector
    specular: Vector
    casts_shadow: bool = False


@dataclass(frozen=True)
class Camera:
    about: str
    body: int
    pose: Sequence[Vector]  # 4x4, from the camera's frame (x right, y down, z forward) to the body's.
    fovy: float  # Radians.
    size: tuple[int, int] = (640, 480)

    @classmethod
    def looking(
        cls, about: str, eye: Vector, at: Vector, fovy: float = 45, up: Vector = (0, 0, 1), body: int = 0
    ) -> "Camera":
        """An upright camera, placed in a body's frame. `fovy` is in degrees."""
        forward = np.subtract(at, eye, dtype=float)
        right = np.cross(forward, up)
        axes = np.array([right, np.cross(forward, right), forward])
        pose = np.eye(4)
        pose[:3, :3], pose[:3, 3] = (axes / np.linalg.norm(axes, axis=1, keepdims=True)).T, eye
        return cls(about, body, pose.tolist(), math.radians(fovy))

    def intrinsics(self, size: tuple[int, int] | None = None) -> Array:
        """For pixel coordinates in which whole numbers are pixel centres."""
        width, height = size or self.size
        focal = height / 2 / math.tan(self.fovy / 2)
        return np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])

    def world_to_camera(self, poses: Array) -> Array:
        return np.linalg.inv(matrices(poses[self.body : self.body + 1])[0] @ self.pose)


@dataclass(frozen=True)
class Scene:
    meshes: dict[str, Mesh]  # Meshes and textures are named by a hash of what they were made from.
    textures: dict[str, Array]  # uint8 (H, W, 3); a cube's six faces are stacked, unless they are all the same.
    parts: list[Part]
    lights: list[Light]
    cameras: dict[str, Camera]
    background: Vector
    fixed: list[int]  # The bodies that never move.
    start: list[Vector]  # Every body's pose at the start.
    dimmer: int | None = None  # A row of the poses whose x, y and z scale the red, green and blue of all light.


def matrices(poses: Array) -> Array:
    """Poses (n, 7) as matrices (n, 4, 4)."""
    w, x, y, z = np.asarray(poses[:, 3:], np.float64).T
    rotations = [
        [0.5 - y * y - z * z, x * y - w * z, x * z + w * y],
        [x * y + w * z, 0.5 - x * x - z * z, y * z - w * x],
        [x * z - w * y, y * z + w * x, 0.5 - x * x - y * y],
    ]
    result = np.zeros((len(poses), 4, 4))
    result[:, :3, :3], result[:, :3, 3], result[:, 3, 3] = 2 * np.transpose(rotations, (2, 0, 1)), poses[:, :3], 1
    return result
