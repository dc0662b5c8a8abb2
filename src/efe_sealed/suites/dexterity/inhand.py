"""A tree search over short finger moves, for a hand with a locked wrist.

A thing in a cupped hand has few ways to roll, and many that lead nowhere. So the search keeps every state that it has
reached, and goes on from the most promising one that it has not worn out.
"""

import copy
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from efe_client.robot import Robot
from efe_sealed.errors import EndedError
from efe_sealed.planning.futures import Foresight
from efe_sim.kit.things import Thing
from efe_sim.kit.world import KitWorld
from efe_sim.suites.dexterity.bench import CRADLES
from efe_sim.world import Array

# From the things' paths from now on, (samples, steps, things, 7), to the angle that is left at the end of each.
type Miss = Callable[[Array], Array]

_ROUNDS, _SAMPLES = 2000, 16
_WEAR = 0.04  # What each try adds to the cost of a state, and of those like it.


@dataclass
class _State:
    snapshot: int
    cost: float
    kind: tuple[int, ...]
    tries: int = 0


def pursue(robot: Robot, world: KitWorld, things: Sequence[Thing], miss: Miss, near: float, last: bool = True) -> None:
    """Move until the miss is `near`; and if this is the `last` goal, until holding still wins the episode."""
    moves, draw, worn = _Moves(world, things), np.random.default_rng(0), Counter[tuple[int, ...]]()

    def costs(paths: Array) -> Array:
        return miss(paths) + moves.peril(paths)

    def present() -> _State:
        path = moves.paths(world.data.qpos[None, None])
        kind = np.append(path[0, 0, :, :2].mean(axis=0) / 0.02, miss(path) / 0.2)
        return _State(robot.save(), costs(path)[0], tuple(kind.astype(int)))

    def left() -> float:
        return float(miss(moves.paths(world.data.qpos[None, None]))[0])

    def stays() -> bool:
        """Things creep in a still hand, and where success is hidden the episode goes on for the settling time."""
        snapshot = world.save()
        for _ in range(round(1.1 / world.control_dt)):
            world.step(world.hold())
        later = left()
        world.restore(snapshot)
        return later < near

    states = [present()]
    for _ in range(_ROUNDS):
        state = min(states, key=lambda state: state.cost + _WEAR * (state.tries + worn[state.kind] / 4))
        state.tries, worn[state.kind] = state.tries + 1, worn[state.kind] + 1
        robot.restore(state.snapshot)
        futures, sound = moves.foresee(moves.drawn(draw))
        foreseen = np.where(sound, costs(moves.paths(futures.qpos)), np.inf)
        if foreseen.min() > state.cost + 0.3:
            continue
        status = robot.act(futures.rows[foreseen.argmin()])
        if not status.done:
            states.append(present())
            if left() < near and not last:
                return
            if left() < near and stays():
                status = robot.wait(1.3)
        if status.success and stays():
            return
    raise EndedError


class _Moves:
    """Moves are tried on a coarse copy of the physics."""

    def __init__(self, world: KitWorld, things: Sequence[Thing]) -> None:
        robot, model = world.control.robot, copy.copy(world.model)
        model.opt.timestep, model.opt.ls_iterations = 0.01, 8
        model.opt.iterations = 4 + 4 * model.neq  # Coupled joints need more.
        self._world, self.foresee = world, Foresight(world, self._speeds, model)
        self._cup, self._top = np.array(CRADLES[robot.name][2]), np.array([joint.speed for joint in robot.limbs])
        firsts = model.jnt_qposadr[model.body_jntadr[[world.bodies[thing.name] for thing in things]]]
        self._columns = firsts[:, None] + np.arange(7)
        self._hollow = np.mean([thing.start[:3, 3] for thing in things], axis=0)
        self._room = 0.02 + np.linalg.norm(things[0].start[:3, 3] - self._hollow)

    def drawn(self, draw: np.random.Generator) -> Array:
        """Rows that take the fingers, some or all, toward postures about the cup, and pause there."""
        now, mode = self._world.control.target, self._world.modes["joint_position"]
        goals = np.clip(draw.normal(self._cup, 0.6, (_SAMPLES, len(now))), mode.low, mode.high)
        moved = draw.random(goals.shape) < draw.uniform(0.3, 1, (_SAMPLES, 1))
        changes = (goals - now) * moved * draw.uniform(0.3, 1, (_SAMPLES, 1))
        steps = 11 if self._top.min() > 3 else 18
        return now + np.minimum(np.arange(1, steps + 4) / steps, 1)[:, None] * changes[:, None]

    def paths(self, qpos: Array) -> Array:
        return qpos[..., self._columns]

    def peril(self, paths: Array) -> Array:
        """The cost of ending far from the hollow of the hand, or at speed."""
        astray = np.linalg.norm(paths[:, -1, :, :3] - self._hollow, axis=-1) - self._room
        flight = np.linalg.norm(np.diff(paths[:, -2:, :, :3], axis=1), axis=-1).sum(axis=1)
        return (600 * np.maximum(astray, 0) ** 2 + 40 * flight).sum(axis=1)

    def _speeds(self, rows: Array) -> Array:
        """A servo's control is the speed of its reference."""
        reference, ctrl = np.tile(self._world.data.act, (len(rows), 1)), np.empty_like(rows)
        for step in range(rows.shape[1]):
            ctrl[:, step] = np.clip((rows[:, step] - reference) / self._world.control_dt, -self._top, self._top)
            reference += ctrl[:, step] * self._world.control_dt
        return ctrl
