"""Pictures that come with a task: its own scene, with things where they are meant to end up."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from efe_sim.render.scene import Camera
from efe_sim.render.store import Store
from efe_sim.world import Array

if TYPE_CHECKING:
    from PIL.Image import Image

    from efe_sim.episode import Episode
    from efe_sim.render.renderer import Renderer

type Picture = Callable[["Studio"], "Image"]


class Studio:
    def __init__(self, world: Any, store: Store) -> None:
        """The world is at its start, and stays there. To move things, it needs `posed`, as MuJoCo's have."""
        self.world, self._scene = world, world.scene(store)
        self._renderers: dict[frozenset[str], Renderer] = {}

    def shot(
        self,
        camera: str | Camera,
        moved: Mapping[str, Array] | None = None,
        hide: Collection[str] = (),
        size: tuple[int, int] | None = None,
    ) -> "Image":
        """With the named things at these 4x4 poses. The `robot` is all of it but its grippers."""
        from PIL import Image

        from efe_sim.render.renderer import Renderer

        if (hidden := frozenset(hide)) not in self._renderers:
            parts = [part for part in self._scene.parts if part.thing not in hidden]
            self._renderers[hidden] = Renderer(replace(self._scene, parts=parts, fixed=[]))
        poses = self.world.posed(moved) if moved else self.world.poses()
        return Image.fromarray(self._renderers[hidden].draw(self._camera(camera), poses, size)[0])

    def pixel(self, camera: str | Camera, point: Any, size: tuple[int, int] | None = None) -> tuple[float, float]:
        """Where a point of the world shows."""
        lens = self._camera(camera)
        u, v, depth = lens.intrinsics(size) @ lens.world_to_camera(self.world.poses())[:3] @ np.append(point, 1)
        return float(u / depth), float(v / depth)

    def _camera(self, camera: str | Camera) -> Camera:
        return self._scene.cameras[camera] if isinstance(camera, str) else camera


def given(episode: "Episode", store: Store) -> dict[str, "Image"]:
    """By file name, the pictures of an episode that is at its start."""
    if not episode.goal.pictures:
        return {}
    studio = Studio(episode.world, store)
    return {name: draw(studio) for name, draw in episode.goal.pictures.items()}
