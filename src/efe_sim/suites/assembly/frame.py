"""Bolt two rails onto the posts of a plant stand's frame with a hex key. The thread is a proxy: a helical joint, which
turns only while an end of the key is in the bolt's head. The key turns the bolt by contact with its six flats."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from efe_sim.conditions import amount
from efe_sim.kit import Draw, Goal, Prop, Scene, Thing, degrees, family, geometry, pick_up, stage
from efe_sim.kit.fits import Joined, Plug, Thread
from efe_sim.kit.geometry import X, Y
from efe_sim.kit.holes import Hole, board, hex_socket, pin
from efe_sim.kit.looks import Look
from efe_sim.kit.predicates import frame as pose_of
from efe_sim.kit.world import KitWorld
from efe_sim.suites.assembly.manual import SEE, Manual, Step
from efe_sim.suites.assembly.workshop import BIRCH, COLOURS, PLAY, Bench, paint, ridges
from efe_sim.world import Array, Reading

PITCH, TURNS, RAIL, KEY, RECESS = 0.00175, 1.5, 0.016, (0.09, 0.04), 0.009  # An M12 bolt, and a key's two arms.
_SHANK, _FLATS, _LEAD = 0.006, 0.01, 0.008
_UNDER_HEAD = RAIL + _LEAD + PITCH * TURNS + 0.0002
HEAD = _UNDER_HEAD + 0.013
_BRASS, _BLUED = Look((0.85, 0.68, 0.25), gloss=0.6), Look((0.14, 0.14, 0.17), gloss=0.5)


@dataclass
class Bolt(Prop):
    name: str
    mass, friction = 0.045, 0.15

    def build(self) -> None:
        pin(self, _SHANK, (0, _UNDER_HEAD + 0.002), _BRASS, 0.002, seen=False)
        ridges(self, _SHANK, _UNDER_HEAD, 2 * PITCH, _BRASS)
        hex_socket(self, 0.0105, _FLATS + 0.0006, (_UNDER_HEAD, HEAD), RECESS, _BRASS)
        self.plug = Plug(self)


class Key(Prop):
    """It stands on the end of its long arm, and its short arm points along x."""

    name, mass, friction = "hex key", 0.085, 0.15

    def build(self) -> None:
        corner, (long, short) = _FLATS / math.sqrt(3), KEY
        pin(self, corner, (0, long + corner), _BLUED, 0.0015, 6)
        pin(self, corner, (-corner, short), _BLUED, 0.0015, 6, at=(0, 0, long), turn=geometry.facing(X, Y))

    def drives(self, world: KitWorld, plug: Plug) -> bool:
        """Either end of it is a millimetre or more into a bolt's recess."""
        relative = np.linalg.inv(world.pose(plug.thing)) @ world.pose(self)
        ends = geometry.apply(relative, np.array([(0, 0, 0), (KEY[1], 0, KEY[0])]))
        return any(math.hypot(x, y) < 0.003 and HEAD - RECESS - 0.002 < z < HEAD - 0.001 for x, y, z in ends)


@dataclass
class Rail(Prop):
    colour: str
    reach: float  # From its middle to each hole, along y.
    mass = 0.07

    def __post_init__(self) -> None:
        self.name = f"{self.colour} rail"

    def build(self) -> None:
        holes = [Hole((0, side * self.reach), _SHANK + 2 * PLAY) for side in (-1, 1)]
        board(self, (-0.017, -self.reach - 0.025, 0), (0.017, self.reach + 0.025, RAIL), holes, paint(self.colour))


@dataclass
class Base(Prop):
    """Four posts on two runners, which a lettered tie joins under each rail."""

    x: float
    y: float
    height: float
    name, mass = "base", 0.8

    def build(self) -> None:
        self.places = [(a * self.x, b * self.y) for a in (1, -1) for b in (1, -1)]
        for x, y in self.places:
            low, high = (x - 0.016, y - 0.016, 0.02), (x + 0.016, y + 0.016, self.height)
            board(self, low, high, [Hole((x, y), _SHANK + PLAY)], BIRCH, _LEAD + 0.006)
        for side, letter in ((1, "A"), (-1, "B")):
            self.box((2 * self.x + 0.06, 0.034, 0.02), (0, side * self.y, 0.01), BIRCH)
            self.box((0.05, 2 * self.y - 0.034, 0.012), (side * (self.x - 0.009), 0, 0.012), BIRCH)
            self.label(letter, (0.04, 0.04), (side * (self.x - 0.009), 0, 0.018), geometry.Z, (-1, 0, 0))
        self.wanted: list[tuple[Rail, Sequence[Bolt], Sequence[Thread]]] = []


@dataclass(frozen=True)
class Laid:
    """A rail lies on two posts, either way round and either side up."""

    rail: Rail
    base: Base
    side: int
    within = 0.003
    unit = "m"

    @property
    def text(self) -> str:
        posts = "the two posts that the instructions show for it"
        return f"the {self.rail.name} lies on {posts}, its holes within {amount(self.within)} of theirs"

    @property
    def names(self) -> Sequence[str]:
        return self.rail.name, self.base.name

    def margin(self, now: Reading, start: Reading) -> float:
        rail, base = self.rail, self.base
        relative = np.linalg.inv(pose_of(now, base)) @ pose_of(now, rail)
        holes = geometry.apply(relative, np.array([(0, side * rail.reach, RAIL / 2) for side in (-1, 1)]))
        return self.within - max(
            math.dist((x, abs(y), z), (self.side * base.x, base.y, base.height + RAIL / 2)) for x, y, z in holes
        )


