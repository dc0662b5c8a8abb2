"""Open a warded lock: work its key down through the wards, throw the bolt, and slide the lid that the bolt held.

The lock is a cutaway, so that its wards can be seen from the side. The key's bit pushes the bolt, and the bolt holds
the lid, by contact.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from efe_sim.conditions import Between, Touching
from efe_sim.kit import Draw, Goal, Handle, Prop, Scene, degrees, dropped, family, geometry, looks, pick_up, stage
from efe_sim.kit.geometry import X, Y, Z
from efe_sim.kit.hard import forced
from efe_sim.kit.predicates import Left, at
from efe_sim.kit.world import KitWorld
from efe_sim.suites.puzzles.hardware import BRASS, IRON, METAL, RED, around, bench, route

type Cell = tuple[int, int]  # A chamber, counted down from 0, which is above the lock; and a sector, 0 along its x.

SECTOR, SECTORS, PITCH = degrees(30), range(-3, 4), 0.022
HOLE, RIM, PLATE = 0.01, 0.034, 0.004  # A ward's inner and outer radius, and its thickness.
FLOOR, THROW = 0.05, 0.014  # The height of the lowest chamber's floor, and the bolt's travel.


@dataclass
class Wards:
    """`slots` are in the ward below their chamber. The bolt's lug is in the last chamber, and is pushed to sector 1."""

    count: int
    bits: int
    slots: set[Cell]
    stumps: set[Cell]

    def moves(self, cell: Cell) -> Iterator[Cell]:
        """Of the lowest bit. Another is one chamber higher, and two sectors on."""
        row, sector = cell
        steps = ((1, 0), (-1, 0), (0, 1), (0, -1))
        for down, turn in (step for step in steps if 0 <= row + step[0] <= self.count and sector + step[1] in SECTORS):
            ends = [(row + down - bit, sector + turn + 2 * bit) for bit in range(self.bits)]
            gates = [(below - (down > 0), there) for below, there in ends if down]
            if self.stumps.isdisjoint(ends) and all(gate in self.slots or gate[0] < 0 for gate in gates):
                yield row + down, sector + turn

    def way(self) -> list[Cell]:
        return route((0, 0), self.moves, (self.count, 1).__eq__)


@dataclass
class Lock(Prop):
    """`hand` is 1 if sectors are counted anticlockwise, and -1 in the mirror image."""

    wards: Wards
    hand: int
    name: str = "chest"
    loose = False
    friction = METAL

    def height(self, row: float) -> float:
        """Of the middle of a chamber."""
        return FLOOR + (self.wards.count - row + 0.5) * PITCH

    def build(self) -> None:
        hand, top = self.hand, self.height(0.5) + PLATE / 2
        self.block((-0.055, -hand * 0.045, 0), (0.055, hand * 0.05, FLOOR - 0.008), looks.WALNUT)
        low, high = np.sort([(-0.045, -hand * 0.135, 0.008), (0.045, -hand * 0.053, FLOOR - 0.009)], axis=0)
        self.open_box(low, high, looks.WALNUT, 0.008)
        for x, y in ((0.01, 0.08), (-0.015, 0.1), (0.02, 0.11)):
            self.cylinder(0.013, (x, -hand * y, 0.008), (x, -hand * y, 0.012), BRASS, solid=False)

        self.works = works = self.part("lock")
        for row in range(self.wards.count):
            for sector in (sector for sector in range(-6, 6) if (row, sector) not in self.wards.slots):
                edges = [sector + side * (0.3 if (row, sector + side) in self.wards.slots else 0.5) for side in (-1, 1)]
                corners = itertools.product(edges, (HOLE, RIM), self.height(row + 0.5) + np.array([-0.5, 0.5]) * PLATE)
                works.hull(np.array([around(hand * edge * SECTOR, r, z) for edge, r, z in corners]), BRASS)
        for row, sector in sorted(self.wards.stumps):
            head, foot = (around(hand * sector * SECTOR, 0.022, self.height(row + end)) for end in (-0.5, 0.5))
            works.rod(0.003, head, foot, IRON)
        works.block((-RIM - 0.008, -0.012, FLOOR - 0.008), (-RIM + 0.002, 0.012, top - 0.001), IRON)
        works.block((-RIM, -0.003, FLOOR - 0.008), (-0.018, 0.003, top - 0.001), IRON)  # The key cannot go right round.

        self.bolt = bolt = self.slide("bolt", (0.02, 0, FLOOR - 0.004), (0, hand, 0), (0, THROW), friction=2.0)
        bolt.mass = 0.05
        bolt.block((-0.006, -hand * 0.07, -0.003), (0.006, hand * 0.004, 0.003), RED)
        bolt.rod(0.003, (0, -hand * THROW / 2, 0), (0, -hand * THROW / 2, 0.018), RED)
        self.lid = lid = self.slide("lid", (0, -hand * 0.1, FLOOR - 0.004), (-1, 0, 0), (0, 0.09), friction=1.0)
        lid.mass = 0.12
        for (back, front), y in (((-0.053, 0.0125), 0.04), ((0.0125, 0.0275), 0.028), ((0.0275, 0.053), 0.04)):
            lid.block((back, -hand * 0.043, -0.003), (front, hand * y, 0.005), looks.OAK)
        lid.box((0.012, 0.026, 0.04), (0, -hand * 0.02, 0.025), looks.plastic("green"))
        lid.handle = Handle((0, -hand * 0.02, 0.033), Y)


