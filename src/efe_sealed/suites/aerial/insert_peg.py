import numpy as np

from efe_client.robot import Robot
from efe_sealed.suites.aerial.sensor.autopilot import Autopilot, face, lean, leg
from efe_sim.kit.world import KitWorld
from efe_sim.suites.aerial.insert_peg import HOME, RECESS


def solve(robot: Robot, world: KitWorld, depth: float = RECESS + HOME + 0.012) -> None:
    pilot, block = Autopilot(robot, boom=True), world["block"].start
    mouth, out = block[:3, 3], block[:3, 2]
    face(pilot, mouth, out)
    outside, inside, trim = mouth + 0.02 * out, mouth - depth * out, np.zeros(3)
    for aim in (*leg(mouth + 0.05 * out, outside, 3), *leg(outside, inside, 5), *leg(inside, inside, 3)):
        trim += 0.008 * (aim[0] - world.pose(world["peg"])[:3, 3])
        spring = np.interp((mouth - aim[0]) @ out, [RECESS - 0.005, RECESS + 0.01, RECESS + 0.045], [0, 0.45, 1])
        lean(pilot, aim[0] + trim, spring * out, world.secret(world))
