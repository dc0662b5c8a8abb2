"""Conditions on what touches what."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from efe_sim.kit.things import Thing
from efe_sim.world import Reading

if TYPE_CHECKING:
    from efe_sim.kit.world import KitWorld


def listed(names: Sequence[str], word: str = "and") -> str:
    """As in "the cup, the jug and the tray"."""
    *most, last = (f"the {name}" for name in names)
    return f"{', '.join(most)} {word} {last}" if most else last


def grips(thing: Thing) -> str:
    """The name of a quantity: how many grippers touch a thing with two fingers or more."""

    @cache
    def shapes(world: "KitWorld") -> tuple[set[int], dict[int, tuple[int, int]]]:
        return {shape for shape, owner in enumerate(world.shape_owners) if owner == thing.name}, _fingers(world)

    def count(world: "KitWorld") -> float:
        own, fingers = shapes(world)
        others = (b if a in own else a for a, b in world.touching().tolist() if a in own or b in own)
        hands = [hand for hand, _ in {fingers[geom] for geom in others if geom in fingers}]
        return sum(hands.count(hand) > 1 for hand in set(hands))

    return thing.scene.measure(f"{thing.name}.grips", count)


def _fingers(world: "KitWorld") -> dict[int, tuple[int, int]]:
    """For each shape of a finger, its hand and the finger's first jointed link, as bodies."""
    model, found = world.model, {}
    hands = {world.bodies[arm.thing] for arm in world.control.robot.arms}
    for geom, body in enumerate(model.geom_bodyid.tolist()):
        finger = 0
        while body and body not in hands:
            finger, body = body if model.body_jntnum[body] else finger, int(model.body_parentid[body])
        if body and finger:
            found[geom] = body, finger
    return found


class Gripped:
    """So many grippers each have a thing between their fingers."""

    def __init__(self, thing: Thing, hands: int = 1) -> None:
        self.names, self._count, self._hands = (thing.name,), grips(thing), hands
        self.text = f"the {thing.name} is between the fingers of {'a gripper' if hands == 1 else 'both grippers'}"

    def margin(self, now: Reading, start: Reading) -> float:
        return 1.0 if now.quantities[self._count][0] >= self._hands else -1e-3


@dataclass(frozen=True)
class Hit:
    """Any part of the robot, or any of its `load`, touches any of some things."""

    things: Sequence[Thing]
    load: Sequence[Thing] = ()

    @property
    def text(self) -> str:
        movers = listed(["robot (any part of it)", *(thing.name for thing in self.load)], "or")
        return f"{movers} touches {listed(self.names, 'or')}"

    @property
    def names(self) -> Sequence[str]:
        return [thing.name for thing in self.things]

    def margin(self, now: Reading, start: Reading) -> float:
        movers = {"robot", *(arm.thing for arm in self.things[0].scene.robot.arms), *(item.name for item in self.load)}
        struck = {b if a in movers else a for a, b in now.contacts if a in movers or b in movers}
        return -1.0 if struck.isdisjoint(self.names) else 1.0
