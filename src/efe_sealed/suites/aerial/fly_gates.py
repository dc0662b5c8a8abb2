from efe_client.robot import Robot
from efe_sealed.suites.aerial.sensor.autopilot import UP, Autopilot, course
from efe_sim.kit.world import KitWorld
from efe_sim.suites.aerial.fly_gates import Gate


def solve(robot: Robot, world: KitWorld) -> None:
    gates = [thing for thing in world.things.values() if isinstance(thing, Gate)]
    course(Autopilot(robot), [(gate.start[:3, 3] + gate.height * UP, gate.start[:3, 0]) for gate in gates])
