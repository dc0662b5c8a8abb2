"""Skills for parts that fit closely: take one by its top, insert it, press it home, and screw it in."""

import math
from collections.abc import Callable, Collection, Sequence

import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills.mover import StuckError, Via
from efe_sealed.skills.pilot import Pilot
from efe_sim.kit import geometry
from efe_sim.kit.fits import SNUG, Thread
from efe_sim.kit.geometry import Vector, Z
from efe_sim.kit.things import Handle, Thing
from efe_sim.kit.world import KitWorld
from efe_sim.world import Array

_WRIST_ROOM = 0.25  # Kept from the last joint's stops.


class Fitter(Pilot):
    """Its holes are upright, and its hand points down."""

    def __init__(self, robot: Robot, world: KitWorld, arm: int = 0, beside: "Fitter | None" = None) -> None:
        super().__init__(robot, world, arm, beside)
        self._opening = 1.0

    def take(
        self, thing: Thing, top: Vector, width: float, bite: float, lift: float, along: Vector | None = None
    ) -> None:
        """Pinch a thing that is `width` across, the fingertips `bite` below its point `top`, and lift it."""
        assert self.arm.gripper
        self._opening = min((width + 0.016) / self.arm.gripper.width, 1)
        self.grip(self._opening)
        handle = Handle(np.add(top, (0, 0, self._fingertips() - bite)), along)
        self.pick(thing, self.grasps(thing, handle), [(0, 0, lift)], self._opening)

    def hover(self, thing: Thing, poses: Sequence[Array], above: float, touch: Collection[Thing]) -> Array:
        """Bring a held thing above one of some poses, from which it can go straight down, and say which."""
        to_tool, up = np.linalg.inv(self.world.pose(thing)) @ self.tool, geometry.pose((0, 0, above))
        self.reach([[Via(up @ pose @ to_tool), Via(pose @ to_tool)] for pose in poses], touch)
        here = self.world.pose(thing)
        return max(
            poses, key=lambda pose: np.trace(pose[:3, :3].T @ here[:3, :3]) - math.dist(pose[:3, 3], here[:3, 3])
        )

    def steer(self, thing: Thing, to: Array, touch: Collection[Thing], speed: float = 0.06) -> None:
        """Move the hand by as much as a held thing is from a pose."""
        self.along(to @ np.linalg.inv(self.world.pose(thing)) @ self._pose(self.row), touch=touch, speed=speed)

    def lower(self, thing: Thing, to: Array, mouth: float, touch: Collection[Thing]) -> None:
        """Line up just above a hole whose mouth is this far above a pose, and go down into it."""
        for _ in range(2):
            self.steer(thing, geometry.pose((0, 0, mouth + 0.003)) @ to, touch, 0.15)
        self.steer(thing, to, touch)

    def push(self, left: Callable[[], float], touch: Collection[Thing]) -> None:
        """Press down until nothing is `left`, however much the part slips in the fingers."""
        for _ in range(8):
            if left() < 0.0003:
                return
            self.shift((0, 0, -left() - 0.0003), touch, 0.03)
        raise StuckError("it will not go home")

    def set_down(self, parts: Sequence[Thing], on: Thing, opening: float) -> None:
        """Stand a held assembly on a thing that is just below it, however it sags in the fingers."""
        self.wait(0.3)
        under, *heights = (geometry.apply(self.world.pose(part), part.outline)[:, 2] for part in (on, *parts))
        self.shift((0, 0, max(under.max() - np.hstack(heights).min(), -0.06)), [on], 0.08)
        self.release(opening)

    def leave(self, touch: Collection[Thing], by: float = 0.05) -> None:
        self.release(self._opening)
        self.shift((0, 0, by), touch)

    def wind_back(self, touch: Collection[Thing], multiple: float = 0.1) -> None:
        """Turn the hand anticlockwise as far as it goes, by a multiple of an angle."""
        self.turn(self._pose(self.row)[:3, 3], -(self.room(-1) // multiple * multiple), 0, touch)

    def screw(self, thread: Thread, again: Callable[[], None], touch: Collection[Thing]) -> None:
        """Turn what is held until a thread stops. `again` takes a new hold when the wrist has run out."""
        for _ in range(8):
            axis = geometry.apply(self.world.pose(thread.host), thread.frame[:3, 3])
            while (left := thread.left(self.world)) > SNUG and (room := self.room(1)) > 0.2:
                self.turn(axis, min(left + 0.02, room), thread.pitch, touch)
                if thread.left(self.world) > left - 0.02:
                    break
            if thread.left(self.world) <= SNUG:
                return
            again()
        raise StuckError(f"the thread of {thread.name} will not go home")

    def regrip(self, touch: Collection[Thing]) -> None:
        """Let go of a round thing, wind back, and hold it again."""
        self.grip(self._opening)
        carried = self.carried.copy()
        self.carried.clear()
        self.wind_back(touch)
        self.grip(0)
        self.carried.update(carried)

    def turn(self, about: Vector, clockwise: float, pitch: float, touch: Collection[Thing]) -> None:
        """About the vertical through a point, sinking by `pitch` a turn."""
        start, there = self._pose(self.row), geometry.pose(about)
        moves = [
            geometry.pose((0, 0, -pitch * angle / math.tau), geometry.turn(Z, -angle))
            for angle in np.linspace(0, clockwise, math.ceil(abs(clockwise) / 0.23) + 2)[1:]
        ]
        self.along(*(there @ move @ np.linalg.inv(there) @ start for move in moves), touch=touch)

    def room(self, clockwise: int) -> float:
        """How far the last joint can turn the hand that way."""
        row, last = self.row, self._columns[-1]
        before, angle = self._pose(row), row[last]
        row[last] += 0.1
        rising = np.cross(before[:3, 0], self._pose(row)[:3, 0])[2] * clockwise < 0
        return max((self._chain.high[-1] - angle if rising else angle - self._chain.low[-1]) - _WRIST_ROOM, 0)


def fitters(robot: Robot, world: KitWorld) -> Callable[[Thing], Fitter]:
    """Gives the arm that is nearest to a thing, having sent home the one that was given before, if it is another."""
    arms = [Fitter(robot, world)]
    arms += [Fitter(robot, world, index, arms[0]) for index in range(1, len(world.control.robot.arms))]
    homes, busy = [arm.tool[:3, 3] for arm in arms], list[Fitter]()

    def nearest(thing: Thing) -> Fitter:
        chosen = arms[int(np.linalg.norm(homes - world.pose(thing)[:3, 3], axis=1).argmin())]
        if busy and busy[0] is not chosen:
            busy[0].home()
        busy[:] = [chosen]
        return chosen

    return nearest


def turned(pose: Array, count: int = 12) -> list[Array]:
    """A pose, turned about its own z in equal steps."""
    return [pose @ geometry.pose(quat=geometry.turn(Z, index * math.tau / count)) for index in range(count)]
