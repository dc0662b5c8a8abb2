from efe_client.robot import Robot
from efe_sealed.suites.puzzles.handling import Solver, corners
from efe_sim.kit import geometry
from efe_sim.kit.world import KitWorld
from efe_sim.suites.puzzles.free_ring import BAND, PITCH, bearing, way_up


def solve(robot: Robot, world: KitWorld) -> None:
    solver, plinth, ring = Solver(robot, world), world["plinth"], world["ring"]
    *cells, (top, last) = corners(way_up(plinth.maze))
    way = [
        plinth.post.start
        @ geometry.pose((0, 0, (row + 1.5) * PITCH - BAND / 2), geometry.turn(geometry.Z, bearing(column) - ring.peg))
        for row, column in (*cells, (top + 1.5, last))
    ]
    solver.take(ring, way)
    for pose in way:
        solver.steer(ring, [pose], [plinth, plinth.post])
    solver.lay_in_tray(ring)
