"""Paint a figure in flat colours from three pots, rinsing in between. At the last level some colours must be mixed."""

from efe_sim.kit import Draw, Goal, Scene, family
from efe_sim.suites.painting import tools
from efe_sim.suites.painting.desk import RULES, Desk


@family(
    horizon=300,
    levels={"boat": {"figure": "boat"}, "house": {"figure": "house"}, "mixed": {"figure": "house", "mixing": True}},
    **RULES,
)
def flat_colour(scene: Scene, draw: Draw, **_: object) -> Goal:
    return Desk(scene, draw, tools.PAINT_BRUSH).goal("Paint the picture, in the same colours.")
