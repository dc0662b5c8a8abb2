from efe_client.robot import Robot
from efe_sealed.skills.fitting import Fitter, turned
from efe_sealed.skills.mover import StuckError, Via
from efe_sim.kit import Handle, geometry
from efe_sim.kit.geometry import Z
from efe_sim.kit.world import KitWorld
from efe_sim.suites.lab.ware import CAP_HEIGHT, DEPTH, LENGTH, RADIUS

_STROKE, _OPEN = 3.6, 0.65


def solve(robot: Robot, world: KitWorld, racked: bool = True) -> None:
    tube, cap, thread = world["tube"], world["cap"], world["tube"].thread
    both = len(world.control.robot.arms) > 1
    arm, touch = Fitter(robot, world, int(both)), [tube, cap]
    arm.grip(_OPEN)
    grasps = arm.grasps(cap, Handle((0, 0, CAP_HEIGHT - 0.003)))
    arm.reach([[Via(grasp @ geometry.pose((0, 0, -0.05))), Via(grasp)] for grasp in grasps], touch)
    if both:
        other = Fitter(robot, world, 0, arm)
        other.grip(0.6)
        sides = [world.pose(tube)[:3, :3].T @ geometry.unit((x, 1, 0)) for x in (0, -0.4, 0.4)]
        holds = [hold for out in sides for hold in other.grasps(tube, Handle((0, 0, 0.072), Z, out))]
        (approach,) = other.reach([[Via(hold @ geometry.pose((0, 0, -0.06))), Via(hold)] for hold in holds], touch)
        other.run(approach)
        other.grip(0)
    arm.along(arm.tool @ geometry.pose((0, 0, 0.05)), touch=touch)

    for _ in range(6):
        arm.grip(_OPEN)
        arm.turn(arm.tool[:3, 3], max(_STROKE - arm.room(-1), 0.01), 0, touch)
        arm.grip(0)
        arm.turn(world.pose(tube)[:3, 3], -min(thread.angle - thread.left(world) + 0.4, _STROKE), thread.pitch, touch)
        if not thread.held(world):
            break
    else:
        raise StuckError("the cap will not come off")
    arm.carried[cap.name] = arm.arm.thing
    arm.shift((0, 0, 0.04), touch)
    if both:
        other.release(0.6)
        other.along(other.tool @ geometry.pose((0, 0, -0.06)), touch=touch)
        other.home()
    arm.place(cap, arm.poses_on(world["dish"].inside), opening=_OPEN)
    arm.take(tube, (0, 0, LENGTH), 2 * RADIUS, 0.022, 0.07)
    if racked:
        touch = [tube, world["rack"]]
        arm.lower(tube, arm.hover(tube, turned(world.secret.start), 0.07, touch), DEPTH, touch)
        arm.leave(touch)
    arm.wait(2)
