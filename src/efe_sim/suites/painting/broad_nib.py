"""Write with a broad nib, whose angle has to be read from the thick and thin lines. It may change with each letter."""

from efe_sim.kit import Draw, Goal, Scene, family
from efe_sim.suites.painting import tools
from efe_sim.suites.painting.desk import RULES, Desk


@family(horizon=180, levels={"one-angle": {"angles": 1}, "three-angles": {"angles": 3}}, **RULES)
def broad_nib(scene: Scene, draw: Draw, **_: object) -> Goal:
    return Desk(scene, draw, tools.BROAD_NIB).goal(
        "Write the letters in the picture, with the same thick and thin lines."
    )
