from functools import partial

from efe_client.robot import Robot
from efe_sealed.skills.fitting import Fitter, fitters, turned
from efe_sim.kit import Handle, geometry
from efe_sim.kit.fits import Snap
from efe_sim.kit.geometry import Y
from efe_sim.kit.world import KitWorld
from efe_sim.suites.assembly.shelf import DEPTH, THICK


def solve(robot: Robot, world: KitWorld) -> None:
    case, nearest = world["case"], fitters(robot, world)
    for shelf, snap in case.wanted:
        arm, touch = nearest(shelf), [case, shelf]
        arm.take(shelf, (0, 0, DEPTH), THICK, 0.02, 0.045, Y)
        seated = arm.hover(shelf, turned(world.pose(case) @ snap.mate(shelf.plugs[0], 0), 2), DEPTH + 0.015, touch)
        arm.lower(shelf, seated, DEPTH - snap.travel, touch)
        arm.push(partial(to_click, snap, world), touch)
        arm.leave(touch)
    if len(case.wanted) == 3:
        stand_up(arm)
    arm.wait(2)


def to_click(snap: Snap, world: KitWorld) -> float:
    return 0 if snap.held(world) else snap.left(world) + 0.001


def stand_up(arm: Fitter) -> None:
    """By the shelf that is nearest to the middle."""
    world = arm.world
    case, bench = world["case"], world["table"]
    shelves = [shelf for shelf, _ in case.wanted]
    held, _ = min(case.wanted, key=lambda pair: abs(pair[1].frame[0, 3]))
    arm.pick(case, arm.grasps(held, Handle((0, 0, DEPTH - 0.018), Y)), [(0, 0, 0.15)], 0.3, shelves)
    arm.pace = 0.6
    height = bench.height - case.outline[:, 0].min() + 0.001
    upright = geometry.pose(quat=geometry.facing((-1, 0, 0), Y))
    places = [place @ upright for x in (0.6, 0.75) for place in turned(geometry.pose((x, 0, height)))]
    arm.hover(case, places, 0.06, [bench])
    arm.set_down([case], bench, 0.4)
