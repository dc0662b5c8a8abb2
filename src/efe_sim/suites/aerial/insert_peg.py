"""Push a peg into a hole in a wall, against a spring, and hover with it there.

At the `draught` level a gusty wind blows along the wall. It is a proxy: the same everywhere, and felt as drag.
"""

import math

from efe_sim.conditions import Touching, amount
from efe_sim.kit import Draw, Foul, Goal, Scene, family, flight, looks, stage
from efe_sim.kit.geometry import apply
from efe_sim.kit.holes import Hole, board
from efe_sim.kit.predicates import at
from efe_sim.kit.touch import Hit
from efe_sim.kit.world import KitWorld
from efe_sim.suites.aerial.wall_work import BOOM, tool, workplace
from efe_sim.world import Array

RECESS, HOME = 0.015, 0.035  # From the mouth to the plunger, and how far that is to be pushed.
_RADIUS, _DEPTH = 0.01, 0.07


@family(
    robot="x500",
    horizon=25,
    resets=3,
    levels={"loose": {"play": 0.008}, "tight": {"play": 0.002}, "draught": {"play": 0.003, "gusts": 0.8}},
)
def insert_peg(scene: Scene, draw: Draw, play: float, gusts: float = 0.0) -> Goal:
    partition, boom, fouls = workplace(scene, draw)
    peg = tool(boom, "peg")
    peg.rod(_RADIUS, (-0.1, 0, 0), (-_RADIUS, 0, 0), looks.plastic("red"), friction=0.15)
    block = partition.panel("block", draw.around(0, 0.12), draw.around(1.1, 0.15), _DEPTH + 0.01)
    block.friction = 0.15
    corners = (-0.07, -0.07, -_DEPTH - 0.01), (0.07, 0.07, 0)
    board(block, *corners, [Hole((0, 0), _RADIUS + play)], looks.plastic("yellow"), _DEPTH)
    scene.camera("hole", "near the block, above it", apply(block.start, (0.1, 0.3, 0.7)), block.start[:3, 3], 25)
    plunger = block.slide("plunger", (0, 0, -RECESS), (0, 0, -1), (0, 0.045), spring=15, rest=-0.02, damping=2)
    plunger.mass = 0.02
    plunger.cylinder(_RADIUS + play, (0, 0, -0.008), (0, 0, 0), looks.plastic("blue"))

    mean, waves = gusts * draw.choice(-1, 1), [(draw.uniform(0.6, 1.0) * n, draw.heading()) for n in (1, 2)]

    def draught(world: KitWorld) -> Array:
        speed = mean * (1 + sum(math.sin(rate * world.data.time + phase) for rate, phase in waves) / 3)
        return flight.wind_force(world, speed * block.start[:3, 0])

    scene.secret = draught
    if gusts:
        flight.push(scene, draught)

    flown = flight.take_off()
    entered = stage("enter the hole", "insert", "mechanism", Touching(peg.name, plunger.name), after=flown)
    pushed = at(plunger, HOME), flight.thrust(scene, 20)
    home = stage("push the peg home", "insert", "mechanism", *pushed, after=entered, lasting=True)
    text = (
        "Push the red peg into the hole in the yellow block on the partition, and hover with it there. The peg is "
        f"{amount(2 * _RADIUS)} across and the hole {amount(2 * (_RADIUS + play))}. A blue plunger, {amount(RECESS)} "
        f"inside, pushes back with up to 1 N. {'A gusty draught blows along the partition. ' * bool(gusts)}{BOOM}"
    )
    return Goal(text, [flown, entered, home], [*fouls, Foul("flew into the block", Hit([block]))])
