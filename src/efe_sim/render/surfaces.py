"""The marked surfaces of a recorded episode, such as a sheet of paper, at any of its steps."""

from bisect import bisect_right
from collections.abc import Sequence

from efe_client.wire import Message
from efe_sim.render.scene import Scene
from efe_sim.world import Array


class Surfaces:
    def __init__(self, scene: Scene, blocks: Sequence[Message]) -> None:
        self._marks, begun = [], 0
        for block in blocks:
            self._marks += [(begun + index + 1, *mark) for index, *mark in block.get("marks", ())]
            begun += len(block["poses"])
        self._textures = {part.thing: scene.textures[part.texture] for part in scene.parts if part.texture}
        self._pixels: dict[str, Array] = {}
        self._laid = 0

    def at(self, step: int) -> dict[str, Array]:
        """By thing, the pixels of those that have been marked. Ask for steps in order."""
        due = bisect_right(self._marks, step, key=lambda mark: mark[0])
        for _, thing, top, left, patch in self._marks[self._laid : due]:
            if thing not in self._pixels:
                self._pixels[thing] = self._textures[thing].copy()
            self._pixels[thing][top : top + len(patch), left : left + patch.shape[1]] = patch
        self._laid = due
        return self._pixels