@dataclass
class Key(Prop):
    """Its origin is on its axis, level with the middle of its lowest bit, which points along its x."""

    length: float
    bits: tuple[float, ...]
    name: str = "key"
    mass: float | None = 0.12
    friction = METAL

    def build(self) -> None:
        self.rod(0.006, (0, 0, 0), (0, 0, self.length), looks.CHROME)
        for level, angle in enumerate(self.bits):
            self.box((0.024, 0.003, 0.006), around(angle, 0.016, level * PITCH), looks.CHROME, geometry.turn(Z, angle))
        self.box((0.044, 0.013, 0.036), (0, 0, self.length + 0.018), looks.plastic("yellow"))
        self.handle = Handle((0, 0, self.length + 0.023), X)


@dataclass
class Fork(Prop):
    """The key hangs by its bow between two prongs, which point along its y."""

    height: float
    name: str = "fork"
    loose = False

    def build(self) -> None:
        self.block((-0.04, -0.06, 0), (0.04, 0.04, 0.01), looks.WALNUT)
        self.block((-0.02, -0.06, 0.01), (0.02, -0.04, self.height), looks.WALNUT)
        for side in (-1, 1):
            self.block((side * 0.009, -0.04, self.height - 0.008), (side * 0.02, 0.016, self.height), IRON)


@family(
    robot="panda",
    horizon=180,
    levels={
        "two-wards": {"count": 2, "bits": 1, "steps": 7, "robot": "gen3"},
        "four-wards": {"count": 4, "bits": 1, "steps": 18},
        "two-bits": {"count": 4, "bits": 2, "steps": 14, "robot": "fr3"},
    },
)
def open_lock(scene: Scene, draw: Draw, count: int, bits: int, steps: int) -> Goal:
    views = {"front": (0, 25), "left": (60, 15), "right": (-60, 15)}
    table, hand = bench(scene, 0.52, FLOOR + count * PITCH / 2 + 0.02, views, away=0.5), draw.choice(-1, 1)
    place = draw.around(0.52, 0.03), draw.around(0, 0.03)
    chest = scene.add(Lock(_warded(draw, count, bits, steps), hand), place, draw.around(0, 0.2), on=table.top)
    length, place = count * PITCH + 0.025, (draw.around(0.39, 0.03), hand * draw.uniform(0.17, 0.21))
    heading = draw.around(0, 0.3)
    fork = scene.add(Fork(length + 0.03), place, heading + degrees(90 - 90 * hand), on=table.top)
    key = Key(length, tuple(2 * hand * bit * SECTOR for bit in range(bits)))
    scene.add(key, (*place, table.height + fork.height - length), heading)

    def passed(world: KitWorld) -> float:
        pose = world.pose(key)
        x, y, z = pose[:3, 3] - chest.start[:3, 3]
        in_keyhole = np.hypot(x, y) < HOLE and pose[2, 2] > 0.9  # Not poked in from the side.
        return sum(z < chest.height(row + 0.5) - PLATE for row in range(count)) if in_keyhole else 0

    wards = scene.measure("number of wards that the key's lowest bit has passed, the key being in the keyhole", passed)
    stages = [pick_up(key, by=0.005)]
    for name, type, conditions in (
        ("pass the first ward", "insert", [Between(wards, 1, unit="")]),
        ("pass every ward", "follow path", [Between(wards, count, unit="")]),
        ("throw the bolt with the key", "adjust pose", [at(chest.bolt, 0.01), Touching(key.name, chest.bolt.name)]),
    ):
        stages.append(stage(name, type, "mechanism", *conditions, on=key, after=stages[-1]))
    opened = at(chest.lid, 0.06), Left(chest.lid)
    stages.append(stage("open the lid", "open", "mechanism", *opened, on=chest.lid, after=stages[-1], lasting=True))
    text = (
        "A wooden chest has a sliding lid with a green tab, held shut by a red bolt. Beside it stands its lock, a "
        f"stack of {count} brass wards with slots in them and dark pins between them. The key, which has a yellow bow "
        f"and {('one bit', 'two bits')[bits - 1]}, hangs in a fork. Put the key down into the lock, push the bolt "
        "back by turning the key against the bolt's upright lug, and slide the lid open, toward the robot. The bolt's "
        "and the lid's travel are 0 at the start, and both stay where they are left. The key may stay in the lock."
    )
    return Goal(text, stages, [dropped(key), forced(key, chest.works, chest.bolt, chest.lid)])


def _warded(draw: Draw, count: int, bits: int, steps: int) -> Wards:
    """Wards through which there is a way, of so many steps or more, but no straight one."""
    sectors = range(-3, 2 + 2 * bits)
    while True:
        slots, stumps = {(count - 1, draw.choice(-3, -2))}, set()
        for row in reversed(range(count - 1)):
            # An upper bit has to follow the lower one through all wards but the last.
            following = [sector + 2 for below, sector in sorted(slots) if below == row + 1 and bits > 1]
            for sector in (*draw.shuffled(following)[:2], draw.choice(*sectors), draw.choice(*sectors)):
                if sector in sectors and slots.isdisjoint([(row, sector - 1), (row, sector + 1)]):
                    slots.add((row, sector))
            standing = [sector for sector in sectors if slots.isdisjoint([(row, sector), (row + 1, sector)])]
            stumps |= {(row + 1, draw.choice(*standing))} if standing else set()
        straight = any(all((row, sector) in slots for row in range(count)) for sector in sectors)
        if not straight and len((wards := Wards(count, bits, slots, stumps)).way()) > steps + 1:
            return wards
