"""Set a thermomixer's dials to the values on a card, and start it. At `scales` they have printed scales. At `displays`
they turn many times, by amounts that have to be found from digital displays, and the card has a line for each colour of
sample.

The mixer does not shake or heat.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from efe_sim.conditions import All, Between, Condition
from efe_sim.kit import Draw, Foul, Goal, Handle, Prop, Scene, Thing, degrees, family, looks, press, stage
from efe_sim.kit.geometry import X, Z
from efe_sim.kit.predicates import Left, at
from efe_sim.kit.world import KitWorld
from efe_sim.suites.lab.display import display
from efe_sim.suites.lab.ware import CASING, RULES, bench, overhead

_TOP, _SWEEP = 0.06, degrees(270)
_SAMPLES = "red", "green", "blue"


class Setting(NamedTuple):
    name: str
    unit: str
    most: int
    step: int  # Of its display.


_SETTINGS = Setting("speed", "rpm", 1500, 10), Setting("heat", "C", 100, 1), Setting("time", "min", 50, 1)


@dataclass
class Mixer(Prop):
    """Its controls are on top, and read with its +x up."""

    sample: str
    name: str = "mixer"
    loose = False

    def build(self) -> None:
        self.block((-0.09, -0.23, 0), (0.17, 0.19, _TOP), CASING)
        self.block((0.1, -0.08, _TOP), (0.16, 0.08, _TOP + 0.02), looks.STEEL)
        self.tube = tube = self.part("sample", (0.13, 0, _TOP + 0.02))
        tube.cylinder(0.008, (0, 0, 0), (0, 0, 0.015), looks.ENAMEL)
        tube.cylinder(0.01, (0, 0, 0.015), (0, 0, 0.022), looks.plastic(self.sample))
        self.button = self.slide(
            "start button", (0, -0.195, _TOP + 0.012), (0, 0, -1), (0, 0.006), spring=400, rest=-0.003, damping=5
        )
        self.button.mass, self.button.handle = 0.01, Handle((0, 0, 0))
        self.button.cylinder(0.015, (0, 0, -0.012), (0, 0, 0), looks.plastic("green"))
        self.label("START", (0.04, 0.014), (-0.03, -0.195, _TOP), Z, X)

    def dial(self, setting: Setting, y: float, sweep: float, share: float) -> Thing:
        """It turns clockwise through `sweep` from nothing to the most, and begins at a share of that."""
        knob = self.hinge(
            f"{setting.name} dial",
            (0, y, _TOP),
            (0, 0, -1),
            (0, sweep),
            friction=0.02,
            damping=0.005,
            begin=share * sweep,
        )
        knob.mass, knob.handle = 0.02, Handle((0, 0, 0.024))
        knob.cylinder(0.016, (0, 0, 0.001), (0, 0, 0.034), looks.plastic("black"))
        knob.cylinder(0.0008, (0, 0, 0.034), (-0.011, 0.011, 0.034), looks.ENAMEL, solid=False)
        self.label(f"{setting.name} ({setting.unit})", (0.07, 0.014), (-0.06, y, _TOP), Z, X)
        return knob

    def scale(self, setting: Setting, y: float) -> None:
        for tick in range(11):
            angle = _SWEEP * (0.5 - tick / 10)
            points = [(r * math.cos(angle), y + r * math.sin(angle), _TOP) for r in (0.018, 0.026, 0.04)]
            self.cylinder(0.0006, points[0], points[1], looks.RUBBER, solid=False)
            if tick % 2 == 0:
                self.label(str(setting.most * tick // 10), (0.022, 0.011), points[2], Z, X)


@dataclass
class Card(Prop):
    lines: list[list[str]]
    name: str = "card"
    loose = False

    def build(self) -> None:
        rows, columns = len(self.lines), len(self.lines[0])
        self.box((0.02 * rows + 0.01, 0.045 * columns + 0.01, 0.001), look=looks.ENAMEL)
        for row, line in enumerate(self.lines):
            for column, text in enumerate(line):
                middle = 0.02 * ((rows - 1) / 2 - row), 0.045 * ((columns - 1) / 2 - column), 0.0003
                self.label(text, (0.043, 0.018), middle, Z, X)


@family(
    robot="panda",
    horizon=120,
    levels={"scales": {"digital": False}, "displays": {"robot": "fr3", "digital": True}},
    **RULES,
)
def set_mixer(scene: Scene, draw: Draw, digital: bool) -> Goal:
    table, sample = bench(scene), draw.choice(*_SAMPLES)
    mixer = scene.add(
        Mixer(sample), (draw.around(0.55, 0.02), draw.around(-0.08, 0.04)), draw.around(0, 0.2), table.top
    )
    overhead(scene, "mixer", mixer.start[:3, 3] + (0.04, -0.02, _TOP), 0.45, 48)

    def value(setting: Setting) -> int:
        if digital:
            return round(draw.uniform(0.15, 0.85) * setting.most / setting.step) * setting.step
        return setting.most * draw.choice(*range(1, 10)) // 10

    protocols = {colour: [value(setting) for setting in _SETTINGS] for colour in (_SAMPLES if digital else [sample])}
    lines = [["sample", *(s.name for s in _SETTINGS)], *([name, *map(str, row)] for name, row in protocols.items())]
    card = scene.add(Card(lines), (draw.around(0.58, 0.04), draw.around(0.32, 0.02)), draw.heading(), table.top)
    overhead(scene, "card", card.start[:3, 3], 0.35, 36)

    def set_(setting: Setting, y: float, wanted: int) -> tuple[Thing, float, float]:
        """A dial, where it should be, and within how much."""
        sweep = math.tau * draw.uniform(1.2, 1.8) if digital else _SWEEP
        share = (wanted / setting.most + draw.uniform(0.2, 0.8)) % 1
        knob = mixer.dial(setting, y, sweep, share)

        def shown(world: KitWorld) -> float:
            return round(world.position(knob) / sweep * setting.most / setting.step) * setting.step

        if digital:
            first = round(share * setting.most / setting.step) * setting.step
            display(mixer, f"{setting.name} display", (0.065, y, _TOP + 0.0002), (Z, X), 0.025, shown, 4, first)
        else:
            mixer.scale(setting, y)
        return knob, sweep * wanted / setting.most, sweep * setting.step / setting.most / 2 if digital else degrees(5)

    scene.secret = dials = [
        set_(*each) for each in zip(_SETTINGS, (0.125, 0.01, -0.105), protocols[sample], strict=True)
    ]

    def wrong(world: KitWorld) -> int:
        return sum(abs(world.position(knob) - to) > within for knob, to, within in dials)

    count = scene.measure("number of dials that are wrong", wrong)
    one = stage("set a dial", "adjust pose", "information", Between(count, high=2, unit="", of=card.name))
    right: list[Condition] = [Between(count, high=0, unit="", of=mixer.tube.name), *(Left(knob) for knob, *_ in dials)]
    every = stage("set every dial", "adjust pose", "information", *right, after=one, lasting=True)
    early = Foul("started it with a wrong setting", All(at(mixer.button, 0.003), Between(count, 1, unit="")))
    text = "Set the mixer's three dials to the values on the card, then press its green start button. " + (
        "The card's line is the one for the colour of the sample's cap, and a dial is right when its display shows "
        "that value."
        if digital
        else "A dial is right when its pointer is within 5 degrees of that value on its scale."
    )
    return Goal(text, [one, every, press(mixer.button, 0.003, after=every)], [early])
