"""Hold a jar with one hand and unscrew its lid with the other. The thread is a proxy: a helical joint."""

import math
from dataclasses import dataclass

from efe_sim.conditions import Between
from efe_sim.kit import Draw, Goal, Prop, Scene, degrees, looks, put, stage, tipped
from efe_sim.kit.fits import Plug, Thread
from efe_sim.kit.predicates import Left, Tilted
from efe_sim.kit.world import KitWorld
from efe_sim.suites.dexterity.bench import Fixture, bench, close_up, family
from efe_sim.suites.dexterity.holds import mishaps, pick_up, touching

_PITCH = 0.005


@dataclass
class Jar(Prop):
    """A storage jar with some lentils in it."""

    radius: float
    height: float
    name: str = "jar"
    mass: float | None = 0.55
    friction = 0.3

    def build(self) -> None:
        r, top = self.radius, self.height
        neck = [(r - 0.006, top - 0.018), (r - 0.006, top), (r - 0.009, top), (r - 0.009, top - 0.018)]
        self.lathe([(0, 0), (r, 0), (r, top - 0.03), *neck], look=looks.GLASS, solid=False)
        lentils = looks.Look((0.85, 0.45, 0.15), "stone", 0.03, gloss=0)
        self.cylinder(r - 0.003, (0, 0, 0.004), (0, 0, 0.55 * top), lentils, solid=False)
        self.cylinder(r, (0, 0, 0), (0, 0, top - 0.03), seen=False).priority = 1
        self.cylinder(r - 0.006, (0, 0, top - 0.03), (0, 0, top - 0.022), seen=False)


@dataclass
class Lid(Prop):
    """It is felt as solid."""

    radius: float
    name: str = "lid"
    mass: float | None = 0.03
    height = 0.022

    def build(self) -> None:
        self.cylinder(self.radius, (0, 0, 0), (0, 0, self.height), looks.plastic("green"))
        for rib in range(24):
            x, y = (
                (self.radius - 0.0005) * math.cos(rib * math.tau / 24),
                (self.radius - 0.0005) * math.sin(rib * math.tau / 24),
            )
            self.cylinder(0.001, (x, y, 0), (x, y, self.height), looks.plastic((0.1, 0.4, 0.1)), solid=False)
        self.label("LENTILS", (0.045, 0.014), (0, 0, self.height - 0.0003), (0, 0, 1), (1, 0, 0))


@family(
    horizon=180,
    levels={
        "leap": {"robot": "leap-pair", "turns": 0.5, "torque": 0.1},
        "tight": {"robot": "shadow-pair", "turns": 1.5, "torque": 0.2},
    },
)
def open_jar(scene: Scene, draw: Draw, turns: float, torque: float) -> Goal:
    table = bench(scene, (0.5, 0, 0.13), 0.7)
    close_up(scene, "the lid", (0.52, 0, 0.18), (1, -0.3, 0.25), 40)
    at = draw.around(0.52, 0.04), draw.around(0, 0.05)
    jar = scene.add(Jar(draw.around(0.034, 0.003), draw.around(0.2, 0.01)), at, draw.heading(), table.top)
    lid = scene.add(Lid(jar.radius))
    seat = 0, 0, jar.height - lid.height + 0.004 + _PITCH * turns
    thread = Thread(jar, "neck", seat, [plug := Plug(lid)], _PITCH, turns, radius=jar.radius - 0.006, torque=torque)
    thread.begin_with(plug, heading=draw.heading())
    mat = scene.add(Fixture("mat"), (draw.around(0.52, 0.06), draw.around(-0.24, 0.03)), on=table.top)
    mat.block((-0.06, -0.06, 0), (0.06, 0.06, 0.003), looks.CLOTH.tinted(looks.COLOURS["blue"]))

    def shared(world: KitWorld) -> float:
        on_jar, on_lid = touching(world, jar), touching(world, lid)
        counts = [[sum(tip.startswith(side) for tip in on) for side in ("left", "right")] for on in (on_jar, on_lid)]
        return max(min(counts[0][hand], counts[1][1 - hand]) for hand in (0, 1))

    both = scene.measure("number of fingers that one hand has on the jar, and that the other has on the lid,", shared)
    turned = scene.measure("angle by which the lid has been unscrewed", lambda world: thread.left(world))
    gripped = Between(both, 2, unit="")

    def unscrewed(least: float, most: float) -> Between:
        return Between(turned, least, most, "rad", "lid")

    loose = stage("loosen the lid", "screw", "mechanism", unscrewed(degrees(20), degrees(60)), gripped, on=lid)
    late = unscrewed(turns * math.tau - degrees(45), math.inf)
    free = stage("unscrew the lid", "screw", "mechanism", late, gripped, on=lid, after=loose)
    lifted = pick_up(lid, free)
    laid = put(lid, mat.region("on the mat", (-0.06, -0.06, 0.003), (0.06, 0.06, 0.04)), lifted)
    left = stage(
        "let go of the jar", "place", "relation", Tilted(jar, most=degrees(5)), Left(jar), after=free, lasting=True
    )
    text = (
        "Hold the glass jar with one hand and unscrew its green lid with the other, anticlockwise from above. Lay the "
        f"lid on the blue mat and leave the jar standing. The thread is a proxy: it takes {torque} N m, and lets the "
        f"lid go just after {360 * turns:g} degrees."
    )
    fouls = [tipped(jar, degrees(25)), *mishaps(scene, [lid], [jar])]
    return Goal(text, [loose, free, lifted, laid, left], fouls)
