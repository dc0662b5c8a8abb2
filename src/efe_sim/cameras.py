"""Requests for pictures: checked first, so that a bad one moves nothing, and taken later."""

import io
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from efe_client import RobotError
from efe_client.wire import Message
from efe_sim import arguments
from efe_sim.render.store import Store
from efe_sim.world import Array, World

if TYPE_CHECKING:
    from efe_sim.render.renderer import Renderer

PICTURE_SIDES = (16, 2048)
_OPTIONS = ("cameras", "depth", "size", "as_files")


@dataclass(frozen=True)
class Shots:
    names: tuple[str, ...]
    size: tuple[int, int] | None
    depth: bool
    as_files: bool


class Cameras:
    def __init__(self, world: World, store: Store) -> None:
        self._world, self._store = world, store

    @cached_property
    def renderer(self) -> "Renderer":
        from efe_sim.render.renderer import Renderer  # A trial that takes no picture never loads OpenGL.

        return Renderer(self._world.scene(self._store))

    def check(self, wanted: Any) -> Shots:
        if not isinstance(wanted, dict):
            raise RobotError("observe takes the options of the observe call")
        for option in wanted:
            arguments.choice("option", option, _OPTIONS)
        cameras, listed, size = self._world.cameras, wanted.get("cameras"), wanted.get("size")
        if not isinstance(listed, list | None):
            raise RobotError(f"cameras must be a list; choose from {', '.join(cameras)}")
        names = dict.fromkeys(cameras if listed is None else (arguments.choice("camera", n, cameras) for n in listed))
        if size is not None:
            if not isinstance(size, list) or len(size) != 2:
                raise RobotError("size must be a width and a height")
            size = tuple(round(arguments.number("each side of size", side, *PICTURE_SIDES)) for side in size)
        return Shots(tuple(names), size, wanted.get("depth") is True, wanted.get("as_files") is True)

    def take(self, shots: Shots, time: float) -> Message:
        """Each camera's picture of the world as it is now."""
        poses, pictures = self._world.poses(), {}
        if shots.names:
            self.renderer.paint(self._world.read().surfaces)
        for name in shots.names:
            camera = self._world.cameras[name]
            rgb, depth = self.renderer.draw(camera, poses, shots.size, shots.depth)
            pictures[name] = {
                "rgb": _png(rgb) if shots.as_files else rgb,
                "depth": _npy(depth) if shots.as_files and depth is not None else depth,
                "time": time,
                "size": list(shots.size or camera.size),
                "intrinsics": camera.intrinsics(shots.size).tolist(),
                "world_to_camera": camera.world_to_camera(poses).tolist(),
            }
        return pictures


def _png(rgb: Array) -> bytes:
    from PIL import Image

    Image.fromarray(rgb).save(file := io.BytesIO(), "png", compress_level=1)
    return file.getvalue()


def _npy(array: Array) -> bytes:
    np.save(file := io.BytesIO(), array)
    return file.getvalue()
