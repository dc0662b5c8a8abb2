"""Slide shelves down the grooves of a bookcase that lies on its back until they click, each where the instructions
show, and stand it up. The snap fit is a proxy: a spring resists the last 4 mm, and then a joint holds for good."""

from dataclasses import dataclass

from efe_sim.kit import Draw, Goal, Prop, Scene, degrees, family, geometry, looks
from efe_sim.kit.fits import Joined, Plug, Snap
from efe_sim.kit.geometry import X, Z
from efe_sim.kit.holes import tenon
from efe_sim.suites.assembly.manual import SEE, Manual, Step
from efe_sim.suites.assembly.workshop import BIRCH, COLOURS, PLAY, Bench, fitting, paint

DEPTH, THICK = 0.08, 0.01  # Of a shelf.
_BACK, _SIDE, _GROOVE, _PLINTH = 0.01, 0.008, 0.006, 0.03
_CLICK, _FORCE = 0.004, 10.0


@dataclass
class Shelf(Prop):
    """It stands on its back edge, with its faces toward x."""

    colour: str
    width: float
    mass, friction = 0.07, 0.3

    def __post_init__(self) -> None:
        self.name = f"{self.colour} shelf"

    def build(self) -> None:
        tenon(self, (THICK, self.width, DEPTH), paint(self.colour), 0.0025)
        self.plugs = [Plug(self), Plug(self, (0, 0, DEPTH), (0, 0, -1))]


@dataclass
class Case(Prop):
    """It lies on its back, with its plinth toward -x. `width` is between the floors of its grooves."""

    width: float
    spacing: float
    name, mass, friction = "case", 0.55, 0.5

    def build(self) -> None:
        y, front = self.width / 2, _BACK + DEPTH
        self.grooves = [(index - 1.5) * self.spacing for index in range(4)]
        x = self.end = 2.5 * self.spacing
        self.block((-x, -y, 0), (x, y, _BACK), looks.ENAMEL)
        self.block((x, -y - _SIDE, 0.0002), (x + THICK, y + _SIDE, front), BIRCH)
        self.block((-x - _PLINTH, -y - _SIDE, 0.0002), (-x, y + _SIDE, front), looks.WALNUT)
        ends = [-x, *(at + side * (THICK / 2 + PLAY) for at in self.grooves for side in (-1, 1)), x]
        for side in (-1, 1):
            self.block((-x, side * y, 0.0002), (x, side * (y + _SIDE), front), BIRCH)
            for low, high in zip(ends[::2], ends[1::2], strict=True):
                self.block((low, side * (y - _GROOVE), _BACK), (high, side * y, front), BIRCH, friction=0.3)
        for number, at in enumerate(self.grooves, 1):
            self.label(str(number), (0.024, 0.024), (at, 0, _BACK), Z, X)
            for a, b in ((a, b) for a in (-1, 1) for b in (-1, 1)):
                clip = at + a * (THICK / 2 + 0.003), b * y / 2, _BACK + 0.004
                self.box((0.004, 0.016, 0.008), clip, looks.plastic("black"), solid=False)
        self.snaps: list[Snap] = []
        self.wanted: list[tuple[Shelf, Snap]] = []


@family(
    robot="panda",
    horizon=120,
    levels={
        "one-shelf": {"count": 1},
        "two-shelves": {"count": 2, "robot": "aloha", "horizon": 150},
        "whole": {"count": 3, "robot": "fr3", "horizon": 240},
    },
)
def shelf(scene: Scene, draw: Draw, count: int) -> Goal:
    bench, width, whole = Bench(scene, draw), draw.uniform(0.14, 0.17), count == 3
    heading = draw.around(draw.choice(0, degrees(180)), 0.35)
    case = bench.middle(Case(width + 2 * PLAY, draw.uniform(0.054, 0.062)), heading)
    shelves = [Shelf(colour, width) for colour in draw.shuffled(COLOURS)[:count]]
    for side in range(min(count, 2)):
        bench.pack(shelves[side::2], side, (THICK + 2 * PLAY, width + 0.004), 0.025, 0.025)
    plugs = [plug for shelf in shelves for plug in shelf.plugs]
    case.snaps = [
        Snap(case, f"groove {number}", (at, 0, _BACK + _CLICK + 0.0008), plugs, _CLICK, force=_FORCE)
        for number, at in enumerate(case.grooves, 1)
    ]
    order = draw.shuffled(case.snaps)
    if scene.robot.name == "aloha":  # Each shelf's groove is on its own arm's side.
        order.sort(key=lambda snap: (case.start @ snap.frame)[0, 3] * shelves[0].start[0, 3], reverse=True)
        order = [order[draw.choice(0, 1)], order[draw.choice(2, 3)]]
    case.wanted = list(zip(shelves, order, strict=False))

    stages, steps = [], []
    for part, snap in case.wanted:
        clause = f"the {part.name} has clicked into the groove that the instructions show for it"
        stages += fitting(
            f"snap in the {part.name}", "assemble", [part], Joined(clause, [snap], [part]), alone=not whole
        )
        caption = f"The {part.name} into {snap.name}, until it clicks"
        steps.append(Step(caption, {part.name: snap.mate(part.plugs[0])}, 0.12))
    parts = [case, *shelves]
    if whole:
        done = bench.rests("stand the bookcase up", "the case stands on its dark plinth", parts, stages, X)
    else:
        done = bench.rests("let go", "the case lies on its back", parts, stages)

    ending = "Stand it on its plinth" if whole else "Leave it on its back"
    standing = geometry.facing((0, -1, 0), (-1, 0, 0)) if whole else geometry.UNTURNED
    manual = Manual("Bookcase", case, (0, 0, 0.045), steps, {}, ending, standing, (-0.2, -0.3, 0.55))
    text = (
        f"A small bookcase is being built on the workbench. Its wooden case lies on its back, free to slide, with four "
        f"numbered pairs of grooves. Fit {'the shelf that stands' if count == 1 else 'the shelves that stand'} in the "
        f"white packing, which is fixed to the workbench{', then stand the bookcase up' * whole}. {SEE} A shelf slides "
        f"down its grooves, either long edge first. Spring clips resist the last {_CLICK * 1000:g} mm with about "
        f"{1.5 * _FORCE:g} N and push it back, until it is level with the case's front: then it clicks, and cannot be "
        "taken out again."
    )
    return Goal(text, [*stages, done], bench.fouls(parts), pictures=manual.pictures)
