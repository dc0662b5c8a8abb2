"""Both nails are symmetric about one axis, so the way out is a screw along it: search a grid of lift and twist."""

import itertools

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from efe_client.robot import Robot
from efe_sealed.suites.puzzles.handling import Solver, roomiest
from efe_sim.kit import geometry
from efe_sim.kit.world import KitWorld
from efe_sim.suites.puzzles.part_nails import LEG, THICK, Bend, mated
from efe_sim.world import Array

_STEPS = 60  # In half a turn.


def solve(robot: Robot, world: KitWorld) -> None:
    solver, lower, upper = Solver(robot, world), world["brass nail"], world["steel nail"]
    relative = np.linalg.inv(world.pose(lower)) @ world.pose(upper)
    way = way_out(lower.bend, np.arctan2(relative[1, 0], relative[0, 0]))
    solver.take(upper, [world.pose(lower) @ pose for pose in way[::5]])
    legs = [way[:1], way[:1]]  # A loose nail shifts as its load comes off.
    legs += [list(leg) for leg in np.array_split(np.array(way[1:]), 8)]
    for leg in legs:
        solver.steer(upper, [world.pose(lower) @ pose for pose in leg], [lower], speed=0.04)
    solver.lay_in_tray(upper, lying=True)


def way_out(bend: Bend, start: float) -> list[Array]:
    """Poses of the upper nail in the lower one's frame, from near the twist at which it starts."""
    line = np.vstack(
        [np.linspace(a, b, int(np.linalg.norm(b - a) / 0.002) + 2) for a, b in itertools.pairwise(bend.line())]
    )
    lifts, twists = np.arange(bend.top - 0.024, -2 * LEG - 0.03, -0.001), np.arange(_STEPS) * np.pi / _STEPS
    turned = np.array([geometry.apply(mated(0, twist), line[: len(line) // 2]) for twist in twists])
    nearest = KDTree(line).query(turned + np.outer(lifts, geometry.Z)[:, None, None], distance_upper_bound=0.016)[0]
    room = np.tile(np.minimum(nearest.min(axis=2), 0.016) - THICK, 5)
    least = round((1.75 + start / np.pi) * _STEPS)
    first = least + room[0, least : least + _STEPS // 2].argmax()
    cells = ndimage.uniform_filter1d(roomiest(room, (0, first), (-1, slice(None)), 0.0002) * 1.0, 5, 0, mode="nearest")
    return [mated(lifts[0] - lift / 1000, twist * np.pi / _STEPS) for lift, twist in cells[::3]]
