"""For an upstream that ends its step with `mj_step`, which leaves poses and forces one physics step old.

Its controllers and rules read those, so the port leaves them as they are, and a snapshot brings them back.
"""

from collections.abc import Callable
from typing import Any

import mujoco

from efe_sim.ports.world import PortWorld
from efe_sim.world import Array, Row


class LaggingWorld(PortWorld):
    base_mode = "action"  # Upstream's own.

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.behind = self.state()  # The positions and velocities from which poses and forces were computed.
        self.kept.add(self, "behind")

    def step(self, action: Row, watch: Callable[[], None] | None = None) -> None:
        raise NotImplementedError

    def hold(self) -> Row:
        raise NotImplementedError

    def settle(self, seconds: float) -> None:
        """Upstream starts with things still moving; the frozen start is after these rows."""
        self.settling: list[Row] = []
        for _ in range(round(seconds / self.control_dt)):
            self.settling.append(self.hold())
            self.step(self.settling[-1])

    def simulate(self, substeps: int, watch: Callable[[], None] | None = None) -> None:
        with self.guarded():
            for count in [1] * substeps if watch else (substeps - 1, 1):
                self.behind = self.state()
                mujoco.mj_step(self.model, self.data, count)
                if watch:
                    watch()

    def restore(self, snapshot: Array) -> None:
        super().restore(snapshot)
        now = self.state()
        self._set(self.behind)
        self.refresh()
        self._set(now)

    def _set(self, state: Array) -> None:
        self.data.qpos, self.data.qvel = state[: self.model.nq], state[self.model.nq :]
