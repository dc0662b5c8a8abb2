from functools import partial

import numpy as np
from scipy.spatial.transform import Rotation

from efe_client.robot import Robot
from efe_sealed.suites.dexterity import inhand
from efe_sim.kit.geometry import Vector, X, Z
from efe_sim.kit.world import KitWorld
from efe_sim.world import Array


def solve(robot: Robot, world: KitWorld) -> None:
    cube = world["cube"]
    *first, last = map(cube.normal, cube.wanted)
    for normal in first:
        inhand.pursue(robot, world, [cube], partial(angle, normal, Z), 0.25, last=False)

    def miss(paths: Array) -> Array:
        """Close to the larger of the two, each as a share of what the rule allows, but with no flat stretch."""
        return (angle(last, Z, paths) ** 4 + (0.6 * angle(cube.normal(cube.ahead), X, paths)) ** 4) ** 0.25

    inhand.pursue(robot, world, [cube], miss, 0.26)


def angle(normal: Array, way: Vector, paths: Array) -> Array:
    """Between a face's normal and a direction of the world, at the end of each path."""
    return np.arccos(np.clip(Rotation.from_quat(paths[:, -1, 0, 3:], scalar_first=True).apply(normal) @ way, -1, 1))
