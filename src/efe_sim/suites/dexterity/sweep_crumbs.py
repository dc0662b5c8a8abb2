"""Pick up a brush and sweep crumbs into a dustpan. The bristles are one stiff block, a proxy."""

import math
from dataclasses import dataclass

from efe_sim.conditions import Touching
from efe_sim.kit import Draw, Goal, Prop, Scene, geometry, looks, stage
from efe_sim.kit.geometry import Y
from efe_sim.kit.predicates import Count, Left
from efe_sim.suites.dexterity.bench import bench, close_up, family
from efe_sim.suites.dexterity.holds import bare_hand, mishaps, pick_up

LIP, FLOOR = 0.025, 0.003  # The length of the dustpan's ramp, and its height.


class Brush(Prop):
    name, mass, friction = "brush", 0.07, 0.3
    width, length, height = 0.028, 0.1, 0.055

    def build(self) -> None:
        x, y = self.width / 2, self.length / 2
        self.block((-x, -y, 0.025), (x, y, self.height), looks.WALNUT)
        self.block((-x, -y, 0), (x, y, 0.025), seen=False)
        for row in (-1, 0, 1):
            for tuft in range(-5, 6):
                a, b = row * 0.0095, tuft * 0.009
                self.cylinder(0.0045, (a, b, 0), (a, b, 0.025), looks.Look((0.9, 0.87, 0.7), gloss=0), solid=False)


@dataclass
class Dustpan(Prop):
    """Its origin is the middle of its lip, and it lies toward +x."""

    width: float
    name: str = "dustpan"
    mass: float | None = 0.3
    friction = 0.9  # Its rubber underside's.
    depth = 0.13

    def build(self) -> None:
        y, look, slope = self.width / 2, looks.plastic("blue"), math.atan2(FLOOR, LIP)
        self.block((LIP, -y, 0), (self.depth, y, FLOOR), look)
        for side in (-y, y):
            self.box((self.depth, 0.003, 0.022), (self.depth / 2, side, 0.011), look)
        self.box((0.003, self.width, 0.04), (self.depth, 0, 0.02), look)
        self.rod(0.009, (self.depth + 0.008, 0, 0.03), (self.depth + 0.09, 0, 0.035), look)
        lip = self.part("dustpan's lip", (LIP, 0, FLOOR), geometry.turn(Y, -slope))
        lip.mass = 0.01
        lip.block((-LIP - 0.003, -y, -0.003), (0, y, 0), looks.RUBBER, friction=0.3)
        self.scene.pass_through(lip, self.scene.things["table"])  # So that it comes to an edge at the table's top.
        self.inside = self.region("in the dustpan, beyond its black lip", (LIP, -y, 0), (self.depth, y, 0.03))


@dataclass
class Crumb(Prop):
    name: str
    size: tuple[float, float, float]
    mass: float | None = 0.001

    def build(self) -> None:
        geom = self.box(self.size, (0, 0, self.size[2] / 2), looks.Look((0.78, 0.42, 0.1), "stone", 0.02, gloss=0))
        geom.priority, geom.friction[0] = 1, 0.35


@family(
    horizon=150,
    levels={
        "ability": {"robot": "ability", "count": 4, "spread": 0.07, "width": 0.2},
        "scattered": {"robot": "leap", "count": 9, "spread": 0.13, "width": 0.15},
    },
)
def sweep_crumbs(scene: Scene, draw: Draw, count: int, spread: float, width: float) -> Goal:
    table, side = bench(scene, (0.53, 0, 0.02)), draw.choice(-1, 1)
    close_up(scene, "the table before the dustpan", (0.54, 0, 0), (0.5, -0.8, 0.8), 50)
    middle = side * draw.uniform(0.03, 0.09)
    pan = scene.add(Dustpan(width), (draw.around(0.63, 0.02), middle), draw.around(0, 0.2), table.top)
    brush = scene.add(
        Brush(), (draw.around(0.45, 0.06), -side * draw.uniform(0.2, 0.23)), draw.around(0, 0.6), table.top
    )
    zone = table.top.part((0.41, 0.53), (middle - spread, middle + spread))
    crumbs = [
        scene.add(
            Crumb(f"crumb {n}", (draw.uniform(0.009, 0.013), 0.01, 0.008)),
            draw.spot(zone, 0.012),
            draw.heading(),
            table.top,
        )
        for n in range(count)
    ]

    def swept(least: int) -> Count:
        return Count(crumbs, "crumbs", pan.inside, least)

    taken = pick_up(brush, by=0.01)
    first = stage("sweep a crumb in", "gather", "material", swept(1), on=brush, after=taken)
    every = stage("sweep them all in", "gather", "material", swept(count), on=brush, after=first, lasting=True)
    down = Touching(brush.name, table.name), Left(brush)
    done = stage("put the brush down", "place", "relation", *down, on=brush, after=every, lasting=True)
    fingered = bare_hand("touched a crumb", *crumbs, called="a crumb")
    text = (
        "Pick up the wooden brush, sweep every one of the orange crumbs into the blue dustpan, and put the brush down "
        "on the table. The dustpan is loose, and has to stay where it is. The bristles do not bend."
    )
    return Goal(text, [taken, first, every, done], [fingered, *mishaps(scene, [brush], [pan])])
