"""With the wrist locked, roll a cube in the palm until a named face is up and another looks forward."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from efe_sim.conditions import Between
from efe_sim.kit import Draw, Goal, Prop, Scene, degrees, geometry, looks, stage
from efe_sim.kit.geometry import Z
from efe_sim.kit.touch import Hit
from efe_sim.kit.world import KitWorld
from efe_sim.stages import Stage
from efe_sim.suites.dexterity.bench import cradle, family
from efe_sim.suites.dexterity.holds import spilled
from efe_sim.world import Array

_NORMALS = np.array([(0, 0, 1), (1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0), (0, 0, -1)], float)
_AHEAD = {1: 5, 2: 1, 3: 0, 4: 1}  # The face at +x, once a quarter turn from the start has brought a side to the top.


@dataclass
class Cube(Prop):
    """Its origin is its centre."""

    side: float
    colours: Sequence[str]  # The top's, the four sides' and the bottom's.
    wanted: Sequence[int]  # The faces to be shown, in turn.
    ahead: int  # The face that is to look along +x at the end.
    name: str = "cube"
    mass: float | None = 0.08

    def build(self) -> None:
        self.box((self.side,) * 3, look=looks.Look((0.55, 0.55, 0.55)))
        for normal, colour in zip(_NORMALS, self.colours, strict=True):
            size = np.where(normal, 0.0006, self.side - 0.005)
            self.box(size, normal * self.side / 2, looks.plastic(colour), solid=False)

    def normal(self, face: int) -> Array:
        return _NORMALS[face]


@family(
    horizon=60,
    levels={
        "quarter-turn": {"robot": "leap-fixed", "side": 0.06, "faces": 1},
        "three-faces": {"robot": "leap-fixed", "side": 0.06, "faces": 3},
        "shadow": {"robot": "shadow-fixed", "side": 0.046, "faces": 1},
    },
    hide_success=True,
)
def reorient_cube(scene: Scene, draw: Draw, side: float, faces: int) -> Goal:
    hollow, first = cradle(scene), draw.choice(1, 2, 3, 4)
    colours = draw.shuffled(["red", "yellow", "green", "blue", "purple", "white"])
    wanted = [first, 5, draw.choice(*{1, 2, 3, 4} - {first})][:faces]
    ahead = _AHEAD[wanted[-1]]
    cube = scene.add(Cube(draw.around(side, 0.003), colours, wanted, ahead))
    cube.start = hollow @ geometry.pose((0, 0, cube.side / 2), geometry.turn(Z, draw.around(0, 0.25)))
    cube.body.pos, cube.body.quat = cube.start[:3, 3], geometry.quaternion(cube.start)

    def shown(face: int, within: float, axis: int = 2) -> Between:
        def angle(world: KitWorld) -> float:
            return math.acos(min(max(world.pose(cube)[axis, :3] @ _NORMALS[face], -1), 1))

        name = f"angle between {'straight up' if axis else '+x'} and the way that the {colours[face]} face looks"
        return Between(scene.measure(name, angle), high=degrees(within), unit="rad", of=cube.name)

    stages: list[Stage] = [stage("tip the cube", "regrasp", "pose", shown(first, 45), on=cube)]
    for face in wanted:
        name = "show the face" if faces == 1 else f"show face {len(stages)}"
        stages.append(stage(name, "adjust pose", "pose", shown(face, 15), on=cube, after=stages[-1]))
    kept = shown(wanted[-1], 15), shown(ahead, 25, axis=0), Hit([cube])
    stages.append(stage("hold it there", "stabilise", "pose", *kept, on=cube, after=stages[-1], lasting=True))
    turns = ", then ".join(f"its {colours[face]} face" for face in wanted)
    text = (
        f"Turn the cube in the hand to bring {turns} to the top. Keep it there, with its {colours[ahead]} face toward "
        "+x, the way that the open fingers point. The hand is fixed palm up."
    )
    return Goal(text, stages, [spilled(cube)])
