"""Draw figures in outline: one with a felt pen, or two with a dip pen, with light and heavy lines at the last level."""

from efe_sim.kit import Draw, Goal, Scene, family
from efe_sim.suites.painting import tools
from efe_sim.suites.painting.desk import RULES, Desk


@family(
    horizon=150,
    levels={
        "one-figure": {"figures": 1},
        "two-figures": {"figures": 2, "horizon": 240},
        "weighted": {"figures": 2, "weighted": True, "horizon": 240},
    },
    **RULES,
)
def line_drawing(scene: Scene, draw: Draw, figures: int, **_: object) -> Goal:
    return Desk(scene, draw, tools.FELT_PEN if figures == 1 else tools.DIP_PEN).goal(
        "Copy the line drawing in the picture."
    )
