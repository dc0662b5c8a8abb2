"""Paint hills in a thin wash, whose tones come from laying strokes over one another."""

from efe_sim.kit import Draw, Goal, Scene, family
from efe_sim.suites.painting import tools
from efe_sim.suites.painting.desk import RULES, Desk


@family(horizon=300, levels={"two-layers": {"layers": 2}, "four-layers": {"layers": 4}}, **RULES)
def tonal(scene: Scene, draw: Draw, **_: object) -> Goal:
    return Desk(scene, draw, tools.WASH_BRUSH).goal("Paint the picture, in the same tones.")
