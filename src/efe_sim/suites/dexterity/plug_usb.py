"""Plug a USB stick into a hub, the right way round. The port is a proxy: no springs, and 0.4 mm of play a side."""

import math
from dataclasses import dataclass

import numpy as np

from efe_sim.conditions import Between, amount
from efe_sim.kit import Draw, Goal, Prop, Scene, Thing, degrees, geometry, looks, stage
from efe_sim.kit.geometry import X, Z
from efe_sim.kit.hard import forced
from efe_sim.kit.holes import Slot, board
from efe_sim.kit.predicates import Left
from efe_sim.kit.world import KitWorld
from efe_sim.suites.dexterity.bench import DARK, Fixture, bench, close_up, family
from efe_sim.suites.dexterity.holds import mishaps, pick_up

DEPTH = 0.011
_WIDE, _THICK, _PLAY = 0.012, 0.0045, 0.0004
_BLUE = looks.Look((0.05, 0.3, 1.0), gloss=0.2, glow=0.3)


@dataclass
class Stick(Prop):
    """Its plug is toward +y. The part `plug` has its origin at the tip, z back along it, and the insert toward -y."""

    face_up: bool
    name: str = "stick"
    mass: float | None = 0.02
    width, thickness = 0.022, 0.014

    def build(self) -> None:
        x, half, up = self.width / 2, self.thickness / 2, 1 if self.face_up else -1
        self.block((-x, -0.035, 0), (x, 0.035, self.thickness), looks.plastic("red"))
        self.label("USB", (0.03, 0.012), (0, 0, half + up * (half - 0.0004)), (0, 0, up), X)
        self.plug = plug = self.part("stick's plug", (0, 0.048, half), geometry.facing((0, -1, 0), (0, 0, up)))
        plug.mass, plug.friction = 0.003, 0.2
        x, y, sheet = _WIDE / 2, _THICK / 2, 0.0003
        plug.block((-x, -y, 0), (x, -0.0002, 0.013), seen=False)
        plug.block((-x, y - sheet, 0), (x, y, 0.013), seen=False)
        plug.block((sheet - x, sheet - y, 0), (x - sheet, -0.0002, 0.013), _BLUE, solid=False)
        plug.block((sheet - x, 0, 0.003), (x - sheet, y - sheet, 0.013), looks.RUBBER, solid=False)
        for sign in (-1, 1):
            plug.block((-x, sign * y, 0), (x, sign * (y - sheet), 0.013), looks.CHROME, solid=False)
            plug.block((sign * x, -y, 0), (sign * (x - sheet), y, 0.013), looks.CHROME, solid=False)


def _port(hub: Thing, height: float, slope: float, heading: float) -> Thing:
    """Its origin is the middle of the mouth, with z out of it and the tongue toward +y."""
    turn = geometry.quaternion(
        geometry.rotation(geometry.turn(X, slope)) @ geometry.rotation(geometry.turn(Z, heading))
    )
    port = hub.part("port", (0, 0, height), turn)
    port.friction, mouth = 0.2, Slot((0, 0), (_WIDE + 2 * _PLAY, _THICK + 2 * _PLAY))
    board(port, (-0.022, -0.018, -0.03), (0.022, 0.018, 0), [mouth], looks.ENAMEL, DEPTH)
    port.block((-0.0052, 0.0005, -DEPTH), (0.0052, 0.0013, -0.0012), seen=False)
    port.block((-0.0055, 0.0001, -DEPTH), (0.0055, 0.0018, -0.0006), _BLUE, solid=False)
    return port


@family(horizon=120, levels={"upright": {"robot": "svh", "slope": 0}, "sloping": {"robot": "shadow", "slope": 30}})
def plug_usb(scene: Scene, draw: Draw, slope: float) -> Goal:
    table = bench(scene, (0.5, 0, 0.07), 0.52)
    close_up(scene, "the hub", (0.54, 0.1, 0.15), (0.1, -0.35, 1), 18)
    stick = Stick(draw.choice(True, False))
    scene.add(stick, (draw.around(0.48, 0.05), draw.around(-0.12, 0.04)), draw.around(0, 0.5), table.top)
    hub = scene.add(Fixture("hub"), (draw.around(0.54, 0.025), draw.around(0.1, 0.025)), on=table.top)
    height = draw.around(0.15, 0.01)
    hub.cylinder(0.04, (0, 0, 0), (0, 0, 0.008), DARK)
    hub.cylinder(0.008, (0, 0.01 * bool(slope), 0), (0, 0.01 * bool(slope), height - 0.02), DARK)
    port = _port(hub, height, degrees(slope), draw.heading())

    def plugged(world: KitWorld) -> float:
        """Less than 0 by how far the tip is from the mouth, if it is not in it."""
        inside = np.linalg.inv(world.pose(port)) @ world.pose(stick.plug)
        x, y, z = inside[:3, 3]
        return -z if math.hypot(x, y) < 0.002 and inside[1, 1] > 0.95 and z > -2 * DEPTH else -math.hypot(x, y, z)

    depth = scene.measure("depth of the stick's plug in the port, the right way round,", plugged)
    taken = pick_up(stick)
    entered = stage("enter the port", "insert", "mechanism", Between(depth, 0.003, of="port"), on=stick, after=taken)
    home = Between(depth, DEPTH - 0.002, of="port"), Left(stick)
    done = stage("plug it in", "connect", "mechanism", *home, on=stick, after=entered, lasting=True)
    text = (
        "Pick up the red USB stick, plug it into the port on the white hub, which is fixed, and let go. It fits one "
        "way round only: a blue insert fills half of the plug, on the side away from the stick's label, and has to "
        f"pass beside the blue tongue in the port. The port is {amount(DEPTH)} deep."
    )
    return Goal(text, [taken, entered, done], [forced(stick.plug, port, depth=0.001), *mishaps(scene, [stick])])
