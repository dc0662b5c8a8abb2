"""Pick up a spatula and flip a pancake on a griddle. The pancake is stiff, a proxy."""

from dataclasses import dataclass

from efe_sim.conditions import Raised, Touching
from efe_sim.kit import Draw, Goal, Prop, Scene, degrees, looks, stage
from efe_sim.kit.predicates import Inside, Left, Tilted
from efe_sim.suites.dexterity.bench import DARK, Fixture, bench, close_up, family
from efe_sim.suites.dexterity.holds import bare_hand, mishaps, pick_up, spilled

PLATE, HALF = 0.03, (0.11, 0.16)  # The griddle's height, and half of its sides.


class Spatula(Prop):
    """Its blade is toward +y. The part `blade` has its origin under the middle of its front edge."""

    name, mass = "spatula", 0.04
    width, grip = 0.022, (0, -0.02, 0.046)

    def build(self) -> None:
        self.block((-0.011, -0.085, 0.035), (0.011, 0.025, 0.057), looks.plastic("red"))
        self.rod(0.003, (0, 0.025, 0.045), (0, 0.062, 0.004), looks.CHROME)
        self.blade = blade = self.part("spatula's blade", (0, 0.145, 0))
        blade.mass = 0.02
        blade.block((-0.04, -0.085, 0), (0.04, 0, 0.0012), looks.STEEL, friction=0.25)


@dataclass
class Pancake(Prop):
    radius: float
    name: str = "pancake"
    mass: float | None = 0.035
    friction = 0.3

    def build(self) -> None:
        r = self.radius
        lower = [(0, 0), (r - 0.009, 0), (r - 0.003, 0.002), (r, 0.0045)]
        upper = [(a, 0.009 - z) for a, z in reversed(lower)]
        self.lathe([*lower, *upper[1:]], seen=False)
        self.lathe(lower, look=looks.Look((0.62, 0.32, 0.08), gloss=0.1), solid=False)
        self.lathe(upper, look=looks.Look((0.98, 0.9, 0.65), gloss=0.1), solid=False)


@family(
    horizon=120, levels={"small": {"robot": "shadow", "radius": 0.04}, "large": {"robot": "ability", "radius": 0.055}}
)
def flip_pancake(scene: Scene, draw: Draw, radius: float) -> Goal:
    table = bench(scene, (0.52, 0, 0.05), 0.7)
    close_up(scene, "the griddle", (0.58, 0.12, 0.05), (1, 0.1, 0.45), 46)
    at, heading = (draw.around(0.38, 0.02), draw.around(-0.27, 0.02)), draw.around(-0.5, 0.3)
    spatula, rest = scene.add(Spatula(), at, heading, table.top), scene.add(Fixture("rest"), at, heading, table.top)
    rest.block((-0.015, -0.083, 0), (0.015, -0.068, 0.035), looks.ENAMEL)
    griddle = scene.add(
        Fixture("griddle"), (draw.around(0.58, 0.03), draw.around(0.1, 0.02)), draw.around(0, 0.25), table.top
    )
    (x, y), griddle.friction = HALF, 0.55
    griddle.block((0.01 - x, 0.01 - y, 0), (x - 0.01, y - 0.01, PLATE - 0.01), looks.STEEL)
    griddle.open_box((-x, -y, PLATE), (x, y, PLATE + 0.012), DARK, wall=0.01)
    top = griddle.region("on the griddle", (-x - 0.001, -y - 0.001, PLATE), (x + 0.001, y + 0.001, PLATE + 0.012))
    pancake = scene.add(Pancake(draw.around(radius, 0.003)), (draw.around(0, 0.04), draw.around(0.04, 0.03)), on=top)

    taken = pick_up(spatula)
    borne = Touching(pancake.name, spatula.blade.name), Raised(pancake.name, 0.02), Tilted(pancake, most=degrees(20))
    lifted = stage("lift the pancake", "pick up", "relation", *borne, on=spatula, after=taken)
    over = Tilted(pancake, least=degrees(170)), Inside(pancake, top), Left(pancake)
    flipped = stage("flip the pancake", "adjust pose", "pose", *over, on=spatula, after=lifted, lasting=True)
    fouls = [bare_hand("touched something hot", pancake, griddle), spilled(pancake), *mishaps(scene, [spatula])]
    text = (
        "Pick up the red-handled spatula, lift the pale pancake with it, and turn it over on the griddle so that it "
        "lies flat with its brown side up. The griddle is fixed, and hot. The pancake does not bend."
    )
    return Goal(text, [taken, lifted, flipped], fouls)
