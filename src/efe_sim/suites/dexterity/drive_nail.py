"""Pick up a hammer and drive a nail home. The wood's grip is a proxy: each blow sinks the nail by its energy."""

import math

import mujoco
import numpy as np

from efe_sim.conditions import Between, amount
from efe_sim.kit import Draw, Foul, Goal, Prop, Scene, Thing, degrees, geometry, looks, stage
from efe_sim.kit.geometry import X, Y, Z
from efe_sim.kit.world import KitWorld
from efe_sim.suites.dexterity.bench import Fixture, bench, close_up, family
from efe_sim.suites.dexterity.holds import bare_hand, mishaps, pick_up
from efe_sim.world import Array

HOME = 0.001
_GENTLEST, _BLOW, _SINKS = 0.15, 0.3, 0.0015  # Speeds, and what a blow at the second does.
_DRAWN_BACK = 0.01
_BENDS = degrees(25)


class Hammer(Prop):
    """It lies on its side, with its head at +y and a face toward each of +x and -x."""

    name, mass = "hammer", 0.05
    width, reach, half = 0.022, 0.11, 0.032

    def build(self) -> None:
        self.block((-0.011, -0.07, 0), (0.011, 0.05, 0.026), looks.plastic("red"))
        self.block((-0.006, 0.05, 0.006), (0.006, self.reach - 0.011, 0.02), looks.OAK)
        self.head = head = self.part("hammer's head", (0, self.reach, 0.013))
        head.mass = 0.1
        head.box((0.03, 0.022, 0.022), look=looks.STEEL)
        head.cylinder(0.013, (-self.half, 0, 0), (self.half, 0, 0), seen=False)
        for end in (-1, 1):
            head.cylinder(0.013, (end * 0.015, 0, 0), (end * self.half, 0, 0), looks.STEEL, solid=False)


class Nail:
    """`entry` is where it goes into the wood, with z along the nail toward its head."""

    def __init__(self, scene: Scene, wood: Thing, entry: Array, length: float, head: Thing) -> None:
        self._entry, self._out, self._length, self._head = entry[:3, 3], entry[:3, 2], length, head
        self._memory = scene.memory(4)  # How far it has sunk, the worst blow's angle, the speed, whether it is armed.
        self.thing = nail = scene.effect("nail", self._entry + length * self._out)
        nail.body.quat = geometry.quaternion(entry)
        nail.cylinder(0.0012, (0, 0, -length - 0.005), (0, 0, -0.001), looks.CHROME, solid=False)
        nail.cylinder(0.005, (0, 0, -0.001), (0, 0, 0.0002), looks.Look((0.25, 0.27, 0.3), gloss=0.7), solid=False)
        nail.cylinder(0.005, (0, 0, -length), (0, 0, 0), seen=False, friction=0.2)
        scene.pass_through(nail, wood)
        self.proud = scene.measure("height of the nail's head above the wood", self._proud)
        skew = "angle between the nail and the axis of the hammer's head, in any blow"
        self.skew = scene.measure(skew, lambda world: world.data.userdata[self._memory][1])
        scene.every_tick(self._strike)

    def _proud(self, world: KitWorld) -> float:
        return float(self._length - world.data.userdata[self._memory][0])

    def _strike(self, world: KitWorld) -> None:
        body, state = world.bodies[self._head.name], world.data.userdata[self._memory]
        if math.dist(world.data.xpos[body], self._entry) > 0.15:
            return
        sunk, skew, speed, armed = state.tolist()
        gap = (world.data.xpos[body] - self._entry) @ self._out - self._proud(world) - Hammer.half
        if armed and (self._head.name, self.thing.name) in world.contacts():
            armed = False
            if speed >= _GENTLEST:
                skew = max(skew, math.acos(min(abs(world.data.xmat[body, ::3] @ self._out), 1)))
                sunk = min(sunk + _SINKS * (speed / _BLOW) ** 2, self._length)
                world.move(self.thing, self._entry + (self._length - sunk) * self._out)
        mujoco.mj_objectVelocity(world.model, world.data, mujoco.mjtObj.mjOBJ_XBODY, body, twist := np.zeros(6), 0)
        state[:] = sunk, skew, -twist[3:] @ self._out, armed or gap > _DRAWN_BACK


@family(
    horizon=120,
    levels={"post": {"robot": "shadow", "upright": True}, "block": {"robot": "ability", "upright": False}},
)
def drive_nail(scene: Scene, draw: Draw, upright: bool) -> Goal:
    table = bench(scene, (0.5, 0, 0.08))
    close_up(scene, "the nail", (0.55, 0.13, 0.14), (-0.2, 1, 0.55), 40)
    hammer = scene.add(Hammer(), (draw.around(0.46, 0.05), draw.around(-0.18, 0.03)), draw.around(0, 0.5), table.top)
    at, height = (draw.around(0.57, 0.04), draw.around(0.13, 0.03)), draw.around(0.13, 0.02)
    wood = scene.add(Fixture("post" if upright else "block"), at, draw.around(0, 0.4), table.top)
    pine = looks.OAK.tinted((0.95, 0.8, 0.5))
    wood.block((-0.025, -0.025, 0), (0.025, 0.025, height + 0.03 * upright), pine)
    wood.block((-0.045, -0.045, 0), (0.045, 0.045, 0.006), looks.STEEL)
    entry = (
        geometry.pose((-0.025, 0, height), geometry.facing(-np.array(X), Y))
        if upright
        else geometry.pose(np.multiply(Z, height))
    )
    length = draw.uniform(0.016, 0.022)
    nail = Nail(scene, wood, wood.start @ entry, length, hammer.head)

    def down_to(height: float) -> Between:
        return Between(nail.proud, high=height, of="nail")

    taken = pick_up(hammer)
    half = stage("start the nail", "strike", "dynamic", down_to(0.01), on=hammer, after=taken)
    home = stage("drive the nail home", "strike", "dynamic", down_to(HOME), on=hammer, after=half, lasting=True)
    fouls = [
        Foul("bent the nail", Between(nail.skew, _BENDS, unit="rad")),
        bare_hand("touched the nail", nail.thing),
        *mishaps(scene, [hammer]),
    ]
    text = (
        f"Pick up the red-handled hammer and drive the nail into the wooden {wood.name}, which is fixed. The wood is a "
        f"proxy: only a blow from the hammer's head sinks the nail, by {amount(_SINKS)} at {_BLOW} m/s along the nail, "
        f"and in step with the square of the speed. Pressing, or a blow under {_GENTLEST} m/s, does nothing. Between "
        f"blows the head has to be drawn back by {amount(_DRAWN_BACK)}. Both of its faces work."
    )
    return Goal(text, [taken, half, home], fouls, settle=0.5)
