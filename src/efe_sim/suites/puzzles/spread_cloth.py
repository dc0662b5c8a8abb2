"""Spread a crumpled napkin flat. It is crumpled in simulation before the start, by tosses that the seed draws.

The napkin is the same proxy as in `fold-cloth`.
"""

import math
from functools import partial

import numpy as np

from efe_sim.kit import Draw, Goal, Scene, dropped, family, stage
from efe_sim.kit.cloth import Cloth, Shaped, flat
from efe_sim.kit.soft import Lying, close_bench, up
from efe_sim.kit.touch import Gripped
from efe_sim.kit.world import KitWorld


@family(
    robot="panda",
    horizon=60,
    levels={
        "rumpled": {"gathered": 0.8, "within": 0.025},
        "heap": {"gathered": 0.7, "within": 0.02, "robot": "panda-pair", "horizon": 90},
    },
)
def spread_cloth(scene: Scene, draw: Draw, gathered: float, within: float) -> Goal:
    table, colour = close_bench(scene), draw.choice("green", "blue", "red")
    at = draw.around(0.48, 0.02), draw.around(0, 0.05)
    cloth = scene.add(Cloth(draw.uniform(0.26, 0.29), colour, gauge=0.0007), at, draw.heading(), table.top)
    scene.preparations.append(partial(_crumple, cloth, draw, gathered))

    taken = stage("take hold of the cloth", "pick up", "relation", Gripped(cloth), on=cloth)
    square = Shaped(cloth, "a flat square, either side up", [cloth.places, cloth.places.conj()], within)
    conditions = square, flat(cloth, 0.015), Lying(cloth)
    spread = stage("spread it flat", "place", "material", *conditions, on=cloth, after=taken, lasting=True)
    text = (
        f"Spread the crumpled cloth flat, with no fold or ridge left in it. It is a square of {cloth.side * 100:.1f} "
        f"cm and 4 mm thick, {colour} with a white hem on its front and the reverse on its back. It may end up "
        "anywhere on the table."
    )
    return Goal(text, [taken, spread], [dropped(cloth)])


def _crumple(cloth: Cloth, draw: Draw, gathered: float, world: KitWorld) -> None:
    """Until its settled radius of gyration is this share of a flat cloth's. After six tosses less will do."""
    bodies = world.soft[cloth.name]
    for toss in range(30):
        seen = cloth.points(world)[:, :2] @ (1, 1j)
        if seen.std() < (gathered if toss < 6 else 0.85) * cloth.places.std():
            return
        out = seen - seen.mean()
        corner = draw.choice(*sorted(cloth.corners, key=lambda corner: -abs(out[corner]))[:2])
        ruck = int(np.abs(out + out[corner] * draw.uniform(0.3, 0.6) * np.exp(1j * draw.around(0, 1.5))).argmin())
        moves = -out[[corner, ruck]] * (draw.uniform(1.0, 1.3) * np.exp(1j * draw.around(0, 0.35)), 0.6)
        held = bodies[[corner, ruck]]
        starts, shifts = (
            world.data.xpos[held],
            np.column_stack([moves.real, moves.imag, (0, 0)]) @ cloth.start[:3, :3].T,
        )
        for share in np.linspace(0, 1, 90):
            pull = starts + share * shifts + up(0.055 * math.sin(2.7 * share)) - world.data.xpos[held]
            world.data.xfrc_applied[held, :3] = 6 * pull - 0.03 * world.data.cvel[held, 3:]
            world.simulate(1)
        world.data.xfrc_applied[:] = 0
        world.simulate(90)
    raise ValueError("the cloth keeps falling flat")
