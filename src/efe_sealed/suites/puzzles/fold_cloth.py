"""Pinches the corner of each flap, carries it over on a low arc, and draws it on until the crease is on its line."""

import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills.pinching import Hands, Pinch
from efe_sim.kit.cloth import Cloth, folded
from efe_sim.kit.soft import up
from efe_sim.kit.world import KitWorld
from efe_sim.world import Array

_INSETS, _WIDTH = (0.015, 0.008, 0.022), 0.068
_HELD = 0.035  # From the corner to where the cloth leaves the fingers.


def solve(robot: Robot, world: KitWorld) -> None:
    hands, cloth = Hands(robot, world), world["cloth"]
    for done in range(len(cloth.creases)):
        for inset in _INSETS:  # A pinch may fail to gather any cloth.
            if _fold(hands, world, cloth, done, inset):
                break
    hands.wait(2)


def _fold(hands: Hands, world: KitWorld, cloth: Cloth, done: int, inset: float) -> bool:
    """Make the next fold, after so many, and say whether the fingers had the cloth."""
    crease, table = cloth.creases[done], cloth.start[2, 3]
    out, after = crease.beyond(cloth.places), folded(cloth.places, cloth.creases[: done + 1])[0]
    base, corner, radius = abs(after - cloth.places) < 1e-6, out.argmax(), out.max() - _HELD

    def look() -> tuple[Array, Array, complex]:
        """Where each vertex is and is to be, and the way over the crease. A pinch drags the whole cloth about."""
        seen, middle = world.points("cloth")[:, :2] @ (1, 1j), after[base].mean()
        turn = np.exp(1j * np.angle(np.vdot(after[base] - middle, seen[base])))
        return seen, seen[base].mean() + (after - middle) * turn, -crease.normal * turn

    def point(at: complex, height: float) -> Array:
        return np.array([at.real, at.imag, table + height])

    seen, _, way = look()
    start = point(seen[corner] + inset * way, 0.0015)
    hands.hold(Pinch([start, start + up(0.025)], float(np.angle(way)), _WIDTH))
    if held := bool(world.points("cloth")[corner, 2] > table + 0.012):
        _, wanted, way = look()
        line, low = wanted[corner] - out.max() * way, 0.016 + 0.004 * done
        arc = [(-0.6, 0.65 * radius), (0.3, 0.65 * radius), (0.8, low)]
        hands.carry([point(line + share * radius * way, height) for share, height in arc])
        end, flap = line + 0.8 * radius * way, (out > 0.01) & (out < 0.6 * radius)
        for _ in range(2):
            seen, wanted, _ = look()
            end += (wanted - seen)[flap].mean()
            hands.carry([point(end, low)], 0.1)
    hands.let_go()
    hands.wait(0.4)
    return held
