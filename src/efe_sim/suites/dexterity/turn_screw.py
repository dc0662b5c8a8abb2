"""Pick up a screwdriver and drive a slotted screw home. The thread is a proxy: a helical joint."""

import math

import numpy as np

from efe_sim.conditions import Between
from efe_sim.kit import Draw, Goal, Prop, Scene, degrees, geometry, looks, stage
from efe_sim.kit.fits import Plug, Thread
from efe_sim.kit.geometry import X
from efe_sim.kit.hard import forced
from efe_sim.kit.world import KitWorld
from efe_sim.suites.dexterity.bench import BRASS, Fixture, bench, close_up, family
from efe_sim.suites.dexterity.holds import bare_hand, mishaps, pick_up

SLOT = 0.004  # Its depth.
_PITCH, _SHANK, _TORQUE = 0.002, 0.008, 0.02


class Screwdriver(Prop):
    """It lies with its point toward +y. The part `blade` has its origin there, z back along it and x across it."""

    name, mass = "screwdriver", 0.06
    width = 0.026

    def build(self) -> None:
        half = self.width / 2
        self.block((-half, -0.05, 0), (half, 0.045, self.width), looks.plastic("yellow"))
        self.cylinder(0.009, (0, 0.045, half), (0, 0.055, half), looks.RUBBER)
        self.blade = blade = self.part("screwdriver's blade", (0, 0.115, half), geometry.facing((0, -1, 0), (0, 0, 1)))
        blade.mass, blade.friction = 0.015, 0.3
        blade.cylinder(0.003, (0, 0, 0.014), (0, 0, 0.06), looks.CHROME)
        blade.block((-0.005, -0.0006, 0), (0.005, 0.0006, 0.016), looks.CHROME)


class Screw(Prop):
    """Its origin is the middle of the bottom of its slot, which lies along x."""

    name, mass, friction = "screw", 0.015, 0.3

    def build(self) -> None:
        self.cylinder(0.0088, (0, 0, -0.002), (0, 0, 0), looks.Look((0.2, 0.14, 0.05)))
        self.cylinder(0.004, (0, 0, -0.002 - _SHANK), (0, 0, -0.002), BRASS, solid=False)
        for side in (-1, 1):
            self.block((-0.007, side * 0.001, 0), (0.007, side * 0.006, SLOT), seen=False)
            arc = np.linspace(0.11, math.pi - 0.11, 12)
            points = [(0.0091 * math.cos(a), side * 0.0091 * math.sin(a), z) for a in arc for z in (-0.002, SLOT)]
            self.hull(np.array(points), BRASS, solid=False)


@family(horizon=150, levels={"half-turn": {"robot": "svh", "turns": 0.5}, "two-turns": {"robot": "leap", "turns": 2}})
def turn_screw(scene: Scene, draw: Draw, turns: float) -> Goal:
    table = bench(scene, (0.5, 0, 0.06), 0.56)
    close_up(scene, "the screw", (0.54, 0.09, 0.06), (0.8, 0, 1), 18)
    driver = scene.add(
        Screwdriver(), (draw.around(0.46, 0.05), draw.around(-0.16, 0.03)), draw.around(0, 0.5), table.top
    )
    block = scene.add(Fixture("block"), (draw.around(0.54, 0.025), draw.around(0.09, 0.025)), draw.heading(), table.top)
    height = draw.around(0.055, 0.01)
    block.block((-0.04, -0.03, 0), (0.04, 0.03, height), looks.WALNUT)
    block.block((-0.03, -0.015, height), (0.03, 0.015, height + 0.0005), looks.STEEL, solid=False)
    screw = scene.add(Screw())
    scene.pass_through(screw, block)

    def entered(world: KitWorld) -> float:
        """Less than 0 by how far the blade is from the slot, if it is not in it."""
        inside = np.linalg.inv(world.pose(screw)) @ world.pose(driver.blade)
        x, y, z = inside[:3, 3]
        fits = abs(x) < 0.005 and abs(y) < 0.0015 and abs(inside[:3, 0] @ X) > 0.95 and inside[2, 2] > 0.9
        return SLOT - z if fits else -math.hypot(x, y, z - SLOT)

    plug, seat = Plug(screw, (0, 0, -0.002 - _SHANK)), height + 0.0005 + (turns + 1) * _PITCH - _SHANK
    thread = Thread(
        block, "hole", (0, 0, seat), [plug], _PITCH, turns + 1, torque=_TORQUE, driven=lambda w, _: entered(w) > 0.0005
    )
    thread.begin_with(plug, 1 / (turns + 1), draw.heading())
    depth = scene.measure("depth of the screwdriver's blade in the slot", entered)
    left = scene.measure("angle that the screw has left to turn", thread.left)

    def within(angle: float) -> Between:
        return Between(left, high=angle, unit="rad", of="screw")

    taken = pick_up(driver)
    fitted = stage("fit the blade", "insert", "mechanism", Between(depth, 0.001), on=driver, after=taken)
    half = stage("turn the screw halfway", "screw", "mechanism", within(turns * math.pi), on=driver, after=fitted)
    home = stage("drive it home", "screw", "mechanism", within(degrees(10)), on=driver, after=half, lasting=True)
    text = (
        "Pick up the yellow screwdriver and turn the brass screw clockwise, seen from above, until it stops, which is "
        f"{360 * turns:g} degrees from where it starts. The block is fixed. The thread is a proxy: it takes {_TORQUE} "
        "N m, and turns only while the blade is in the slot."
    )
    fouls = [
        bare_hand("touched the screw", screw),
        forced(driver.blade, screw, depth=0.001),
        *mishaps(scene, [driver]),
    ]
    return Goal(text, [taken, fitted, half, home], fouls, settle=0.5)
