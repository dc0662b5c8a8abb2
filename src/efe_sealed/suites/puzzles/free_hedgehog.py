"""The opening is round, so the hedgehog's place and lean are all that matter: search a grid of those five numbers."""

import numpy as np
from scipy import ndimage
from scipy.spatial.transform import Rotation

from efe_client.robot import Robot
from efe_sealed.suites.puzzles.handling import Solver, roomiest
from efe_sim.kit import geometry
from efe_sim.kit.world import KitWorld
from efe_sim.suites.puzzles.free_hedgehog import BALL, OPENING, RIM, SPIKE
from efe_sim.world import Array

_LEANS = np.radians(np.arange(-42, 43, 6))
_SIDEWAYS, _HEIGHTS = np.arange(-14, 15, 2) / 1000, np.arange(-30, 37, 2) / 1000
_ROOM = 0.0008


def solve(robot: Robot, world: KitWorld) -> None:
    solver, cage, hedgehog = Solver(robot, world), world["cage"], world["hedgehog"]
    upright = world.pose(hedgehog)
    upright[:3, 3] = 0
    way = [geometry.pose(cage.start[:3, 3]) @ pose @ upright for pose in way_out(hedgehog.tips @ upright[:3, :3].T)]
    solver.take(hedgehog, way[::5], solver.grasps(hedgehog, tilts=(0, 0.5, -0.5)))
    for leg in np.array_split(np.array(way), 4):
        solver.steer(hedgehog, list(leg), [cage, world["plinth"]], speed=0.04)
    solver.shift((0, 0, 0.02), [cage])
    solver.lay_in_tray(hedgehog, lying=True)


def way_out(tips: Array) -> list[Array]:
    """Poses about the middle of the opening, from upright below it to upright above it, that keep well clear."""
    room = _room(tips)
    middle = tuple(size // 2 for size in room.shape[:4])
    a, b, x, y, z = roomiest(room, (*middle, 0), (*middle, -1), _ROOM).T
    steps = np.column_stack([_SIDEWAYS[x], _SIDEWAYS[y], _HEIGHTS[z], _LEANS[a], _LEANS[b], 0 * a])
    return [
        geometry.pose(step[:3], Rotation.from_rotvec(step[3:]).as_quat(scalar_first=True))
        for step in ndimage.uniform_filter1d(steps, 3, axis=0, mode="nearest")[::2]
    ]


def _room(tips: Array) -> Array:
    """The distance from the lid, by the two leans, x, y and z."""
    shares = np.linspace(0.4, 1, 7)[:, None]
    points = np.vstack([*(tip * shares for tip in tips), np.outer(np.arange(15, 60, 4) / 1000, geometry.Z)])
    room = np.full((len(_LEANS),) * 2 + (len(_SIDEWAYS),) * 2 + (len(_HEIGHTS),), -1, np.float32)

    def clear(points: Array) -> Array:
        x, y, z = points.T[:, :, None]
        inside = np.maximum(OPENING + RIM - np.hypot((x + _SIDEWAYS)[..., None], (y + _SIDEWAYS)[:, None]), 0)
        across, up = inside.astype(np.float32) ** 2, (z + _HEIGHTS).astype(np.float32) ** 2
        return np.sqrt((across[..., None] + up[:, None, None]).min(axis=0)) - RIM

    ball = clear(np.zeros((1, 3))) - BALL
    for a, b in np.argwhere(np.hypot(*np.meshgrid(_LEANS, _LEANS)) < _LEANS[-1] + 0.02):
        room[a, b] = np.minimum(clear(Rotation.from_rotvec((_LEANS[a], _LEANS[b], 0)).apply(points)) - SPIKE, ball)
    return room
