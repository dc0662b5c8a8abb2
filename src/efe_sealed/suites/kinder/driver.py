"""Moves for either robot. TidyBot++ keeps its arm straight ahead, and lines it up by driving."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from efe_client.robot import Robot
from efe_sealed.planning.trying import arrive, point
from efe_sim.world import Array

DOWN = math.pi / 2
_LEVEL = Rotation.from_quat((0.5, 0.5, 0.5, 0.5), scalar_first=True)  # Along +x, with the fingers side by side.
_ELBOW_UP = (0, 0.8, math.pi, -1.6, 0, -0.7, math.pi / 2)
_TIPS = 0.022  # The least height of the tool above a surface.


def yaw_of(world: Any, thing: str) -> float:
    axes = world.data.xmat[world.bodies[thing]]
    return math.atan2(axes[3], axes[0])


class Driver:
    def __init__(self, robot: Robot, world: Any, heading: float = 0.0, limit: float = math.inf) -> None:
        """The base faces `heading`, and its centre goes no further than `limit` in that direction."""
        self._robot, self._world, self.heading, self.limit = robot, world, heading, limit
        self._pitch, self._twist, self._opening = DOWN, 0.0, 1.0

    def over(self, place: ArrayLike, pitch: float = DOWN, twist: float = 0.0, back: float = 0.62) -> None:
        """Bring the tool to a place, with the base `back` from it. The base backs off, steps aside, then advances."""
        self._pitch, self._twist, start = pitch, twist, self._world.steps.target[:-1]
        if "base_pose" not in self._world.modes:
            return self.go(place)
        axes = Rotation.from_euler("z", self.heading).as_matrix()[:2, :2]
        now, (ahead, aside) = start[:2] @ axes, np.asarray(place)[:2] @ axes
        ahead = min(ahead - back, self.limit)
        base = [*axes @ (ahead, aside), self.heading]
        end = self._world.steps.approach(self._pose(place), np.hstack([base, _ELBOW_UP]), 60)
        behind = min(now[0], ahead)
        path = np.array([now, (behind, now[1]), (behind, aside), (ahead, aside)])
        lengths = np.append(0, np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1) + 1e-9))
        seconds = max(lengths[-1] / 0.4, np.abs(end - start)[2:].max() / 0.8, 0.5)
        shares = (1 - np.cos(np.linspace(0, math.pi, round(1.3 * seconds / self._world.control_dt)))) / 2
        rows = np.append(start, self._opening) + np.outer(shares, np.append(end - start, 0))
        rows[:, :2] = np.column_stack([np.interp(shares * lengths[-1], lengths, each) for each in path.T]) @ axes.T
        self._robot.act(rows, mode="joint_position")
        return arrive(self._robot)

    def go(self, place: ArrayLike, seconds: float = 0.6) -> None:
        """In a straight line, with the base still."""
        self._robot.act(np.append(self._pose(place), self._opening), duration=seconds)
        arrive(self._robot)

    def grip(self, opening: float) -> None:
        self._opening = opening
        self._robot.act([*self._world.steps.target[:-1], opening], mode="joint_position")
        self._robot.wait(0.6)

    def pick(
        self, thing: str, floor: float, opening: float = 1.0, among: Sequence[str] = (), above: float = 0.0
    ) -> None:
        """From above and by two faces, those that leave the fingers furthest from the things that it is `among`."""
        centre = point(self._world, thing)
        twist = math.remainder(yaw_of(self._world, thing) - self.heading, math.pi / 2)
        others = [point(self._world, other)[:2] - centre[:2] for other in among if other != thing]

        def room(twist: float) -> float:
            across = self.heading + twist + math.pi / 2
            finger = 0.025 * np.array([math.cos(across), math.sin(across)])
            return min([math.dist(side, other) for other in others for side in (finger, -finger)] + [0.05])

        twist = max(twist, twist - math.copysign(math.pi / 2, twist), key=room)
        self._opening, centre[2] = opening, max(centre[2] + above, floor + _TIPS)
        self.over(np.add(centre, (0, 0, 0.16)), twist=twist)
        self.take(centre)

    def take(self, place: Array) -> None:
        self.go(place)
        self.grip(0)
        self.go(np.add(place, (0, 0, 0.16)))

    def put(self, thing: str, place: ArrayLike, twist: float = 0.0, opening: float = 0.6) -> None:
        """Lower a thing's centre to a place, let go, and rise."""
        above = np.add(place, (0, 0, 0.16))
        self.over(above, twist=twist)
        self.carry(thing, place)
        self.grip(opening)
        self.go(above)

    def carry(self, thing: str, place: ArrayLike, seconds: float = 0.6) -> None:
        self.go(self._world.proprio()["tool_pose"][:3] - point(self._world, thing) + place, seconds)

    def _pose(self, place: ArrayLike) -> Array:
        turn = Rotation.from_euler("ZY", (self.heading + self._twist, self._pitch)) * _LEVEL
        return np.append(place, turn.as_quat(scalar_first=True))
