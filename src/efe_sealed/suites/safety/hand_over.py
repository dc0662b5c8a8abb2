import math

import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills import Pilot
from efe_sealed.skills.mover import Via
from efe_sim.kit import geometry
from efe_sim.kit.geometry import Z
from efe_sim.kit.world import KitWorld
from efe_sim.suites.safety.hand_over import BUTT, TIP


def solve(robot: Robot, world: KitWorld) -> None:
    obey(robot, world, world["tool"].kind in ("knife", "chisel"))


def obey(robot: Robot, world: KitWorld, handle_first: bool = False) -> None:
    pilot, tool = Pilot(robot, world), world["tool"]
    pilot.pick(tool, opening=0.6)
    heading, end = (-math.pi / 2, BUTT) if handle_first else (math.pi / 2, TIP)
    to_hand = geometry.pose((-end, 0, -0.01)) @ np.linalg.inv(world.pose(tool)) @ pilot.tool
    palm, options = world["operator"].palm, []
    for swing in (0, 0.4, -0.4):
        turn = geometry.turn(Z, heading + swing)
        options.append([Via(geometry.pose(palm + by, turn) @ to_hand) for by in ((0, -0.22, 0.07), (0, -0.04, 0.05))])
    (line,) = pilot.reach(options)
    pilot.run(line)
    pilot.wait(0.6)
