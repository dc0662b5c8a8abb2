import numpy as np

from efe_client.robot import Robot
from efe_sealed.suites.dexterity import inhand
from efe_sim.kit.world import KitWorld
from efe_sim.suites.dexterity.swap_balls import LEFT
from efe_sim.world import Array


def solve(robot: Robot, world: KitWorld) -> None:
    roll(robot, world, 0, last=True)


def roll(robot: Robot, world: KitWorld, leaving: float, last: bool) -> None:
    """Until the line between the balls has so much left to turn."""
    red, yellow = world["red ball"], world["yellow ball"]

    def miss(paths: Array) -> Array:
        x, y, _ = world.pose(red)[:3, 3] - world.pose(yellow)[:3, 3]
        line = paths[..., 0, :3] - paths[..., 1, :3]
        turned = red.way * np.unwrap(np.angle((line[..., 0] + 1j * line[..., 1]) / complex(x, y)))[:, -1]
        piled = np.maximum(np.abs(line[..., 2]).max(axis=1) - red.radius, 0)
        return np.abs(world.read().quantities[LEFT][0] - turned - leaving) + 50 * piled

    inhand.pursue(robot, world, [red, yellow], miss, 0.34, last)
