"""Turn exactly one page of a board book. Its leaves are a proxy: rigid plates, hinged at the spine."""

import math
from dataclasses import dataclass

from efe_sim.conditions import Between
from efe_sim.kit import Draw, Foul, Goal, Prop, Scene, degrees, looks, stage
from efe_sim.kit.geometry import X
from efe_sim.kit.predicates import Left, at
from efe_sim.kit.world import KitWorld
from efe_sim.suites.dexterity.bench import bench, close_up, family
from efe_sim.suites.dexterity.holds import mishaps

LEAVES = 8
_GUTTER, _COVER = 0.004, 0.004


@dataclass
class Book(Prop):
    """Its spine is along x, and it is read from -x. A leaf's angle is 0 on the right, at -y, and pi on the left."""

    width: float
    thickness: float
    read: int  # How many leaves lie on the left.
    forward: bool  # Which way it is to be read.
    name: str = "book"
    mass: float | None = 0.35
    friction = 0.9

    def build(self) -> None:
        pitch, half, edge = self.thickness + 0.0002, 0.075, self.width
        spine, red = _COVER + pitch * LEAVES / 2, looks.CLOTH.tinted((0.7, 0.12, 0.1))
        self.block((-half - 0.002, -edge - 0.001, 0), (half + 0.002, edge + 0.001, _COVER - 0.0002), red)
        self.cylinder(0.0035, (-half, 0, spine), (half, 0, spine), red, solid=False)
        self.leaves = []
        for n in range(LEAVES):
            name, z = f"leaf {2 * n + 1}-{2 * n + 2}", pitch * ((LEAVES - 1) / 2 - n)
            feel = {"damping": 0.0012, "begin": math.pi * (n < self.read)}
            leaf = self.hinge(name, (0, 0, spine), (-1, 0, 0), (0, math.pi), **feel)
            leaf.friction, leaf.mass = 0.4, 700 * 2 * half * edge * self.thickness
            paper = looks.Look(((0.96, 0.94, 0.85), (0.72, 0.85, 0.95))[n % 2], gloss=0.1)
            leaf.box((2 * half, edge - _GUTTER, self.thickness), (0, -(edge + _GUTTER) / 2, z), paper)
            for page, up in ((2 * n + 1, 1), (2 * n + 2, -1)):
                place = 0, -edge / 2, z + up * (self.thickness / 2 - 0.00035)
                leaf.label(str(page), (0.06, 0.06), place, (0, 0, up), X, paper)
            self.leaves.append(leaf)


@family(
    horizon=90,
    levels={
        "board": {"robot": "ability", "thickness": 0.004},
        "card": {"robot": "shadow", "thickness": 0.002},
    },
)
def turn_page(scene: Scene, draw: Draw, thickness: float) -> Goal:
    table, forward = bench(scene, (0.52, 0, 0.03), 0.56), draw.choice(True, False)
    book = Book(draw.uniform(0.11, 0.15), thickness, draw.choice(3, 4, 5), forward)
    scene.add(book, (draw.around(0.53, 0.04), draw.around(0, 0.04)), draw.around(0, 0.3), table.top)
    close_up(
        scene,
        "the edges of the leaves",
        (0.53, 0.13 * (-1 if forward else 1), 0.02),
        (1, -0.5 if forward else 0.5, 0.4),
        30,
    )
    leaf = book.leaves[book.read - (not forward)]
    others = [(other, math.pi * (n < book.read)) for n, other in enumerate(book.leaves) if other is not leaf]

    def turned(by: float) -> Between:
        return at(leaf, low=degrees(by)) if forward else at(leaf, high=degrees(180 - by))

    def stirred(world: KitWorld) -> float:
        return max(abs(world.position(other) - start) for other, start in others)

    lifted = stage("lift the leaf", "open", "mechanism", turned(20), on=leaf)
    over = stage("take it past upright", "open", "mechanism", turned(100), on=leaf, after=lifted)
    flat = stage("let it lie flat", "place", "mechanism", turned(177), Left(leaf), on=leaf, after=over, lasting=True)
    second = Between(scene.measure("angle by which any other leaf has turned", stirred), degrees(8), unit="rad")
    side, way = ("right", "forward") if forward else ("left", "back")
    text = (
        f"Turn exactly one page of the open board book. It is read from the hand's side of the table: go one page {way}"
        f", by turning the top leaf on the reader's {side} and no other. The leaves are stiff, and are named by their "
        "page numbers. A leaf's angle is 0 when it lies on the right, and 180 degrees on the left. The book is loose."
    )
    fouls = [Foul("turned a second leaf", second), *mishaps(scene, standing=[book])]
    return Goal(text, [lifted, over, flat], fouls)
