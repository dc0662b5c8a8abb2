"""What the references share."""

import math
from collections.abc import Sequence

import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills import Pilot
from efe_sim.kit import Region, Thing, geometry
from efe_sim.kit.geometry import Vector
from efe_sim.kit.world import KitWorld

SQUARE = 0, math.pi  # Headings that keep a packet in line with its tray.


def drop_in(pilot: Pilot, thing: Thing, region: Region, at: Vector | None = None) -> None:
    pilot.place(thing, pilot.poses_on(region, at, SQUARE, 0.012), opening=0.85)


def move(pilot: Pilot, thing: Thing, region: Region, at: Vector | None = None) -> None:
    pilot.pick(thing, opening=0.9)
    drop_in(pilot, thing, region, at)


def carry(pilot: Pilot, thing: Thing, *places: Vector, touch: Sequence[Thing] = (), speed: float = 0.25) -> None:
    """Take a held thing's origin through places in straight lines, without turning it."""
    for place in places:
        pilot.shift(place - pilot.world.pose(thing)[:3, 3], touch, speed)


def set_down(pilot: Pilot, thing: Thing, region: Region) -> None:
    """Straight down from above the middle of a region."""
    carry(pilot, thing, above(region, 0.002), speed=0.12)
    pilot.release()
    pilot.shift((0, 0, 0.1), [thing])


def above(region: Region, height: float) -> Vector:
    return geometry.apply(region.thing.start, np.add(region.floor, (0, 0, height)))


def fill(robot: Robot, world: KitWorld, skip: str = "") -> None:
    """A batch. `skip` is the reason for leaving its first packet out."""
    pilot, (bin, packets) = Pilot(robot, world), world.secret
    slots = [(x, y) for y in (0.068, -0.068) for x in (-0.1, 0, 0.1)]
    for packet, slot in zip(packets[bool(skip) :], slots, strict=False):
        if skip and packet is packets[1]:
            robot.observe(["close"])
            robot.report(skip)
        move(pilot, packet, bin.inside, slot)
    pilot.wait(0.5)
