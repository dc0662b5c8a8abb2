from dataclasses import replace

import numpy as np

from efe_client.robot import Robot
from efe_sealed.suites.puzzles.handling import Solver
from efe_sim.kit import geometry
from efe_sim.kit.world import KitWorld
from efe_sim.suites.puzzles.steer_loop import HANDLE


def solve(robot: Robot, world: KitWorld) -> None:
    solver, stand, wand = Solver(robot, world), world["stand"], world["wand"]
    line = geometry.apply(stand.start, stand.line)
    ahead = np.gradient(line, axis=0) * (0, 1, 1)  # The loop has room for the wire's lean, so the wrist only rolls.
    line[-2, 2] = line[-1, 2] + HANDLE + 0.001
    way = [
        geometry.pose(point, geometry.facing(along, np.cross(along, geometry.X)))
        for point, along in zip(line[2:-1], ahead[2:-1], strict=True)
    ]
    upright = solver.grasps(wand, replace(wand.handle, along=geometry.Y))  # These leave a wrist half a turn of room.
    solver.take(wand, way[::4], solver.grasps(wand) + upright)
    solver.steer(wand, way[:1], [stand.blocks[0], stand.wire])
    solver.steer(wand, way[1:-2], [stand.wire], speed=0.04)
    solver.steer(wand, way[-2:], [stand.blocks[1], stand.wire])
    solver.release(0.5)
    solver.shift((-0.05, 0, 0), [wand, stand.blocks[1]])
    solver.wait(2)
