"""Drawers, the microwave's door, the stove's knob, and dragging a plate. Each function gives ways to try."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from efe_sealed.planning.hands import UP, Hand, about, down
from efe_sealed.suites.libero.carrying import travel
from efe_sim.suites.libero.world import LiberoWorld
from efe_sim.world import Array

type Ways = Iterator[Callable[[], None]]


def pulls(hand: Hand, world: LiberoWorld, joint: str) -> Ways:
    def pull(tilt: float) -> None:
        handle, out = _handle(world, joint)
        turn = about("x", -tilt * out[1]) * down()
        travel(hand, world, handle + 0.07 * out + 0.08 * UP, turn)
        hand.grasp(handle, turn, 0.75, back=0.05)
        hand.shift(0.158 * out, seconds=1.2)
        hand.grip(0.75)
        hand.shift(0.04 * out + 0.01 * UP, within=0.01)
        hand.shift(0.15 * UP, within=0.02)
        hand.go(turn=down(), within=0.02)

    return (partial(pull, tilt) for tilt in (75, 85, 65))


def pushes(hand: Hand, world: LiberoWorld, joint: str) -> Ways:
    def push(tilt: float) -> None:
        handle, out = _handle(world, joint)
        turn = about("x", -tilt * out[1]) * down(90)
        hand.aim(grip=0)
        travel(hand, world, handle + 0.04 * out, turn)
        hand.go(handle + 0.04 * out)
        hand.go(handle + (world.data.joint(joint).qpos - 0.02) * out, seconds=1.5)

    return (partial(push, tilt) for tilt in (40, 55, 25))


def swings(hand: Hand, world: LiberoWorld, joint: str) -> Ways:
    def swing(radius: float) -> None:
        hinge = world.data.joint(joint)
        angles = np.linspace(np.degrees(hinge.qpos.item()) - 8, 14, 9)
        path = [hinge.xanchor + about("z", angle).apply([radius, -0.05, 0.075]) for angle in angles]
        hand.aim(grip=0)
        travel(hand, world, path[0], down())
        for point in path:
            hand.go(point, within=0.02)
        hand.go(seconds=0.5)

    return (partial(swing, radius) for radius in (0.18, 0.13))


def twists(hand: Hand, world: LiberoWorld, joint: str) -> Ways:
    def twist() -> None:
        knob = world.data.joint(joint).xanchor + 0.035 * UP
        travel(hand, world, knob, down())
        hand.grasp(knob, down(), back=0.04)
        hand.go(turn=down(50), seconds=1.0)
        hand.go(seconds=0.5)
        hand.grip(1)

    yield twist


def drags(hand: Hand, world: LiberoWorld, thing: str, target: str) -> Ways:
    def drag(height: float) -> None:
        origin, goal = world.data.xpos[world.bodies[thing]], np.array(world.read().quantities[target])
        hand.aim(grip=0)
        travel(hand, world, origin, down())
        hand.go(origin + height * UP)
        for _ in range(3):
            hand.shift((goal - origin) * (1, 1, 0), seconds=2.0)

    return (partial(drag, height) for height in (0.008, 0.0, -0.01))


def _handle(world: LiberoWorld, joint: str) -> tuple[Array, Array]:
    """The middle of a drawer's handle, and the direction in which it opens."""
    out = -world.data.joint(joint).xaxis
    own = world.model.geom_bodyid == world.model.joint(joint).bodyid
    places = world.data.geom_xpos[own & (world.model.geom_group == 0)]
    return places[np.argmax(places @ out)], out
