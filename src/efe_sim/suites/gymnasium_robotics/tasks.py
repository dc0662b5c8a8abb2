"""The table of tasks. Each rule restates upstream's, and a test holds the two equal at every step."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

from efe_sim.conditions import All, Between, Condition, Near, Touching
from efe_sim.ports import table
from efe_sim.ports.marks import ABOUT_MARKER, MARKER
from efe_sim.ports.table import picked_up
from efe_sim.stages import Foul, Goal, Stage
from efe_sim.suites.gymnasium_robotics import fetch, hands, kitchen
from efe_sim.suites.gymnasium_robotics.hands import COLOURS, COPY, FINGERS, TIPS, TURN
from efe_sim.world import World

_HELD = 0.4  # Seconds that a pose has to last, so that a thing which tumbles through it does not count.


@dataclass(frozen=True)
class Port(table.Port):
    upstream: Callable[[int], Any]  # A reset environment, from a seed.
    wrap: Callable[[Any], Any]  # Its World.
    tell: Callable[[Any], str] = lambda _: ""  # What the text has to add about an instance's goal.

    def world(self, seed: int) -> World:
        return self.wrap(self.upstream(seed))

    def drawn(self, world: Any) -> Self:
        return replace(self, text=self.text + self.tell(world.sim))


@dataclass(frozen=True)
class Chores(Port):
    """As upstream counts several goals: each has to be met at some moment, in any order."""

    def goal(self) -> Goal:
        return replace(super().goal(), stages=self.before)


def _point(values: Sequence[float]) -> str:
    return f"({', '.join(f'{value:.3f}' for value in values)})"


def _touch(thing: str, hand: str = "gripper") -> Stage:
    return Stage("touch", "navigate", "body", Touching(hand, thing), contact=(hand, thing))


def _fetch(name: str, env: str, text: str, type: str, thing: str, **more: Any) -> Port:
    more = {"horizon": 30.0, "settle": _HELD, "contact": None if thing == "gripper" else ("gripper", thing), **more}
    make, wrap = partial(fetch.upstream, f"Fetch{env}-v4"), partial(fetch.Fetch, thing=thing)
    text, rule = f"{text} {ABOUT_MARKER}", Near(thing, MARKER, 0.05)
    return Port("fetch-" + name, text, type, rule, make, wrap, robot="fetch", robot_type="single arm", **more)


def _shadow(name: str, env: str, text: str, rule: Condition, thing: str = "", **more: Any) -> Port:
    make, wrap = partial(hands.shadow, env), partial(hands.Shadow, thing=thing)
    more |= {"robot": "shadow", "robot_type": "dexterous hand", "horizon": 30.0}
    return Port("shadow-" + name, text, "adjust pose", rule, make, wrap, **more)


def _turn(name: str, env: str, thing: str) -> Port:
    text = (
        f"Turn the {thing} in the hand until it lies as the {COPY} does, which floats beside the hand and cannot be "
        f"touched. The {TURN} is the angle between their orientations. It is not wrapped: go the short way round, "
        "as an extra full turn has to be undone."
    )
    turned = Between(TURN, high=0.1, unit="rad", of=COPY)
    return _shadow(
        *(name, f"HandManipulate{env}-v1", text, turned, thing),
        category="pose",
        contact=("hand", thing),
        settle=_HELD,
        fouls=[Foul("dropped", Between(f"{thing}'s height", high=0.06))],
    )


def _adroit(scene: str, text: str, type: str, rule: Condition, **more: Any) -> Port:
    make, wrap = partial(hands.adroit, scene), partial(hands.Adroit, scene=scene)
    more |= {"robot": "adroit", "robot_type": "dexterous hand", "horizon": 30.0}
    return Port("adroit-" + scene.lower(), text, type, rule, make, wrap, **more)


# For each of upstream's goals: what to do, what its miss is, that miss's unit, and the stage's type.
_KNOB = (
    "the distance of (the knob's angle, the burner's travel) from ({}, -0.01), in radians and metres; both start at 0"
)
_CHORES = {
    "microwave": ("Open the microwave's door.", "how far its angle is from 43 degrees open", "rad", "open"),
    "kettle": (
        f"Move the kettle back to the burner with the {MARKER}, which nothing can touch, without turning it.",
        "the distance of its base's x y z qw qx qy qz from (-0.23, 0.75, 1.62, 0.99, 0, 0, -0.06); it starts unturned",
        *("", "push"),
    ),
    "light switch": (
        "Flip the light switch, on the left of the stove's panel, to the left.",
        "the distance of (its angle, the lamp's travel) from (-0.69, -0.05), in radians and metres; both start at 0",
        *("rad", "switch"),
    ),
    "slide cabinet": (
        "Slide the door of the right-hand wall cabinet open, to the right.",
        *("how far its travel is from 37 cm", "m", "open"),
    ),
    "hinge cabinet": (
        "Swing open the right door of the left-hand wall cabinet, and leave its left door shut.",
        *("the distance of the left and right doors' angles from (0, 1.45), in radians", "rad", "open"),
    ),
    "bottom burner": (
        "Turn the lower left knob of the stove's panel clockwise.",
        *(_KNOB.format(-0.88), "rad", "switch"),
    ),
    "top burner": ("Turn the upper left knob of the stove's panel clockwise.", _KNOB.format(-0.92), "rad", "switch"),
}


def _chore(part: str) -> Stage:
    _, _, unit, type = _CHORES[part]
    rule, category = Between(f"{part}'s miss", high=0.3, unit=unit, of=part), "mechanism" if unit else "relation"
    return Stage(part, type, category, rule, contact=("gripper", part))


def _kitchen(name: str, *parts: str, horizon: float = 40.0) -> Port:
    stages = [_chore(part) for part in parts]
    text = " ".join(f"{_CHORES[part][0]} The {part}'s miss is {_CHORES[part][1]}." for part in parts)
    return (Chores if parts[1:] else Port)(
        *("kitchen-" + name, text, stages[0].type, stages[0].condition),
        *(partial(kitchen.upstream, parts), kitchen.Kitchen),
        robot="panda",
        robot_type="single arm",
        horizon=horizon,
        category=stages[0].category,
        contact=stages[0].contact,
        before=stages if parts[1:] else [_touch(parts[0])],
        not_blind="upstream's kitchen has one start",
    )


def _tips(env: Any) -> str:
    places = zip(FINGERS.values(), COLOURS, env.goal.reshape(-1, 3), strict=True)
    return " The markers are: " + "; ".join(f"{a}, {colour}, {_point(at)}" for a, colour, at in places) + "."


PORTS = [
    _fetch("reach", "Reach", "Move the point between the gripper's fingers to the marker.", "navigate", "gripper"),
    _fetch("push", "Push", "Push the block to the marker.", "push", "block", before=[_touch("block")]),
    _fetch(
        *("pick-place", "PickAndPlace", "Pick up the block and hold it at the marker.", "place", "block"),
        before=[picked_up("block")],
    ),
    _fetch(
        *("slide", "Slide", "Hit the puck so that it slides along the slippery table and stops at the marker."),
        *("strike", "puck"),
        category="dynamic",
        before=[_touch("puck")],
        settle=1.0,
        overlap=0.007,  # The table is soft, and the puck weighs 2 kg.
    ),
    _shadow(
        *("reach", "HandReach-v3"),
        f"Bring each fingertip to its marker, which nothing can touch. The {TIPS} is the square root of the sum of "
        "the five squared distances. A fingertip is the point on the last link's axis that is 2.6 cm from its joint, "
        "or 2.75 cm on the thumb.",
        Between(TIPS, high=0.01),
        category="body",
        tell=_tips,
    ),
    _turn("block-z", "BlockRotateZ", "block"),
    _turn("block", "BlockRotateXYZ", "block"),
    _turn("egg", "EggRotate", "egg"),
    _adroit(
        *("Door", "Turn the door's handle to free the latch, and pull the door open. Its angle is 0 when it is shut."),
        *("open", Between("door's angle", 1.35, unit="rad", of="door")),
        category="mechanism",
        contact=("hand", "handle"),
        before=[
            Stage("unlatch", "switch", "mechanism", Between("handle's angle", 0.7, unit="rad"), (), ("hand", "handle"))
        ],
    ),
    _adroit(
        *("Hammer", "Pick up the hammer and drive the nail into the board. The centre of the nail's head counts."),
        *("strike", Near("nail", "board's face", 0.01)),
        category="mechanism",
        contact=("hammer", "nail"),
        before=[picked_up("hammer", hand="hand")],
    ),
    _adroit(
        "Pen",
        f"Turn the pen in the hand until it points as the {COPY} does, which is fixed beside the hand: cap to cap. "
        "The spot above the palm is (0, -0.2, 0.25), and the pen's centre counts.",
        "adjust pose",
        All(
            Between("angle between the pens", high=math.acos(0.95), unit="rad", of=COPY),
            Near("pen", "spot above the palm", 0.075),
        ),
        category="pose",
        contact=("hand", "pen"),
        settle=_HELD,
    ),
    _adroit(
        *("Relocate", f"Pick up the ball and bring it to the marker. {ABOUT_MARKER}"),
        *("place", Near("ball", MARKER, 0.1)),
        contact=("hand", "ball"),
        before=[picked_up("ball", hand="hand")],
    ),
    *(_kitchen(part.replace(" ", "-"), part) for part in _CHORES),
    _kitchen("complete", "microwave", "kettle", "light switch", "slide cabinet", horizon=120.0),
]

TASKS = [port.task() for port in PORTS]
