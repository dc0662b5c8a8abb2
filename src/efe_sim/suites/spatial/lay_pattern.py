"""Lay coloured bars on a gridded mat, in the pictured places and directions. One bar is spare."""

from efe_sim.kit import Draw, Goal, Scene, family, workbench
from efe_sim.suites.spatial.parts import COLOURS, GRID, RULES, Block, mat_and_blocks, pictured


@family(
    robot="panda",
    horizon=240,
    levels={
        "three": {"count": 3},
        "five": {"count": 5, "robot": "fr3"},
        "other-view": {"count": 5, "other_view": True},
    },
    **RULES,
)
def lay_pattern(scene: Scene, draw: Draw, count: int, other_view: bool = False) -> Goal:
    table = workbench(scene)
    bars = [Block(f"{colour} bar", colour, (0.06, 0.025, 0.025)) for colour in draw.shuffled(COLOURS)[: count + 1]]
    mat = mat_and_blocks(scene, draw, table, bars)
    x, y, z = mat.start[:3, 3]
    scene.camera("mat", "looking down at the mat", (x + 0.42, y, z + 0.62), (x, y, z), 38)
    scene.secret = mat, bars
    return pictured(f"Lay {count} of the bars (6 x 2.5 x 2.5 cm) on the mat. {GRID}", "mat", other_view, bars)
