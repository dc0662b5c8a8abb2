import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills.mover import Via
from efe_sealed.suites.puzzles.handling import Solver, corners
from efe_sim.kit import geometry
from efe_sim.kit.world import KitWorld
from efe_sim.suites.puzzles.open_lock import SECTOR


def solve(robot: Robot, world: KitWorld) -> None:
    solver, chest, key, fork = Solver(robot, world), world["chest"], world["key"], world["fork"]
    *cells, (last, _) = corners(chest.wards.way())
    way = [
        chest.start @ geometry.pose((0, 0, chest.height(row)), geometry.turn(geometry.Z, chest.hand * sector * SECTOR))
        for row, sector in ((-1, 0), (0, 0), *cells, (last, 0.2))
    ]
    out = [world.pose(key) @ geometry.pose((0, y, 0.01)) for y in (0, 0.05 * chest.hand)]
    out.append(geometry.pose((0, 0, max(fork.height, chest.height(-1)))) @ out[-1])
    solver.take(key, out[:2])
    for pose in out:
        solver.steer(key, [pose], [fork], speed=0.15)
    hold = np.linalg.inv(world.pose(key)) @ solver.tool
    solver.reach([[Via(pose @ hold) for pose in way]], [chest.works, chest.bolt])
    for pose in way:
        solver.steer(key, [pose], [chest.works, chest.bolt])
    solver.release(0.5)
    solver.shift((0, 0, 0.06), [key])
    solver.work(chest.lid, 0.075, opening=0.4)
    solver.wait(2)
