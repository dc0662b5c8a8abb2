"""Build a tower of cubes and planks. The picture is taken along it, so that the far cubes are mostly hidden."""

from efe_sim.kit import Draw, Goal, Scene, family, workbench
from efe_sim.suites.spatial.parts import COLOURS, GRID, RULES, Block, mat_and_blocks, pictured

CUBE, PLANK = (0.04, 0.04, 0.04), (0.14, 0.04, 0.016)


@family(
    robot="panda",
    horizon=360,
    levels={
        "one-storey": {"storeys": 1},
        "two-storeys": {"storeys": 2},
        "other-view": {"storeys": 2, "other_view": True, "robot": "fr3"},
    },
    **RULES,
)
def build_tower(scene: Scene, draw: Draw, storeys: int, other_view: bool = False) -> Goal:
    table = workbench(scene)
    cubes = [Block(f"{colour} cube", colour, CUBE) for colour in draw.shuffled(COLOURS)[: 2 * storeys + 2]]
    planks = [Block(f"{colour} plank", colour, PLANK) for colour in ("white", "black")]
    mat = mat_and_blocks(scene, draw, table, [*planks, *cubes])
    x, y, z = mat.start[:3, 3]
    scene.camera("low", "low down, facing the mat", (x + 0.7, y, z + 0.27), (x, y, z + 0.04), 28)
    scene.secret = mat, cubes, planks
    text = f"Build the tower on the mat, from 4 cm cubes and 14 x 4 x 1.6 cm planks. Some are spare. {GRID}"
    return pictured(text, "low", other_view, [*cubes, *planks])
