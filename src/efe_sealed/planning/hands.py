"""Scripted moves through a port's `tool_pose` mode, and trying several of them until one works."""

from collections.abc import Callable, Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from efe_client.robot import Robot
from efe_sealed.errors import EndedError
from efe_sim.world import Array

UP = np.array([0.0, 0.0, 1.0])
_SETTLING_STEPS = 16


def about(axis: str, degrees: float) -> Rotation:
    return Rotation.from_euler(axis, degrees, degrees=True)


def down(yaw: float = 0.0) -> Rotation:
    """The tool pointing down, turned by so many degrees from closing along y."""
    return about("z", yaw) * about("x", 180)


class Hand:
    """One arm's share of the rows. The hands of one robot share `rows`, so each holds while another moves."""

    def __init__(self, robot: Robot, rows: Array, index: int) -> None:
        self.robot, self.rows, self.index = robot, rows, index

    @classmethod
    def all(cls, robot: Robot, world: Any) -> list[Self]:
        mode = world.modes["tool_pose"]
        rows = np.reshape(mode.current(), (len(mode.quaternions), -1))
        return [cls(robot, rows, index) for index in range(len(rows))]

    @property
    def position(self) -> Array:
        return self._pose[:3]

    @property
    def turn(self) -> Rotation:
        return Rotation.from_quat(self._pose[3:], scalar_first=True)

    def aim(self, position: ArrayLike | None = None, turn: Rotation | None = None, grip: float | None = None) -> None:
        """Set the target for the next move of any hand."""
        row = self.rows[self.index]
        if position is not None:
            row[:3] = position
        if turn is not None:
            row[3:7] = turn.as_quat(scalar_first=True)
        if grip is not None:
            row[7] = grip

    def go(
        self,
        position: ArrayLike | None = None,
        turn: Rotation | None = None,
        grip: float | None = None,
        within: float = 0.003,
        seconds: float = 0.0,
    ) -> None:
        """Move as fast as the mode allows, or in `seconds`; then let the hands come `within` metres, if they can."""
        self.aim(position, turn, grip)
        status = self.robot.act(self.rows.ravel(), "tool_pose", duration=seconds)
        for _ in range(_SETTLING_STEPS):
            misses = status.proprio["tool_pose"].reshape(-1, 7)[:, :3] - self.rows[:, :3]
            if status.done or np.abs(misses).max() < within:
                break
            status = self.robot.act(self.rows.ravel(), "tool_pose")
        if status.done:
            raise EndedError

    def grip(self, opening: float) -> None:
        self.go(grip=opening, within=np.inf)
        self.go(within=np.inf, seconds=0.15)

    def shift(self, offset: ArrayLike, within: float = 0.003, seconds: float = 0.0) -> None:
        """Move the target."""
        self.go(self.rows[self.index, :3] + offset, within=within, seconds=seconds)

    def grasp(self, position: ArrayLike, turn: Rotation, opening: float = 1.0, back: float = 0.08) -> None:
        """Come in along the fingers, and close them."""
        self.go(position - back * turn.apply(UP), turn, opening, within=0.006)
        self.go(position)
        self.grip(0)

    def placing(self, now: Array, place: ArrayLike, by: Rotation) -> tuple[Array, Rotation]:
        """The pose that would turn what the hand holds `by` so much, and bring its point at `now` to `place`."""
        return place + by.apply(self.position - now), by * self.turn

    def first_that_works(self, attempts: Iterable[Callable[[], None]], works: Callable[[], bool]) -> None:
        """Each attempt starts from the present. Raises EndedError if none works, or when the task is done."""
        start, rows = self.robot.save(), self.rows.copy()
        for attempt in attempts:
            self.robot.restore(start)
            self.rows[:] = rows
            try:
                attempt()
            except EndedError:
                if self.robot.status().success:
                    raise
            else:
                if works():
                    return
        raise EndedError

    @property
    def _pose(self) -> Array:
        return self.robot.status().proprio["tool_pose"].reshape(-1, 7)[self.index]