@dataclass(frozen=True)
class Apart:
    """The key touches no part."""

    key: Key
    parts: Sequence[Thing]
    text = "the hex key touches no part of the frame"
    names = ("hex key",)

    def margin(self, now: Reading, start: Reading) -> float:
        pairs = (tuple(sorted((self.key.name, part.name))) for part in self.parts)
        return 1.0 if now.contacts.isdisjoint(pairs) else -1.0


@family(
    robot="panda",
    horizon=150,
    levels={
        "one-bolt": {"loose": 0},
        "one-rail": {"loose": 1, "robot": "fr3", "horizon": 270},
        "whole": {"loose": 2, "horizon": 600},
    },
)
def frame(scene: Scene, draw: Draw, loose: int) -> Goal:
    bench, key = Bench(scene, draw), Key()
    sizes = draw.uniform(0.06, 0.07), draw.uniform(0.07, 0.085), draw.uniform(0.08, 0.11)
    base = bench.middle(Base(*sizes), draw.heading())
    rails = [Rail(colour, base.y) for colour in draw.shuffled(COLOURS)[:2]]
    bolts = [Bolt(f"bolt {number}") for number in range(1, 5)]
    bench.pack([key], 0, _SHANK + PLAY / 2, 0.035, 0.035)
    if loose:
        bench.pack(bolts[: 2 * loose], 1, _SHANK + PLAY, 0.03, _UNDER_HEAD)
    for bolt in bolts[2 * loose :]:
        scene.add(bolt)
    plugs = [bolt.plug for bolt in bolts]
    threads = [
        Thread(base, f"post {index}", (*at, base.height - _LEAD), plugs, PITCH, TURNS, torque=0.08, driven=key.drives)
        for index, at in enumerate(base.places)
    ]

    stages, steps, first = [], [], draw.choice(0, 1)
    placed: dict[str, Array] = {}
    for index, rail in enumerate(rails):
        half, own = (first + index) % 2, bolts[2 * index : 2 * index + 2]
        posts, side = draw.shuffled(threads[2 * half : 2 * half + 2]), 1 - 2 * half
        lying = geometry.pose((side * base.x, 0, base.height))
        seated = {bolt.name: post.mate(bolt.plug) for bolt, post in zip(own, posts, strict=True)}
        if index < loose:
            bench.aside(rail, index, degrees(90) + draw.around(0, 0.25), further=0.27)
            laid = Laid(rail, base, side)
            tight = Joined(f"a bolt is screwed through each end of the {rail.name}", posts, bolts, degrees(30))
            stages.append(stage(f"lay the {rail.name}", "place", "relation", laid, on=rail, lasting=True))
            stages.append(stage(f"bolt the {rail.name}", "screw", "mechanism", tight, after=stages[-1], lasting=True))
            steps.append(Step(f"The {rail.name} onto the posts at {'AB'[half]}", {rail.name: lying}))
            steps.append(Step("A bolt through each end", seated))
            base.wanted.append((rail, own, posts))
            continue
        top = base.region("on the base", (0, 0, base.height - 0.0004), (0, 0, 1))
        scene.add(rail, lying[:2, 3], on=top)
        placed |= {rail.name: lying, **seated}
        for bolt, post in zip(own, posts, strict=True):
            post.begin_with(bolt.plug, float(bolt is not bolts[0]), draw.heading())
        if not index:
            base.wanted.append((rail, own[:1], posts[:1]))

    taken = pick_up(key, by=0.005)
    tight = Joined("all four bolts are screwed in", threads, bolts, degrees(30))
    stages += [taken, stage("tighten every bolt", "screw", "mechanism", tight, after=taken, lasting=True)]
    parts = [base, *rails, *bolts]
    stages.append(stage("take the key out", "take out", "relation", Apart(key, parts), after=stages[-1], lasting=True))
    done = bench.rests("let go", "the frame stands on its runners", parts, stages)

    above = base.wanted[0][2][0].mate(bolts[0].plug) @ geometry.pose((0, 0, HEAD - RECESS))
    caption = f"{'Each new' if loose else 'This'} bolt: {TURNS:g} turns clockwise with the key"
    steps.append(Step(caption, {key.name: above}, 0.045, turn=True, keeps=False))
    manual = Manual("Plant stand", base, (0, 0, 0.085), steps, placed, "Take the key out")
    job = (
        f"Lay {'each' if loose == 2 else 'the'} loose rail on two posts, drop a brass bolt through each of its holes, "
        "and tighten the bolts"
        if loose
        else f"One brass bolt, which the instructions show, stands {amount(PITCH * TURNS)} above its rail. Tighten it"
    )
    text = (
        f"The frame of a small plant stand is being built on the workbench; its wooden base is free to slide. {job} "
        f"with the black, L-shaped hex key. {SEE} The white packing is fixed to the workbench. A bolt has a right-hand "
        f"thread and a hexagonal recess {amount(RECESS)} deep. It is too stiff for fingers: it turns only while an end "
        f"of the key is in that recess, and stops after {TURNS:g} turns clockwise. Pushing does not advance it."
    )
    return Goal(text, [*stages, done], bench.fouls([*parts, key]), pictures=manual.pictures)
