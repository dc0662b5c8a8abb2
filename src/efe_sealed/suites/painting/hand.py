"""Lays strokes with the robot."""

import math
from collections.abc import Sequence

import numpy as np

from efe_client.robot import Robot
from efe_sealed.errors import EndedError
from efe_sealed.suites.painting.secret.strokes import Stroke
from efe_sim.kit import geometry
from efe_sim.kit.world import KitWorld
from efe_sim.suites.painting import tools
from efe_sim.suites.painting.desk import WATER, Desk
from efe_sim.world import Array

_HOVER, _OVER_POTS, _DIPPED = 0.005, 0.045, 0.011


class Hand:
    def __init__(self, robot: Robot, world: KitWorld) -> None:
        self.robot, self.world = robot, world
        self.desk: Desk = world.secret[0]
        self._paper, self._heading = world["paper"].start, 0.0
        self._paints: tuple[str, ...] = ()
        self._at = np.array(robot.status().proprio["tool_pose"][:3]) - (0, 0, tools.LENGTH)

    def lay(self, stroke: Stroke) -> None:
        tool = self.desk.tool
        if tool.wells and (stroke.paints != self._paints or self._load < stroke.area / tool.capacity + 0.12):
            self._fill(stroke.paints)
        if stroke.nib is not None:
            self._turn(math.remainder(math.atan2(self._paper[1, 0], self._paper[0, 0]) + stroke.nib, math.pi))
        travel = np.interp(stroke.widths, tool.widths, (0, tools.FULL_PRESSURE)).clip(0.0006)
        path = geometry.apply(self._paper, np.column_stack([stroke.points, -travel]))
        above, beyond = (np.append(path[end, :2], self._paper[2, 3] + _HOVER) for end in (0, -1))
        self._move([(*above[:2], max(self._at[2], above[2])), above], 0.25)
        self._move(path[:1], 0.08)
        self._move(path, 0.05 if tool.widths[1] < 0.013 else 0.1)
        self._move([beyond], 0.1)

    def leave(self) -> None:
        self._move([np.add(self._at, (0, 0, 0.06))], 0.2)
        self.robot.wait(1.2)

    @property
    def _load(self) -> float:
        return self.desk.state(self.world)["load"]

    def _fill(self, paints: tuple[str, ...]) -> None:
        rinse = self._paints and (paints != self._paints or len(paints) > 1)
        for name in (*[WATER] * bool(rinse), *paints):
            x, y, z = self.desk.pots[name].start[:3, 3]
            self._move([(*self._at[:2], z + _OVER_POTS)], 0.2)
            self._move([(x, y, z + _OVER_POTS)], 0.3)
            self._move([(x, y, z + _DIPPED)], 0.15)
            self.robot.wait(0.8 * (name == WATER))
            self._move([(x, y, z + _OVER_POTS)], 0.15)
        self._paints = paints

    def _move(self, points: Sequence[geometry.Vector] | Array, speed: float) -> None:
        """The tip through points, from rest to rest."""
        path = np.vstack([self._at, np.asarray(points)])
        along = np.cumsum([0, *np.linalg.norm(np.diff(path, axis=0), axis=1)])
        seconds = max(along[-1] / speed + 0.16, 0.16)
        moments = np.arange(0, seconds, self.world.control_dt) + self.world.control_dt / 2
        done = np.cumsum(np.minimum(np.minimum(moments, seconds - moments) / 0.16, 1).clip(0))
        places = np.column_stack([np.interp(along[-1] * done / done[-1], along, column) for column in path.T])
        self._send(places)

    def _turn(self, heading: float) -> None:
        if heading != self._heading:
            self._move([np.add(self._at, (0, 0, 0.01))], 0.2)
            self._heading = heading
            self._send(self._at[None], duration=0.2)

    def _send(self, places: Array, duration: float | None = None) -> None:
        turn = 0, math.cos(self._heading / 2), math.sin(self._heading / 2), 0
        rows = np.hstack([np.add(places, (0, 0, tools.LENGTH)), np.tile(turn, (len(places), 1))])
        status = self.robot.act(rows, mode="tool_pose", duration=duration)
        while max(map(abs, status.proprio["joint_vel"])) > 0.05 and not status.done:
            status = self.robot.wait(self.world.control_dt)
        if status.done:
            raise EndedError
        self._at = places[-1]


def solve(robot: Robot, world: KitWorld) -> None:
    lay(robot, world, world.secret[1])


def lay(robot: Robot, world: KitWorld, strokes: Sequence[Stroke]) -> None:
    hand = Hand(robot, world)
    for stroke in strokes:
        hand.lay(stroke)
    hand.leave()
