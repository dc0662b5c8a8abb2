"""Conditions on what fingers hold, and the fouls that the suite shares: drops and knocks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from efe_sim.conditions import Between, Raised, amount
from efe_sim.kit import Foul, Scene, Thing, stage
from efe_sim.kit.stages import After
from efe_sim.kit.touch import Hit, listed
from efe_sim.kit.world import KitWorld
from efe_sim.stages import Stage
from efe_sim.world import Reading

_FALLING = 0.8  # m/s, after about 3 cm.
_KNOCK = 60  # N
_SHIFT = 0.02


@cache
def _fingers(world: KitWorld) -> dict[int, str]:
    """For each shape of a link that leads to one fingertip alone, that tip."""
    model, leads = world.model, dict[int, list[str]]()
    for tip in world.control.robot.fingertips:
        body = int(model.site(tip).bodyid[0])
        while body:
            leads.setdefault(body, []).append(tip)
            body = int(model.body_parentid[body])
    return {geom: leads[b][0] for geom, b in enumerate(model.geom_bodyid.tolist()) if len(leads.get(b, ())) == 1}


def touching(world: KitWorld, thing: Thing) -> set[str]:
    """The fingers that touch a thing, as "index" or "left/thumb"."""
    fingers, owners = _fingers(world), world.owners["geom"]
    others = (b if owners[a] == thing.name else a for a, b in _pairs(world, thing))
    return {fingers[geom] for geom in others if geom in fingers}


def _pairs(world: KitWorld, thing: Thing) -> list[list[int]]:
    owners = world.owners["geom"]
    return [pair for pair in world.data.contact.geom.tolist() if thing.name in (owners[pair[0]], owners[pair[1]])]


def held(thing: Thing) -> Between:
    name = f"number of fingers that touch the {thing.name}"
    return Between(thing.scene.measure(name, lambda world: len(touching(world, thing))), 2, unit="", of=thing.name)


def pick_up(thing: Thing, after: After = (), by: float = 0.03) -> Stage:
    conditions = held(thing), Raised(thing.name, by)
    return stage(f"pick up the {thing.name}", "pick up", "relation", *conditions, on=thing, after=after)


@dataclass(frozen=True)
class Falling:
    thing: Thing

    @property
    def text(self) -> str:
        return f"the {self.thing.name} moves at over {_FALLING} m/s with no hand touching it, as after a fall of 3 cm"

    @property
    def names(self) -> Sequence[str]:
        return (self.thing.name,)

    def margin(self, now: Reading, start: Reading) -> float:
        spare = now.quantities[self.thing.name + ".speed"][0] - _FALLING
        return -1.0 if spare >= 0 and Hit([self.thing]).margin(now, start) > 0 else spare


@dataclass(frozen=True)
class Shifted:
    thing: Thing
    by: float = _SHIFT
    unit = "m"

    @property
    def text(self) -> str:
        return f"the {self.thing.name} is {amount(self.by)} or more from where it started"

    @property
    def names(self) -> Sequence[str]:
        return (self.thing.name,)

    def margin(self, now: Reading, start: Reading) -> float:
        return math.dist(now.quantities[self.thing.name], start.quantities[self.thing.name]) - self.by


class Brushed:
    """Any of some things has touched any of some others, if only for one physics step."""

    def __init__(self, things: Sequence[Thing], others: Sequence[str], text: str) -> None:
        self.text, self.names, scene = f"{text}, however briefly", [thing.name for thing in things], things[0].scene
        pairs, slot = {(min(a, b), max(a, b)) for a in self.names for b in others}, scene.memory().start

        def watch(world: KitWorld) -> None:
            if not pairs.isdisjoint(world.contacts()):
                world.data.userdata[slot] = 1

        scene.every_tick(watch)
        self._seen = scene.measure(f"whether {text}", lambda world: world.data.userdata[slot])

    def margin(self, now: Reading, start: Reading) -> float:
        return 1.0 if now.quantities[self._seen][0] else -1.0


def bare_hand(name: str, *work: Thing, called: str = "") -> Foul:
    """The robot touches what only its tool may."""
    text = f"any part of the robot touches {called or listed([thing.name for thing in work], 'or')}"
    return Foul(name, Brushed(work, ("robot", *(arm.thing for arm in work[0].scene.robot.arms)), text))


def mishaps(scene: Scene, carried: Sequence[Thing] = (), standing: Sequence[Thing] = ()) -> list[Foul]:
    """For hands on stages: dropping what is carried, knocking what stands out of its place, and ramming anything."""

    @cache
    def slides(world: KitWorld) -> list[list[int]]:
        return [[world.model.joint(joint.name).dofadr[0] for joint in arm.joints[:3]] for arm in scene.robot.arms]

    def force(world: KitWorld) -> float:
        return float(np.hypot.reduce(world.data.qfrc_constraint[slides(world)], axis=1).max())

    name = scene.measure("net force between a hand and all that it touches", force)
    return [
        *(Foul(f"dropped the {thing.name}", Falling(thing)) for thing in carried),
        *(Foul(f"knocked the {thing.name}", Shifted(thing)) for thing in standing),
        Foul("knocked against something", Between(name, _KNOCK, unit="N")),
    ]


def spilled(*things: Thing) -> Foul:
    """What must stay in the hand, or in the pan, comes down on the table."""
    which = listed([thing.name for thing in things], "or")
    return Foul(f"dropped {which}", Brushed(things, ("table", "floor"), f"{which} touches the table or the floor"))
