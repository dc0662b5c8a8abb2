"""What a MuJoCo world would do under each of many sequences of rows, simulated on a copy of its state."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import mujoco
import numpy as np
from mujoco import rollout

from efe_sim.world import Array

type ToCtrl = Callable[[Array], Array]  # Rows (samples, steps, dim), from the present on, as (samples, steps, nu).

_BITS = mujoco.mjtState
_PHYSICS = _BITS.mjSTATE_FULLPHYSICS.value  # It begins with time, qpos, qvel and act.
# A rollout resets whatever input it is not given. In a state vector these come after `ctrl`.
_HELD = _BITS.mjSTATE_EQ_ACTIVE.value | _BITS.mjSTATE_MOCAP_POS.value | _BITS.mjSTATE_MOCAP_QUAT.value


class Futures:
    """Every array is (samples, steps, ...), and holds the end of each control step."""

    def __init__(self, model: Any, scratch: Any, rows: Array, states: Array, sensors: Array) -> None:
        self._model, self._scratch, self._sensors, self.rows = model, scratch, sensors, rows
        self.time = states[..., 0]
        self.qpos, self.qvel, self.act, _ = np.split(states[..., 1:], np.cumsum([model.nq, model.nv, model.na]), -1)

    def sensor(self, name: str) -> Array:
        """As MuJoCo leaves it: read one physics step before the control step's end."""
        sensor = self._model.sensor(name)
        return self._sensors[..., sensor.adr[0] : sensor.adr[0] + sensor.dim[0]]

    def position(self, body: str | int) -> Array:
        return self._frames[0][:, :, self._model.body(body).id]

    def quaternion(self, body: str | int) -> Array:
        return self._frames[1][:, :, self._model.body(body).id]

    def site(self, site: str | int) -> Array:
        return self._frames[2][:, :, self._model.site(site).id]

    @cached_property
    def _frames(self) -> list[Array]:
        scratch, shape = self._scratch, self.time.shape
        qpos, xpos, xquat, sites = scratch.qpos, scratch.xpos, scratch.xquat, scratch.site_xpos
        frames = [np.empty(shape + part.shape) for part in (xpos, xquat, sites)]
        for at in np.ndindex(shape):
            qpos[:] = self.qpos[at]
            mujoco.mj_kinematics(self._model, scratch)
            frames[0][at], frames[1][at], frames[2][at] = xpos, xquat, sites
        return frames


class Foresight:
    def __init__(self, world: Any, to_ctrl: ToCtrl | None = None, model: Any = None) -> None:
        """Without `to_ctrl`, rows are `ctrl`. `model` may be a cheaper copy of the world's: a longer step, say."""
        self._world, self._to_ctrl, self._model = world, to_ctrl, model or world.model
        self._scratch, self._pool = mujoco.MjData(self._model), rollout.Rollout(nthread=0)
        self._substeps = round(world.control_dt / self._model.opt.timestep)
        if abs(self._substeps * self._model.opt.timestep - world.control_dt) > 1e-9:
            raise ValueError("the planning model's time step must divide the control step")

    def __call__(self, rows: Array) -> tuple[Futures, Array]:
        """The futures, and for each whether its physics stayed sound."""
        data, every = self._world.data, self._substeps
        ctrl = self._to_ctrl(rows) if self._to_ctrl else rows
        held = self._state(_HELD)
        inputs = np.concatenate([ctrl, np.broadcast_to(held, ctrl.shape[:2] + held.shape)], axis=2)
        states, sensors = self._pool.rollout(
            self._model,
            self._scratch,
            self._state(_PHYSICS),
            inputs.repeat(every, axis=1),
            control_spec=_BITS.mjSTATE_CTRL.value | _HELD,
            initial_warmstart=data.qacc_warmstart,
        )
        ends = slice(every - 1, None, every)
        futures = Futures(self._model, self._scratch, rows, states[:, ends], sensors[:, ends])
        # After a warning, a rollout's clock stands still.
        late = data.time + rows.shape[1] * self._world.control_dt - futures.time[:, -1]
        return futures, np.abs(late) < self._model.opt.timestep / 2

    def _state(self, bits: int) -> Array:
        model = self._world.model
        mujoco.mj_getState(model, self._world.data, state := np.empty(mujoco.mj_stateSize(model, bits)), bits)
        return state
