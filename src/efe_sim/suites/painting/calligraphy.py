"""Brush Chinese characters, whose strokes swell and taper with the pressure."""

from efe_sim.kit import Draw, Goal, Scene, family
from efe_sim.suites.painting import tools
from efe_sim.suites.painting.desk import RULES, Desk


@family(horizon=150, levels={"one": {"count": 1}, "two": {"count": 2}, "four": {"count": 4, "horizon": 240}}, **RULES)
def calligraphy(scene: Scene, draw: Draw, **_: object) -> Goal:
    return Desk(scene, draw, tools.INK_BRUSH).goal("Brush what is in the picture, with the same swelling strokes.")
