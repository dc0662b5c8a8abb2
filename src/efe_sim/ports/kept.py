"""State that lives outside the simulator, such as a controller's goal or a filter's memory, as part of a snapshot."""

from typing import Any

import numpy as np

from efe_sim.world import Array


class Kept:
    def __init__(self) -> None:
        self._attributes: list[tuple[Any, str]] = []

    def add(self, owner: Any, *names: str) -> None:
        """Each attribute is a number, a flag, a list or an array, and keeps its shape and kind from now on."""
        self._attributes += [(owner, name) for name in names]

    def after(self, snapshot: Array) -> Array:
        """The simulator's snapshot, followed by the attributes."""
        values = [np.ravel(getattr(owner, name)) for owner, name in self._attributes]
        return np.concatenate([snapshot, *values], dtype=np.float64)

    def restore(self, snapshot: Array) -> Array:
        """Set the attributes to copies of what was saved, and return the simulator's part."""
        for owner, name in reversed(self._attributes):
            now = getattr(owner, name)
            like = np.asarray(now)
            snapshot, saved = np.split(snapshot, [len(snapshot) - like.size])
            value = saved.astype(like.dtype).reshape(like.shape)
            setattr(owner, name, value if isinstance(now, np.ndarray) else type(now)(value.tolist()))
        return snapshot
