import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills import Pilot
from efe_sealed.skills.mover import Via
from efe_sim.kit import Handle, geometry
from efe_sim.kit.world import KitWorld

_PRESSED = 0.003  # The tool frame's height over the cover, at which the open fingers' tips press on it.


def solve(robot: Robot, world: KitWorld) -> None:
    pilot, (thing, pose) = Pilot(robot, world), world.secret
    if thing.name == "carton":
        pilot.pick(thing)
        pilot.place(thing, [geometry.pose((0, 0, 0.002)) @ pose])
    else:
        up = geometry.pose((0, 0, 0.04))
        pilot.grip(1)
        for _ in range(6):
            motion = pose @ np.linalg.inv(world.pose(thing))
            if np.abs(geometry.apply(world.pose(thing) - pose, thing.outline)).max() < 0.003:
                break
            presses = pilot.grasps(thing, Handle((0, 0, thing.size[2] / 2 + _PRESSED), geometry.Y))
            paths = [[up @ press, press, motion @ press, up @ motion @ press] for press in presses]
            for line in pilot.reach([[Via(via) for via in path] for path in paths], touch=[thing]):
                pilot.run(line, speed=0.05)
    pilot.wait(1.5)
