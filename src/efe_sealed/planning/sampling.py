"""Predictive sampling on the true state: try smooth variations of a plan, keep the best, and act on its beginning.

planner = Planner(robot, world, lambda futures: (futures.qpos[..., 0] - 1) ** 2, ahead=0.4, noise=0.2)
planner.follow()
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from efe_client.robot import Robot, Status
from efe_sealed.planning.futures import Foresight, Futures, ToCtrl
from efe_sim.world import Array

type Cost = Callable[[Futures], Array]  # (samples,), or (samples, steps) to be summed.

_FINEST = 0.25  # The samples' noise ranges from this share of `noise` to all of it, to refine as well as to explore.


class Planner:
    def __init__(
        self,
        robot: Robot,
        world: Any,
        cost: Cost,
        *,
        ahead: float,
        noise: ArrayLike,
        knots: int = 4,
        samples: int = 32,
        elites: int = 1,
        start: ArrayLike | None = None,
        basis: Array | None = None,
        mode: str | None = None,
        to_ctrl: ToCtrl | None = None,
        model: Any = None,
        seed: int = 0,
    ) -> None:
        """Plans `ahead` seconds of rows of `mode`, by default the base mode, beginning with `start` or with holding.

        Variations are linear between `knots`, with deviation `noise`: one number, or one a column. Given a `basis`
        (directions, dim), they combine its rows, and `noise` is by direction. With several `elites`, the next round
        varies their mean, as in the cross-entropy method, which suits many columns. `to_ctrl` and `model` are
        Foresight's. `cost`, `noise` and `plan` may be replaced between calls.
        """
        self._robot, self._dt, self._mode = robot, world.control_dt, mode or world.base_mode
        limits = world.modes[self._mode]
        self._low, self._high = np.array(limits.low), np.array(limits.high)
        self._samples, self._elites, self._draw = samples, elites, np.random.default_rng(seed)
        self._basis = np.eye(len(self._low)) if basis is None else basis
        steps = round(ahead / self._dt)
        times, places = np.arange(steps), np.linspace(0, steps - 1, knots)
        self._spline = np.column_stack([np.interp(times, places, knot) for knot in np.eye(knots)])
        if start is None:
            start = limits.current() if limits.current else world.hold()
        self.cost, self.noise, self.foresee = cost, noise, Foresight(world, to_ctrl, model)
        self.plan: Array = np.zeros((steps, len(self._low))) + start  # The best rows so far, from the present on.
        self._drift = np.zeros_like(self.plan)  # From the plan to the elites' mean.

    def improve(self, rounds: int = 1, enough: float = -math.inf) -> float:
        """The plan's cost, after so many rounds of sampling or as soon as it is `enough`. Nothing moves."""
        best = math.inf
        for _ in range(rounds):
            rows = np.clip(self.plan + self._variations(), self._low, self._high)
            futures, sound = self.foresee(rows)
            costs = np.where(sound, self.cost(futures).reshape(len(rows), -1).sum(axis=1), np.inf)
            order = np.argsort(costs, kind="stable")
            self.plan, best = rows[order[0]], float(costs[order[0]])
            self._drift = rows[order[: self._elites]].mean(axis=0) - self.plan
            if best <= enough:
                break
        return best

    def act(self, steps: int = 1) -> Status:
        """Send the plan's first rows. What is left moves up, and its last row fills the end."""
        status = self._robot.act(self.plan[:steps], mode=self._mode)
        later = np.minimum(np.arange(len(self.plan)) + steps, len(self.plan) - 1)
        self.plan, self._drift = self.plan[later], self._drift[later]
        return status

    def follow(
        self, seconds: float = math.inf, every: int = 1, rounds: int = 1, until: Callable[[], bool] | None = None
    ) -> Status:
        """Improve and act in turn, `every` rows at a time, until the episode ends, `seconds` pass or `until()`."""
        status = self._robot.status()
        end = status.time + seconds - self._dt / 2
        while not (status.done or status.time >= end or (until and until())):
            self.improve(rounds)
            status = self.act(every)
        return status

    def _variations(self) -> Array:
        """The first is the plan itself, so that a round never makes it worse; the second is the elites' mean."""
        at_knots = self._draw.standard_normal((self._samples, self._spline.shape[1], len(self._basis)))
        sizes = np.geomspace(_FINEST, 1, self._samples)[:, None, None]
        sizes[: 1 + (self._elites > 1)] = 0
        variations = self._spline @ (at_knots * sizes * np.asarray(self.noise)) @ self._basis
        variations[1:] += self._drift
        return variations
