"""Square a thing up with two edges of a low table, at the pictured gaps. The book is too wide to grasp."""

from dataclasses import dataclass

from efe_sim.kit import Draw, Goal, Handle, Prop, Scene, family, looks, workbench
from efe_sim.kit.furniture import Table
from efe_sim.kit.geometry import X, Z
from efe_sim.suites.spatial.parts import RULES, pictured


@dataclass
class Titled(Prop):
    """A box with a title on top, which tells its ends apart. Its origin is its centre."""

    name: str
    size: tuple[float, float, float]
    title: str
    colour: str
    mass: float | None
    friction = 0.2

    def build(self) -> None:
        length, width, height = self.size
        self.box(self.size, look=looks.plastic(self.colour))
        self.label(self.title, (0.7 * length, 0.25 * length), (0, 0, height / 2), Z, (0, 1, 0))
        if self.name == "book":
            pages = length + 0.002, width - 0.003, height - 0.005
            self.box(pages, (0, -0.0025, 0), looks.ENAMEL, solid=False)
        self.handle = Handle((0, 0, 0), X)


@family(
    robot="panda",
    horizon=150,
    levels={"carton": {"robot": "gen3"}, "book": {"book": True}, "other-view": {"book": True, "other_view": True}},
    **RULES,
)
def align_edges(scene: Scene, draw: Draw, book: bool = False, other_view: bool = False) -> Goal:
    bench = workbench(scene, looks.STONE)
    low = Table((-0.17, 0.17), (-0.23, 0.23), 0.1, looks.OAK, "low table")
    low.friction = 0.2
    scene.add(low, (draw.around(0.48, 0.015), draw.around(0, 0.1)), draw.around(0, 0.3), bench.top)
    low.box((0.008, 0.461, 0.036), (0.1665, 0, 0.0825), looks.plastic("white"), solid=False)
    size, title, mass = ((0.2, 0.14, 0.025), "ATLAS", 0.4) if book else ((0.12, 0.05, 0.04), "TEA", 0.12)
    thing = Titled("book" if book else "carton", size, title, draw.choice("red", "green", "blue"), mass)
    heading = draw.choice(-1, 1) * draw.uniform(0.4, 1.15)
    scene.add(thing, (draw.around(0, 0.02), draw.around(0, 0.03), size[2] / 2), heading, low.top)
    x, y, z = low.start[:3, 3]
    scene.camera("close", "looking down at the low table", (x + 0.45, y, z + 0.75), (x, y, z + 0.1), 40)
    scene.secret = low, thing
    sides = " x ".join(f"{100 * side:g}" for side in size)
    text = (
        f"Move and turn the {thing.name} ({sides} cm), so that it lines up with two edges of the low wooden table. "
        "The table is 34 x 46 cm, and has one white edge."
    )
    return pictured(text, "close", other_view, [thing])
