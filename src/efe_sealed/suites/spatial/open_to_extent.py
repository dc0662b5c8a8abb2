from dataclasses import replace

from efe_client.robot import Robot
from efe_sealed.skills import Pilot
from efe_sim.kit import degrees
from efe_sim.kit.world import KitWorld

_LEANS = [degrees(angle) for angle in (-55, -40, -25, 0, 25, 40, 55)]


def solve(robot: Robot, world: KitWorld) -> None:
    pilot = Pilot(robot, world)
    for part, to in world.secret:
        is_lid = part.joint.unit == "rad"
        for _ in range(3):
            if abs(world.position(part) - to) < (degrees(1.5) if is_lid else 0.004):
                break
            handle = part.handle if is_lid else replace(part.handle, out=(1, 0, 0.6))
            pilot.work(part, to, _LEANS if is_lid else (0,), 0.45, handle)
    pilot.wait(1.5)
