"""Slide a cover open, change the battery behind it the right way round, and shut it again."""

import math
from dataclasses import dataclass

from efe_sim.conditions import Between
from efe_sim.kit import Draw, Goal, Prop, Scene, close, degrees, geometry, looks, open_, put, stage
from efe_sim.kit.containers import Bin
from efe_sim.kit.geometry import X, Z
from efe_sim.kit.predicates import Inside, Left
from efe_sim.kit.world import KitWorld
from efe_sim.suites.dexterity.bench import BRASS, DARK, bench, close_up, family
from efe_sim.suites.dexterity.holds import mishaps, pick_up

BAY, FLOOR = 0.05, 0.02  # Half of the bay's side, and the height of its floor.
_TOP = 0.05


@dataclass
class Battery(Prop):
    """A 9 V block on its narrow side, with its terminals toward +y."""

    name: str
    colour: tuple[float, float, float]
    mass: float | None = 0.045
    width, length, height = 0.0175, 0.048, 0.0265

    def build(self) -> None:
        x, y = self.width / 2, self.length / 2
        self.block((-x, -y, 0), (x, y, self.height), seen=False)
        self.block((-x, -y, 0), (x, y - 0.015, self.height), looks.plastic(self.colour), solid=False)
        self.block((-x, y - 0.015, 0), (x, y - 0.003, self.height), BRASS, solid=False)
        for z, radius in ((0.007, 0.003), (0.0195, 0.0042)):
            self.cylinder(radius, (0, y - 0.003, z), (0, y, z), looks.CHROME, solid=False)
        self.label("9V", (0.02, 0.012), (0, -0.007, self.height - 0.0004), Z, X)


@dataclass
class Radio(Prop):
    """It lies on its face. Its cover opens toward +y, and its contacts are toward `end` along y."""

    end: int
    play: float
    name: str = "radio"
    mass: float | None = 0.9
    friction = 0.8

    def build(self) -> None:
        case, x, y = looks.plastic((0.75, 0.76, 0.72)), Battery.width / 2 + self.play, Battery.length / 2 + self.play
        self.block((-0.06, -0.06, 0), (0.06, 0.16, FLOOR - 0.001), case)
        self.block((-BAY, -BAY, FLOOR - 0.005), (BAY, BAY, FLOOR), DARK, friction=0.4)
        self.block((-0.06, BAY, FLOOR - 0.001), (0.06, 0.16, _TOP), case)
        self.block((-0.06, -0.06, FLOOR - 0.001), (0.06, -BAY, _TOP), case)
        for slot in range(7):
            self.box((0.08, 0.004, 0.0006), (0, 0.075 + 0.011 * slot, _TOP), DARK, solid=False)
        for along in (0.0, 0.11):
            self.cylinder(0.011, (-0.06, along, 0.025), (-0.072, along, 0.025), DARK, solid=False)
        self.rod(0.002, (0.063, -0.05, 0.04), (0.063, 0.15, 0.04), looks.CHROME, solid=False)
        for side in (-1, 1):
            self.block((side * BAY, -BAY, FLOOR - 0.001), (side * 0.06, BAY, _TOP), case)
            self.block((side * x, -y, FLOOR), (side * (x + 0.003), y, FLOOR + 0.004), friction=0.2)
            look, tall = (BRASS, 0.02) if side == self.end else (looks.ENAMEL, 0.004)
            self.block((-x, side * y, FLOOR), (x, side * (y + 0.003), FLOOR + tall), look, friction=0.2)
        self.cradle = self.region(
            "in the white cradle", (-x - 0.001, -y - 0.001, FLOOR), (x + 0.001, y + 0.001, _TOP - 0.002)
        )
        self.cover = cover = self.slide(
            "cover", (0, 0, _TOP + 0.0005), geometry.Y, (0, 2 * BAY + 0.005), friction=0.8, damping=3
        )
        cover.mass = 0.03
        cover.block((-0.054, -0.054, 0), (0.054, 0.054, 0.003), looks.plastic("blue"))
        cover.block((-0.025, -0.003, 0.003), (0.025, 0.003, 0.022), looks.ENAMEL)


@family(horizon=180, levels={"shadow": {"robot": "shadow", "play": 0.002}, "snug": {"robot": "ability", "play": 0.001}})
def change_battery(scene: Scene, draw: Draw, play: float) -> Goal:
    table = bench(scene, (0.52, 0, 0.03))
    close_up(scene, "the radio", (0.55, 0.05, 0.03), (0.6, -0.15, 1), 40)
    radio = Radio(draw.choice(-1, 1), play)
    scene.add(radio, (draw.around(0.55, 0.03), draw.around(0.05, 0.03)), draw.around(0, 0.3), table.top)
    old = scene.add(Battery("old battery", (0.1, 0.1, 0.1)), heading=math.pi * (radio.end < 0), on=radio.cradle)
    heading = draw.around(0, 0.5) + draw.choice(0, math.pi)
    new = scene.add(
        Battery("new battery", looks.COLOURS["green"]),
        (draw.around(0.43, 0.02), draw.around(-0.16, 0.04)),
        heading,
        table.top,
    )
    tray = Bin("tray", (0.11, 0.11, 0.012), looks.plastic("red"), loose=False)
    scene.add(tray, (draw.around(0.62, 0.02), draw.around(-0.18, 0.03)), on=table.top)

    def astray(world: KitWorld) -> float:
        return math.acos(min(max(radio.end * world.pose(radio)[:3, 1] @ world.pose(new)[:3, 1], -1), 1))

    facing = scene.measure("angle between the new battery's terminal end and the way to the contact plate", astray)
    opened = open_(radio.cover, 0.06)
    out = pick_up(old, opened)
    binned = put(old, tray.region("in the tray", tray.inside.low, (*tray.inside.high[:2], 0.06)), out)
    taken = pick_up(new, by=0.01)
    right = Inside(new, radio.cradle), Between(facing, high=degrees(15), unit="rad"), Left(new)
    fitted = stage("fit the new battery", "insert", "pose", *right, on=new, after=[out, taken], lasting=True)
    shut = close(radio.cover, 0.004, fitted)
    text = (
        "Change the battery of the radio, which lies loose on its face. Slide its blue cover open, take out the old, "
        "black battery and put it in the red tray. Set the new, green battery in the white cradle, on its narrow side, "
        "with its brass end against the brass contact plate. Slide the cover shut, which is at a travel of 0."
    )
    return Goal(
        text, [opened, out, binned, taken, fitted, shut], mishaps(scene, [old, new], [radio]), hidden=[old.name]
    )
