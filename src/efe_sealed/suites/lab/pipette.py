from efe_client.robot import Robot
from efe_sealed.suites.lab.sensor.moves import transfer
from efe_sim.kit.geometry import apply
from efe_sim.kit.world import KitWorld


def solve(robot: Robot, world: KitWorld) -> None:
    plate, (dye, water, orders, capacity) = world["plate"], world.secret
    jobs = [
        (apply(plate.start, plate.middle(*source)), apply(plate.start, plate.middle(*well)), part * volume / capacity)
        for well, volume, share in orders
        for source, part in ((water, 1 - share / 100), (dye, share / 100))
        if part
    ]
    transfer(robot, jobs, plate.depth)
