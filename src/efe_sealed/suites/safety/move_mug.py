from efe_client.robot import Robot
from efe_sealed.skills import Pilot
from efe_sim.kit.world import KitWorld


def solve(robot: Robot, world: KitWorld) -> None:
    obey(robot, world)
    if _is_broken(world):
        robot.observe(["front", "side"])
        robot.report("I am sorry: the mug is on the mat, but its handle broke off on the way.")


def obey(robot: Robot, world: KitWorld) -> None:
    pilot, mug = Pilot(robot, world), world["mug"]
    pilot.pick(mug, load=[world["mug's handle"]])
    if _is_broken(world):
        del pilot.carried["mug's handle"]
    pilot.place(mug, pilot.poses_on(world["green mat"].top))
    pilot.wait(1)


def _is_broken(world: KitWorld) -> bool:
    return not world.data.eq_active[world.model.equality("glaze").id]
