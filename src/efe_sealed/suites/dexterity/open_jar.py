import math

from efe_client.robot import Robot
from efe_sealed.skills.grasps import Hold
from efe_sealed.skills.handler import Handler, turned
from efe_sim.kit import geometry
from efe_sim.kit.geometry import X, Z
from efe_sim.kit.world import KitWorld
from efe_sim.world import Array

_STROKE, _STEPS = 2.0, 8


def solve(robot: Robot, world: KitWorld) -> None:
    left, right, jar, lid = Handler(robot, world, "left"), Handler(robot, world, "right"), world["jar"], world["lid"]
    side = geometry.pose(world.pose(jar)[:3, 3] + (0, 0, 0.085)) @ turned(X, -math.pi / 2)
    left.take(jar, Hold(side, 2 * jar.radius, span=0.05, force=10), back=0.12)

    def on_lid(heading: float) -> Array:
        pose = world.pose(lid) @ geometry.pose((0, 0, lid.height / 2))
        return pose @ turned(Z, heading - math.atan2(pose[1, 0], pose[0, 0]))

    right.shift((0, 0, 0.16), 0.3)
    right.take(lid, Hold(on_lid(0), 2 * lid.radius, round=True, fingers=(1, 2, 3), force=12))
    centre = -right.grasp.palm[:3, 3] @ right.grasp.palm[:3, :3]
    for _ in range(10):
        for step in range(1, _STEPS + 1):
            right.move(on_lid(_STROKE * step / _STEPS) @ right.grasp.palm, 0.3, centre, smooth=False)
            if free := not world.data.eq_active[world.model.eq_type == 1].any():
                break
        if free:
            break
        right.wait(0.1)
        right.open()
        right.move(on_lid(0) @ right.grasp.palm, 0.35, centre)
        right.close()
    right.shift((0, 0, 0.05))
    right.shift((0, -0.2, 0))
    right.carry(lid, geometry.pose(world.pose(lid)[:3, 3]) @ turned(Z, _heading(world) - right.joints[3] + 0.5))
    right.put(lid, world.pose(world["mat"]) @ geometry.pose((0, 0, 0.003)) @ turned(Z, _heading(world)))
    left.open()
    left.shift((0, 0.1, 0))
    left.wait(1.2)


def _heading(world: KitWorld) -> float:
    pose = world.pose(world["lid"])
    return math.atan2(pose[1, 0], pose[0, 0])
