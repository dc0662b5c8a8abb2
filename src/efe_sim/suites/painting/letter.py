"""Write capital letters with a pen: a word with a felt pen, or two lines with a pen that has to be dipped."""

from efe_sim.kit import Draw, Goal, Scene, family
from efe_sim.suites.painting import tools
from efe_sim.suites.painting.desk import RULES, Desk


@family(horizon=150, levels={"word": {"lines": 1}, "two-lines": {"lines": 2, "horizon": 240}}, **RULES)
def letter(scene: Scene, draw: Draw, lines: int, **_: object) -> Goal:
    return Desk(scene, draw, tools.FELT_PEN if lines == 1 else tools.DIP_PEN).goal("Write the letters in the picture.")
