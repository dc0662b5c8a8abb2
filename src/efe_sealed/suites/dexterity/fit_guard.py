import math

from efe_client.robot import Robot
from efe_sealed.skills.grasps import Hold
from efe_sealed.skills.handler import Handler, turned
from efe_sim.kit import geometry
from efe_sim.kit.geometry import Z
from efe_sim.kit.world import KitWorld
from efe_sim.suites.dexterity.fit_guard import THROW


def solve(robot: Robot, world: KitWorld) -> None:
    hand, guard = Handler(robot, world), world["guard"]
    start, seat = world.pose(guard), world.pose(world["fan's housing"])
    # Half of the turn is made before the grasp.
    turn = math.remainder(math.atan2(seat[1, 0], seat[0, 0]) - math.atan2(start[1, 0], start[0, 0]), math.tau)
    hub = geometry.pose(start[:3, 3] + (0, 0, 0.024)) @ turned(Z, -turn / 2)
    hand.shift((0, 0, 0.1), 0.3)
    # Lightly: a hard squeeze winds the hub up, and it turns back as the fingers let go.
    hand.take(guard, Hold(hub, 2 * guard.hub, round=True, force=4), back=0.18)
    hand.shift((0, 0, 0.2))
    hand.put(guard, seat)
    for latch in (thing for name, thing in world.things.items() if name.endswith("latch")):
        pose = world.pose(latch)
        way = -pose[:3, 0]
        hand.push(geometry.apply(pose, (0.03, 0, 0.016)), way, THROW + 0.005, math.atan2(way[1], way[0]))
    hand.wait(1.2)
