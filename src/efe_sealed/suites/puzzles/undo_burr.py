import itertools

from efe_client.robot import Robot
from efe_sealed.suites.puzzles.handling import Solver
from efe_sim.kit import geometry
from efe_sim.kit.world import KitWorld
from efe_sim.suites.puzzles.undo_burr import CELL, OUT, Bar


def solve(robot: Robot, world: KitWorld) -> None:
    hands, frame = [Solver(robot, world)], world["frame"]
    hands += [Solver(robot, world, 1, beside=hands[0])] if len(world.control.robot.arms) > 1 else []
    bars = [thing for thing in world.things.values() if isinstance(thing, Bar)]
    for before, after in itertools.pairwise(frame.burr.undo()):
        ((bar, drawn),) = [(bar, b) for bar, a, b in zip(bars, before, after, strict=True) if a != b]
        pose = bar.start @ geometry.pose((-CELL * (bar.cells + 0.7 if drawn == OUT else drawn), 0, -0.0003))
        hand = hands[-1 if bar.start[0, 0] < 0 else 0]
        for other in (other for other in hands if other is not hand):
            other.home()
        hand.take(bar, [pose], opening=0.35)
        hand.steer(bar, [pose], [frame, world["table"], *bars], speed=0.12)
        hand.release(0.35)
        hand.shift((0, 0, 0.05), [bar])
    hands[0].wait(2)
