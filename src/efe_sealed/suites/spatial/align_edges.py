import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills import Pilot
from efe_sealed.skills.mover import StuckError, Via
from efe_sim.kit import Handle, geometry
from efe_sim.kit.world import KitWorld
from efe_sim.suites.spatial.align_edges import Titled
from efe_sim.world import Array

_PRESSED = 0.005  # The tool frame's height over the cover, at which the open fingers' tips press on it.


def solve(robot: Robot, world: KitWorld) -> None:
    pilot, (thing, pose) = Pilot(robot, world), world.secret
    if thing.name == "carton":
        pilot.pick(thing)
        pilot.place(thing, [geometry.pose((0, 0, 0.002)) @ pose])
    else:
        _drag(pilot, thing, pose)
    pilot.wait(1.5)


def _drag(pilot: Pilot, book: Titled, pose: Array) -> None:
    """The arm gives under friction, so it goes on by whatever the book still lacks."""

    def lacking() -> Array:
        return pose @ np.linalg.inv(pilot.world.pose(book))

    def miss() -> float:
        return float(np.abs(geometry.apply(pilot.world.pose(book) - pose, book.outline)[:, :2]).max())

    pilot.grip(1)
    for _ in range(4):
        presses = pilot.grasps(book, Handle((0, 0, book.size[2] / 2 + _PRESSED), geometry.Y))
        paths = [[geometry.pose((0, 0, 0.04)) @ press, press, lacking() @ press] for press in presses]
        for line in pilot.reach([[Via(via) for via in path] for path in paths], touch=[book]):
            pilot.run(line, speed=0.05)
        for _ in range(8):
            if miss() < 0.0015:
                break
            x, y, _ = geometry.apply(more := lacking(), (tool := pilot.aim)[:3, 3])
            turn = geometry.pose(quat=geometry.turn(geometry.Z, np.arctan2(more[1, 0], more[0, 0])))
            try:
                pilot.along(
                    geometry.pose((x, y, tool[2, 3]), geometry.quaternion(turn @ tool)), touch=[book], speed=0.05
                )
            except StuckError:  # The wrist is at its stop, so press again.
                break
        pilot.shift((0, 0, 0.04), touch=[book], speed=0.05)
        if miss() < 0.004:
            return
