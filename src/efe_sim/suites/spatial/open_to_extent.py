"""Open a box's lid, or each of three drawers, as far as in the picture."""

import math

from efe_sim.kit import Draw, Goal, Scene, family, looks, workbench
from efe_sim.kit.containers import LiddedBox
from efe_sim.kit.furniture import Chest
from efe_sim.suites.spatial.parts import COLOURS, RULES, pictured


@family(
    robot="gen3",
    horizon=180,
    levels={"lid": {"lid": True, "robot": "panda"}, "drawers": {}, "other-view": {"other_view": True}},
    **RULES,
)
def open_to_extent(scene: Scene, draw: Draw, lid: bool = False, other_view: bool = False) -> Goal:
    table, side = workbench(scene, looks.WALNUT, depth=1.25, width=1.5), draw.choice(-1, 1)
    if lid:
        box = LiddedBox(size=(0.14, 0.2, 0.07), look=looks.plastic(draw.choice(*COLOURS)), loose=False)
        where = draw.around(0.5, 0.03), side * draw.uniform(0.05, 0.25)
        scene.add(box, where, math.pi + draw.around(0, 0.4), table.top)
        scene.secret, focus, text = [box.lid], (*where, 0.85), "Open the box's lid as far as in the picture."
    else:
        chest = Chest(["top drawer", "middle drawer", "bottom drawer"], depth=0.32, raised=0.02, look=looks.OAK)
        where = draw.around(0.74, 0.02), side * draw.around(0.36, 0.04)
        scene.add(chest, where, math.pi + side * draw.around(0.05, 0.12), table.top)
        scene.secret, focus = chest.drawers[::-1], (where[0] - 0.2, where[1], 0.92)
        text = "Pull each of the three drawers out as far as in the picture."
    eye = focus[0] - 0.25, focus[1] + side * 0.8, focus[2] + 0.25
    scene.cameras = {}
    scene.camera("close", "to one side of the work", eye, focus, 28 if lid else 42)
    scene.camera("room", "beside the robot", (-0.1, -0.85 * side, 1.5), (0.5, 0.15 * side, 0.87), 48)
    return pictured(f"{text} Only what opens can move, and it stays as it is left.", "close", other_view)
