"""Add tubes to a centrifuge's rotor so that it balances. Five or seven tubes balance only as a triangle and pairs.

The rotor is braked, and its buckets are upright. Balance is worked out from the tubes' masses; it is never spun.
"""

import math
from dataclasses import dataclass

import numpy as np

from efe_sim.conditions import Between
from efe_sim.kit import Draw, Foul, Goal, Prop, Scene, dropped, family, looks, stage
from efe_sim.kit.geometry import X, Z
from efe_sim.kit.world import KitWorld
from efe_sim.suites.lab.ware import CASING, RULES, Rack, Tube, bench, overhead, sleeve
from efe_sim.world import Array

_RING, _DECK = 0.11, 0.07
# For each level: buckets; the buckets of each balanced group; which tubes of them are in at the start; and decoys.
_PATTERNS: dict[str, tuple[int, list[tuple[int, ...]], list[int], int]] = {
    "pair": (6, [(0, 3)], [0], 2),
    "five": (12, [(0, 4, 8), (1, 7)], [0, 1], 0),
    "seven": (12, [(0, 4, 8), (1, 7), (3, 9)], [0, 7, 3], 0),
}


@dataclass
class Centrifuge(Prop):
    buckets: int
    phase: float
    name: str = "centrifuge"
    loose = False

    def build(self) -> None:
        self.block((-0.16, -0.16, 0), (0.16, 0.16, _DECK - 0.01), CASING)
        self.label("CENTRIFUGE", (0.16, 0.03), (0.16, 0, 0.03), X)
        self.rotor = rotor = self.part("rotor", (0, 0, _DECK))
        rotor.cylinder(_RING + 0.03, (0, 0, -0.01), (0, 0, 0), looks.plastic((0.2, 0.21, 0.24)), solid=False)
        rotor.block((-0.13, -0.13, -0.012), (0.13, 0.13, 0), seen=False)
        rotor.cylinder(0.022, (0, 0, 0), (0, 0, 0.025), looks.CHROME)
        self.places = []
        for index in range(self.buckets):
            angle = self.phase + index * math.tau / self.buckets
            out = np.array([math.cos(angle), math.sin(angle), 0])
            self.places.append(sleeve(rotor, _RING * out, looks.STEEL))
            rotor.label(str(index + 1), (0.018, 0.018), 0.6 * _RING * out, Z, X)


@family(robot="panda", horizon=120, hide_success=True, levels={name: {"pattern": name} for name in _PATTERNS}, **RULES)
def load_centrifuge(scene: Scene, draw: Draw, pattern: str) -> Goal:
    (buckets, groups, loaded, decoys), table, side = _PATTERNS[pattern], bench(scene), draw.choice(-1, 1)
    at = draw.around(0.52, 0.03), side * draw.around(0.16, 0.03)
    machine = scene.add(Centrifuge(buckets, draw.heading()), at, draw.around(0, 0.2), table.top)
    volumes = draw.shuffled([20, 30, 40, 50])
    volumes = volumes[:1] * 4 if pattern == "five" else volumes
    wanted = {bucket: volume for group, volume in zip(groups, volumes, strict=False) for bucket in group}
    way = draw.choice(-1, 1)
    waiting: list[tuple[int, int | None]] = [
        (volume, way * bucket) for bucket, volume in wanted.items() if bucket not in loaded
    ]
    waiting = draw.shuffled([*waiting, *((volume, None) for volume in volumes[1 : 1 + decoys])])
    beside = draw.around(0.52, 0.03), -side * draw.around(0.2, 0.03)
    rack = scene.add(Rack(["white"] * len(waiting)), beside, draw.around(0, 0.3), table.top)
    overhead(scene, "rotor", machine.rotor.start[:3, 3], 0.55, 40)
    overhead(scene, "rack", rack.start[:3, 3], 0.5, 40)

    def add(volume: int, place: Array) -> Tube:
        number = sum(isinstance(thing, Tube) for thing in scene.things.values()) + 1
        return scene.add(Tube(f"tube {number}", volume), place[:3, 3])

    first = [add(wanted[bucket], machine.places[way * bucket]) for bucket in loaded]
    spare = [add(volume, place) for (volume, _), place in zip(waiting, rack.places, strict=True)]
    scene.secret = [(tube, bucket) for tube, (_, bucket) in zip(spare, waiting, strict=True) if bucket is not None]
    tubes, floors = [*first, *spare], np.array(machine.places)[:, :3, 3]
    arms = floors - machine.rotor.start[:3, 3]

    def seats(world: KitWorld) -> Array:
        """Whether each tube stands in each bucket."""
        tips = world.data.xpos[[world.bodies[tube.name] for tube in tubes]]
        return np.linalg.norm(tips[:, None] - floors, axis=2) < 0.008

    def imbalance(world: KitWorld) -> float:
        return 1e5 * float(np.linalg.norm([tube.mass for tube in tubes] @ seats(world) @ arms))

    def touched(world: KitWorld) -> int:
        return sum((part, tube.name) in world.contacts() for tube in tubes for part in ("gripper", "robot"))

    count = scene.measure("number of tubes that stand in buckets", lambda world: seats(world).sum())
    places = range(len(first)), [way * bucket for bucket in loaded]
    moved = scene.measure(
        "number of the first tubes that are out of their buckets", lambda w: (~seats(w)[places]).sum()
    )
    added = stage("load a tube", "insert", "relation", Between(count, len(first) + 1, unit="", of="rotor"))
    conditions = (
        Between(count, len(wanted), len(wanted), ""),
        Between(scene.measure("imbalance", imbalance), high=20, unit="g cm"),
        Between(scene.measure("number of tubes that the robot touches", touched), high=0, unit=""),
    )
    balanced = stage("balance the rotor", "insert", "information", *conditions, after=added, lasting=True)
    text = (
        f"Add tubes from the rack to the centrifuge, until its rotor holds {len(wanted)} and is balanced. Leave the "
        "first tubes, which are in it already, where they are. A tube weighs 13 g, and a gram for each millilitre that "
        "is written on its cap. The imbalance is the length of the sum of each tube's mass times its bucket's offset "
        f"from the axis, which is {_RING * 100:g} cm long."
    )
    fouls = [Foul("took out one of the first tubes", Between(moved, 1, unit="")), *map(dropped, spare)]
    return Goal(text, [added, balanced], fouls)
