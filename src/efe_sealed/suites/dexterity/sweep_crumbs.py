import math

import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills.grasps import Hold
from efe_sealed.skills.handler import Handler, shifted, turned
from efe_sim.kit import geometry
from efe_sim.kit.geometry import Z
from efe_sim.kit.world import KitWorld
from efe_sim.suites.dexterity.sweep_crumbs import FLOOR, LIP

_HOVER = 0.002


def solve(robot: Robot, world: KitWorld) -> None:
    hand, brush, pan = Handler(robot, world), world["brush"], world["dustpan"]
    crumbs, home = [thing for name, thing in world.things.items() if name.startswith("crumb")], world.pose(brush)
    hand.take(brush, Hold(home @ geometry.pose((0, 0, 0.04)), brush.width, span=0.05))
    hand.shift((0, 0, 0.04))
    for _ in range(10):
        mouth = world.pose(pan)
        places = geometry.apply(np.linalg.inv(mouth), np.array([world.pose(crumb)[:3, 3] for crumb in crumbs]))
        if not len(left := places[places[:, 0] < LIP + 0.003]):
            break
        # The outermost first: toward the middle line if it is wide of the mouth, and else straight in.
        x, y, _ = left[np.abs(left[:, 1]).argmax()]
        lane = pan.width / 2 - brush.length / 2 - 0.01
        if abs(y) > lane + 0.035:
            inward = turned(Z, -math.copysign(math.pi / 2, y))
            ends = [(x, y + math.copysign(0.035, y)), (x, math.copysign(0.045, y))]
            stroke = [geometry.pose((min(a, -0.06), b, _HOVER)) @ inward for a, b in ends]
        else:
            y = np.clip(y, -lane, lane)
            back = left[np.abs(left[:, 1] - y) < brush.length / 2 + 0.01, 0].min() - 0.035
            ahead = [(-0.018, _HOVER), (0.01, FLOOR + _HOVER), (LIP + 0.02, FLOOR + _HOVER)]
            stroke = [geometry.pose((a, y, z)) for a, z in [(min(back, -0.02), _HOVER), *ahead]]
        hand.carry(brush, shifted(mouth @ stroke[0], (0, 0, 0.035)), speed=0.3)
        hand.carry(brush, mouth @ stroke[0], again=1)
        for pose in stroke[1:]:
            hand.carry(brush, mouth @ pose, speed=0.1)
        hand.shift((0, 0, 0.035))
    hand.put(brush, home)
    hand.wait(1.2)
