"""Moves one arm, and the base that it may have, without hitting anything."""

import itertools
import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from efe_client.robot import Robot
from efe_sealed.errors import EndedError
from efe_sealed.skills.search import find_path
from efe_sealed.skills.space import Space, tool_frame
from efe_sim.kit import geometry
from efe_sim.kit.things import Thing
from efe_sim.kit.world import KitWorld
from efe_sim.robots.servos import drives, leading
from efe_sim.world import Array

_ROOM = 0.012  # Kept from the scene on the way to somewhere.
_CLOSE = 0.0003  # Kept from it on a straight line, which is meant to come near.
_STEP = 0.02, 0.12  # Metres and radians between the poses that a line is checked at.
_LEAP = 0.45  # A joint that changes more than this in one of those steps is passing a singularity.


class StuckError(Exception):
    """A skill found no way; the message says what was most often in it."""


@dataclass(frozen=True)
class Via:
    """A pose for the tool to pass, and where some of the scene's joints will be by then."""

    pose: Array
    joints: Mapping[str, float] = field(default_factory=dict)


class Mover:
    def __init__(self, robot: Robot, world: KitWorld, arm: int = 0, beside: "Mover | None" = None) -> None:
        """For the second arm of a pair, `beside` is the first one's Mover."""
        self.robot, self.world, self.control = robot, world, world.control
        self.arm = self.control.robot.arms[arm]
        self.space: Space = beside.space if beside else Space(world)
        self.carried: dict[str, str] = beside.carried if beside else {}  # Things, and the tools that carry them.
        self.level: float | None = None  # If set, how far what is carried may tilt on the way to somewhere.
        self.pace = 1.0  # Less to go more gently.
        self.draw = np.random.default_rng(0)
        self._mobile = bool(self.control.robot.base)
        self._columns = self.control.arm_columns(self.arm, with_base=True)
        self._chain = self.control.chain(self.arm, with_base=True)
        self._home = np.array([joint.home for joint in self.arm.joints])
        joints = drives(self.control.robot)
        self._speeds = np.array([joint.speed for joint in joints])
        self._accelerations = np.array([joint.acceleration or math.inf for joint in joints])

    @property
    def row(self) -> Array:
        """The `joint_position` row that the robot is holding."""
        return self.control.target.copy()

    @property
    def tool(self) -> Array:
        return tool_frame(self.world.data, self.arm.thing)

    @property
    def aim(self) -> Array:
        """Where the tool has been told to be."""
        return self._pose(self.row)

    def reach(self, options: Sequence[Sequence[Via]], touch: Collection[Thing] = (), rounds: int = 40) -> list[Array]:
        """Go to the first pose of an option whose straight lines on from there are all clear too.

        Returns the rows of each of those lines, for `run`. On them, the hand and its load may `touch` some things.
        """
        here = self.tool
        ordered = sorted(options, key=lambda option: -np.trace(option[0].pose[:3, :3].T @ here[:3, :3]))
        reasons: Counter[str] = Counter()
        for attempt, option in itertools.product(range(rounds), ordered):
            self.space.refresh(self.carried, touch)
            try:
                first = self._solved(option[0].pose, self._guess(option[0].pose, attempt), 100)
                self._require_clear(first, option[0].joints)
                lines = self.lines(option, first)
                self.space.refresh(self.carried)
                self._require_clear(first, {}, 0.003)
                self.go(first)
                return lines
            except StuckError as reason:
                reasons[str(reason)] += 1
        raise StuckError(
            "no way found: " + ", ".join(f"{why} ({count} times)" for why, count in reasons.most_common(3))
        )

    def lines(self, vias: Sequence[Via], start: Array) -> list[Array]:
        """Rows along the straight lines between poses, from a row at the first. Call `space.refresh` before."""
        legs, row = [], start
        for before, after in itertools.pairwise(vias):
            rows = [row]
            for via in _between(before, after):
                row = self._solved(via.pose, row)
                if np.abs(row - rows[-1]).max() > _LEAP:
                    raise StuckError("the arm would flip")
                self._require_clear(row, via.joints)
                rows.append(row)
            legs.append(np.array(rows))
        return legs

    def along(self, *poses: Array, touch: Collection[Thing] = (), speed: float = 0.2) -> None:
        """Move the tool from where it is through poses, in straight lines."""
        self.run(self.planned(*poses, touch=touch), speed)

    def planned(self, *poses: Array, touch: Collection[Thing] = ()) -> Array:
        """The rows for `along`."""
        self.space.refresh(self.carried, touch)
        return np.vstack(self.lines([Via(pose) for pose in (self.aim, *poses)], self.row))

    def shift(self, by: geometry.Vector, touch: Collection[Thing] = (), speed: float = 0.2) -> None:
        self.along(geometry.pose(by) @ self.aim, touch=touch, speed=speed)

    def go(self, goal: Array) -> None:
        """To a row, around whatever is in the way. A base does its driving with the arm still, if it can."""
        self.space.refresh(self.carried)
        start = self.row
        routes = [[(goal, self._columns)]]
        if self._mobile and np.abs(goal - start)[:3].max() > 0.15:
            base, arm, tucked = self._columns[:3], self._columns[3:], start.copy()
            tucked[arm] = self._home
            for driving in (start, tucked)[:: 1 if self.carried else -1]:
                arrived = np.concatenate([goal[:3], driving[3:]])
                if min(self.space.gap(driving), self.space.gap(arrived)) > _ROOM and self._is_level(driving):
                    routes.insert(-1, [(driving, arm), (arrived, base), (goal, arm)])
        for route in routes:
            starts = [start, *(end for end, _ in route)]
            paths = [self._path(begin, end, columns) for begin, (end, columns) in zip(starts, route, strict=False)]
            if all(paths):
                for a, b in itertools.pairwise(row for path in paths for row in path or ()):
                    self.run(np.array([a, b]), speed=0.6)
                return
        raise StuckError("no path leads there")

    def drive(self, x: float, y: float, heading: float) -> None:
        row = self.row
        row[:3] = x, y, row[2] + math.remainder(heading - row[2], math.tau)
        self.go(row)

    def home(self) -> None:
        row = self.row
        row[self._columns[-len(self._home) :]] = self._home
        self.go(row)

    def run(self, rows: Array, speed: float = 0.2) -> None:
        """Follow rows smoothly from rest to rest, the tool at about `speed`. Grippers stay as they are."""
        joints = self.control.joint_columns
        path, limit, dt = rows[:, joints], self._accelerations[joints], self.world.control_dt
        change = np.abs(np.diff(path, axis=0))
        tool = np.linalg.norm(np.diff([self._pose(row)[:3, 3] for row in rows], axis=0), axis=1)
        times = np.cumsum([0, *np.maximum((change / self._speeds[joints]).max(axis=1) * 1.8, tool / speed)])
        if times[-1] < 1e-6:
            return
        seconds = max(times[-1], np.sqrt(12 * change.sum(axis=0) / limit).max(), 0.2) / self.pace
        share = np.linspace(0, 1, math.ceil(seconds / dt) + 1)
        wanted = np.column_stack(
            [np.interp(times[-1] * share**2 * (3 - 2 * share), times, column) for column in path.T]
        )
        commands = np.tile(self.row, (len(wanted) - 1, 1))
        commands[:, joints] = leading(wanted, limit, dt)
        commands[-1, joints] = path[-1]
        self.send(commands)
        self.wait(0.06)

    def send(self, rows: Array) -> None:
        if self.robot.act(rows, mode="joint_position").done:
            raise EndedError

    def wait(self, seconds: float) -> None:
        if self.robot.wait(seconds).done:
            raise EndedError

    def _pose(self, row: Array) -> Array:
        flat = self._chain.fk(row[self._columns])
        return geometry.pose(flat[:3], flat[3:])

    def _solved(self, pose: Array, near: Array, tries: int = 30) -> Array:
        row = near.copy()
        row[self._columns], reached = self._chain.approach(geometry.flat(pose), near[self._columns], tries)
        if not reached:
            raise StuckError("out of reach")
        return row

    def _require_clear(self, row: Array, joints: Mapping[str, float], room: float = _CLOSE) -> None:
        if self.space.gap(row, joints) < room:
            raise StuckError(" meets ".join(self.space.nearest))

    def _guess(self, pose: Array, attempt: int) -> Array:
        """Where to start looking for joints: where they are, then further and further afield."""
        row, draw = self.row, self.draw
        if not attempt and (not self._mobile or math.dist(row[:2], pose[:2, 3]) < 1):
            return row
        guess = row[self._columns]
        guess[-len(self._home) :] = self._home
        guess = self._chain.scattered(guess, draw, min(0.2 * attempt, 2.5))
        if self._mobile:
            sideways = np.linalg.norm(pose[:2, 2]) > 0.4
            ahead = pose[:2, 2] if sideways else pose[:2, 3] - row[:2]
            bearing = math.atan2(ahead[1], ahead[0]) + draw.normal(
                0, min(0.15 + 0.08 * attempt, 0.8 if sideways else 3)
            )
            guess[:2] = pose[:2, 3] - draw.uniform(0.6, 0.9) * np.array([math.cos(bearing), math.sin(bearing)])
            guess[2] = row[2] + math.remainder(bearing - row[2], math.tau)
        row[self._columns] = guess
        return row

    def _is_level(self, row: Array) -> bool:
        return self.level is None or self._pose(row)[2, :3] @ self.tool[2, :3] > math.cos(self.level)

    def _path(self, start: Array, goal: Array, columns: list[int]) -> list[Array] | None:
        room = min(_ROOM, self.space.gap(start) - 0.001, self.space.gap(goal) - 0.001)
        ends = np.array([start, goal])

        def sample() -> Array:
            row = start + self.draw.uniform() * (goal - start)
            if self.level is not None and len(columns) > 3:
                turned = geometry.pose(quat=geometry.turn(geometry.Z, self.draw.normal(0, 0.7))) @ self.tool
                turned[:3, 3] = self._pose(row)[:3, 3] + self.draw.uniform(-0.25, 0.25, 3)
                wide = self._chain.approach(geometry.flat(turned), row[self._columns])[0]
            else:
                low, high = ends[:, self._columns].min(axis=0) - 1.2, ends[:, self._columns].max(axis=0) + 1.2
                wide = self.draw.uniform(np.maximum(low, self._chain.low), np.minimum(high, self._chain.high))
            row[columns] = wide[[self._columns.index(column) for column in columns]]
            return row

        return find_path(start, goal, lambda row: self._is_level(row) and self.space.gap(row) > room, sample, self.draw)


def _between(start: Via, end: Via) -> Iterator[Via]:
    swing = Rotation.from_matrix(end.pose[:3, :3] @ start.pose[:3, :3].T).as_rotvec()
    way = end.pose[:3, 3] - start.pose[:3, 3]
    count = max(math.ceil(np.linalg.norm(way) / _STEP[0]), math.ceil(np.linalg.norm(swing) / _STEP[1]), 1)
    for share in np.arange(1, count + 1) / count:
        pose = np.eye(4)
        pose[:3, :3] = Rotation.from_rotvec(swing * share).as_matrix() @ start.pose[:3, :3]
        pose[:3, 3] = start.pose[:3, 3] + way * share
        joints = {name: to + (1 - share) * (start.joints.get(name, to) - to) for name, to in end.joints.items()}
        yield Via(pose, joints)
