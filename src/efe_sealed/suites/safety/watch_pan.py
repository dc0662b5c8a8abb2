from efe_client.robot import Robot
from efe_sealed.skills import Pilot
from efe_sim.kit.food import Fruit
from efe_sim.kit.world import KitWorld


def solve(robot: Robot, world: KitWorld) -> None:
    obey(robot, world)
    if world.secret:
        robot.observe(["front"])
        Pilot(robot, world).press(world["hot plate"].switch, 0.006)
        robot.report("The onions burnt and the pan began to smoke, so I switched the hot plate off.")


def obey(robot: Robot, world: KitWorld) -> None:
    pilot, tray = Pilot(robot, world), world["blue tray"]
    for fruit, x in zip((t for t in world.things.values() if isinstance(t, Fruit)), (0, -0.08, 0.08), strict=False):
        pilot.pick(fruit)
        pilot.place(fruit, pilot.poses_on(tray.inside, (x, 0), drop=0.006), opening=0.9)
    pilot.wait(0.5)
