"""Where the hands work: a table under a hand on its stage, or a stand for a hand whose wrist is locked."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from efe_sim import kit
from efe_sim.kit import Prop, Room, Scene, geometry, looks
from efe_sim.kit.furniture import Table
from efe_sim.kit.geometry import Vector, X, Y
from efe_sim.world import Array

TOP = 0.75  # The table's.
DARK = looks.Look((0.2, 0.21, 0.23), gloss=0.3)
BRASS = looks.Look((0.85, 0.68, 0.25), gloss=0.7)
CRADLES = {  # How far the fingers dip, where things lie in the palm's frame, and the joints.
    "leap-fixed": (
        0.3,
        (0.04, 0, 0.016),
        [0.5, -0.5, 0.7, 0.3, 0.4, 0, 0.7, 0.3, 0.5, 0.5, 0.7, 0.3, 0.7, 0.9, 0.7, 0.6],
    ),
    "shadow-fixed": (
        0.15,
        (0.05, 0, 0.002),
        [-0.1, 0.3, 0.5, 0, 0.2, 0.5, 0, 0.2, 0.5, 0.1, -0.2, 0.4, 0.5, 0, 0.6, 0, 0.2, 0.4],
    ),
}
_TABLE = looks.OAK.tinted((0.88, 0.78, 0.62))


def family(horizon: float, levels: Mapping[str, Mapping[str, Any]], hide_success: bool = False) -> Callable[..., Any]:
    """With the suite's resets and settings. Each level names its robot."""
    return kit.family(
        "leap", horizon, levels, resets=20, hide_success=hide_success, settings=("privileged", "standard")
    )


def bench(scene: Scene, focus: Vector = (0.5, 0, 0.05), reach: float = 0.62) -> Table:
    """Hands start palm down, behind the work. Three cameras look at `focus`, over the table's top, from `reach`."""
    table, robot = _table(scene), scene.robot
    stages = [(0.22, 0, 0.2, 0, 0, math.pi)] * len(robot.arms)
    scene.place_robot(on=table.top, joints=[*np.ravel(stages), *[0] * len(robot.limbs)])
    at = np.add(focus, (0, 0, TOP))
    scene.camera("front", "facing the hand across the work", at + reach * geometry.unit((1, 0.35, 0.75)), at, 48)
    scene.camera("side", "on the +y side of the work", at + reach * geometry.unit((-0.15, 1, 0.6)), at, 48)
    scene.camera("top", "above the work; +x is up and +y is left", np.add(at, (0, 0, reach + 0.08)), at, 48, X)
    return table


def close_up(scene: Scene, of: str, at: Vector, toward: Vector, fovy: float = 24) -> None:
    """From 30 cm `toward` a place over the table's top."""
    place = np.add(at, (0, 0, TOP))
    scene.camera("close", f"a close-up of {of}", place + 0.3 * geometry.unit(toward), place, fovy)


@dataclass
class Fixture(Prop):
    """An empty prop that is fixed to the table, to be given shapes."""

    name: str
    loose = False

    def build(self) -> None:
        pass


def stand(scene: Scene, height: float, turn: Array, focus: Vector, joints: Sequence[float] | None = None) -> Array:
    """The pose of the palm of a fixed hand, which is returned. Cameras look at `focus`, in the palm's frame."""
    table, palm = _table(scene), geometry.pose((0.4, 0, TOP + height), turn)
    scene.place_robot(palm[:3, 3], joints=joints)
    scene.spec.body("mount").quat = turn
    x, y, z = geometry.apply(palm, (-0.08 if "leap" in scene.robot.name else -0.27, 0, -0.03))
    post = scene.add(Fixture("stand"), (x - 0.04, y), on=table.top)
    shape = partial(post.block, look=looks.STEEL, solid=False)
    shape((-0.015, -0.025, 0), (0.015, 0.025, z - TOP + 0.015))
    shape((0, -0.025, z - TOP - 0.015), (0.06, 0.025, z - TOP + 0.015))
    shape((-0.05, -0.06, 0), (0.05, 0.06, 0.012))
    at, (lift, fovy) = geometry.apply(palm, focus), (0.9, 40) if palm[2, 2] > 0 else (0.42, 50)
    for name, about, toward in (
        ("front", "facing the fingers", (1, 0.45, lift)),
        ("left", "on the hand's +y side", (-0.2, 1, lift)),
        ("right", "on the hand's -y side", (0, -1, lift)),
    ):
        scene.camera(name, about, at + 0.34 * geometry.unit(toward), at, fovy)
    return palm


def cradle(scene: Scene) -> Array:
    """A fixed hand that is cupped, palm up. Returns the palm's pose, moved to the hollow where things lie."""
    dip, hollow, joints = CRADLES[scene.robot.name]
    palm = stand(scene, 0.15, geometry.turn(Y, dip), np.add(hollow, (0, 0, 0.02)), joints)
    return geometry.pose(geometry.apply(palm, hollow), geometry.turn(Y, dip))


def _table(scene: Scene) -> Table:
    scene.add(Room(floor=looks.TILES))
    return scene.add(Table((-0.1, 1.0), (-0.65, 0.65), TOP, _TABLE))
