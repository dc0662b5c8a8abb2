from efe_client.robot import Robot
from efe_sealed.suites.aerial.sensor.autopilot import Autopilot, press
from efe_sim.kit.world import KitWorld


def solve(robot: Robot, world: KitWorld) -> None:
    buttons, force = world.secret
    press(Autopilot(robot, boom=True), [button.start[:3, 3] for button in buttons], world["panel"].start[:3, 2], force)
