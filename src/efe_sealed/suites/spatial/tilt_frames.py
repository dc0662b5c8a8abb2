import math

import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills import Pilot
from efe_sealed.skills.mover import Via
from efe_sealed.suites.spatial.secret.rule import jointed
from efe_sim.kit import geometry
from efe_sim.kit.world import KitWorld
from efe_sim.suites.spatial.tilt_frames import HEIGHT


def solve(robot: Robot, world: KitWorld) -> None:
    """Push a frame's low corner upward, with a fingertip, until it is right."""
    pilot = Pilot(robot, world)
    pilot.grip(0)
    for frame, angle in world.secret:
        side = math.copysign(1, angle - world.position(frame))
        sweep = np.linspace(world.position(frame) - 0.35 * side, angle, 6)
        arc = [geometry.apply(jointed(frame, at), (0.026, 0.065 * side, -HEIGHT)) for at in sweep]
        turns = [geometry.facing((1, 0, -0.55), (0, across, 0)) for across in (1, -1)]
        options = [[Via(geometry.pose(point, turn)) for point in (arc[0] - (0.05, 0, 0), *arc)] for turn in turns]
        under, *legs = pilot.reach(options, touch=[frame])
        pilot.run(under)
        rising = np.vstack(legs)
        for share in np.linspace(0, len(rising) - 1, 320):
            if (angle - world.position(frame)) * side < 0.006:
                break
            pilot.send(np.array([[np.interp(share, range(len(rising)), column) for column in rising.T]]))
        pilot.shift((-0.03, 0, -0.01), touch=[frame])
    pilot.wait(1.5)
