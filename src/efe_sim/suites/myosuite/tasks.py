"""The table of tasks. A test holds each rule equal to upstream's at every step."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from efe_sim.ports.marks import MARKER
from efe_sim.suites.myosuite import rules
from efe_sim.suites.myosuite.bodies import ARM, ELBOW, FINGER, HAND, LEGS, TORSO, Body
from efe_sim.suites.myosuite.rules import Muscles, Stated
from efe_sim.suites.myosuite.world import MuscleWorld

type Kind = Callable[[MuscleWorld], Stated]

_WAITING = {"settings": ("privileged", "standard")}
_ONE_INSTANCE = "upstream has one instance, whatever the seed"
_WIDE = "upstream's tolerance is wide beside the range of its targets"
_CONDITIONS = {
    "sarcopenia": ("Sarc", "The muscles have half of their usual strength."),
    "fatigue": ("Fati", "The muscles tire with use and recover at rest, so they may give less than they are asked."),
    "tendon-transfer": ("Reaf", "After surgery, the column of EIP drives the muscle EPL; EIP itself is never excited."),
}


def _row(name: str, env: str, body: Body, kind: Kind, text: str, type: str, **more: Any) -> Muscles:
    return Muscles(name, text, type, env=env, body=body, robot=body.name, kind=kind, **more)


def _limb(name: str, env: str, body: Body, kind: Kind, text: str, **more: Any) -> Muscles:
    """It has to stay, since a limb that merely swings through its target passes upstream's six steps."""
    return _row(name, env, body, kind, text, "adjust pose", **_STAYING | more)


def _with(row: Muscles, *conditions: str) -> list[Muscles]:
    """The task as the level `healthy`, and its levels with upstream's impairments."""
    return [replace(row, name=f"{row.name}.healthy")] + [
        replace(row, name=f"{row.name}.{level}", env=f"myo{prefix}{row.env[3:]}", text=f"{row.text} {about}")
        for level, (prefix, about) in _CONDITIONS.items()
        if level in conditions
    ]


def _sign(number: int) -> Muscles:
    text = f"Shape the hand into the sign for {number} in American Sign Language, and keep it there."
    return _limb(f"hand-sign.{number}", f"myoHandPose{number}Fixed", HAND, rules.pose, text, not_blind=_ONE_INSTANCE)


def _sit_up(name: str, env: str, about: str) -> Muscles:
    """Upstream starts at the target, so the trunk first falls for 0.3 s."""
    text, kind = f"The trunk is falling.{about} Bring it upright, and keep it there.", partial(rules.pose, far=math.pi)
    row = _limb(name, env, TORSO, kind, text, fresh=False, slump=30, not_blind=_ONE_INSTANCE)
    return replace(row, horizon=8.0, settle=1.0, options={})


def _in_hand(name: str, env: str, kind: Kind, text: str, type: str, thing: str, body: str, **more: Any) -> Muscles:
    usual: dict[str, Any] = {"horizon": 8.0, "category": "pose", "contact": ("body", thing)}
    on = more.pop("on", HAND)
    return _row(name, env, on, kind, text, type, things={thing: body}, **usual | more)


_STAYING: dict[str, Any] = {"category": "body", "horizon": 20.0, "settle": 0.5, "options": _WAITING}
_REACH = f"Bring the fingertip to the {MARKER}, and keep it there."
_POSE = "Bring the joints to a target pose, and keep them there."
_SPREAD = "Bring each fingertip to its marker, and keep them there."
_KEY = "Turn the key with the thumb and index finger."
_PEN = "Turn the pen in the hand until it points in a target direction, without dropping it."
_DIE = "Turn the die in the palm to a target orientation, without dropping it."
# Upstream's 10 degrees are a seventh of the elbow's range, so that one constant action in seven would pass.
_BEND = partial(rules.pose, within=math.radians(2))
_TURNING: dict[str, Any] = {"category": "mechanism", "options": _WAITING}

ROWS = [
    *_with(_limb("finger-reach", "myoFingerReachRandom", FINGER, rules.reach, _REACH), "sarcopenia"),
    _limb("finger-pose", "myoFingerPoseRandom", FINGER, rules.pose, _POSE, not_blind=_WIDE),
    *_with(
        _limb("elbow-pose", "myoElbowPose1D6MRandom", ELBOW, _BEND, _POSE, settle=2.0),
        *("sarcopenia", "fatigue"),
    ),
    _limb(
        "elbow-pose.exoskeleton",
        "myoElbowPose1D6MExoRandom",
        ELBOW,
        _BEND,
        f"{_POSE} The hand carries a weight of 0.1 to 2 kg. The column `Exo` is no muscle: it sets the torque of a "
        "motor on the elbow, in proportion to its value. It has a length and a force, but no activation.",
        settle=2.0,
    ),
    *map(_sign, (1, 3, 5, 7, 9)),
    *_with(_limb("hand-reach", "myoHandReachRandom", HAND, rules.spread, _SPREAD, not_blind=_WIDE), "tendon-transfer"),
    _in_hand(
        "turn-key",
        "myoHandKeyTurnFixed",
        rules.turn_key,
        _KEY,
        "screw",
        "key",
        "key",
        **_TURNING,
        not_blind=_ONE_INSTANCE,
    ),
    _in_hand("wind-key", "myoHandKeyTurnRandom", rules.turn_key, _KEY, "screw", "key", "key", **_TURNING),
    _in_hand(
        "hold-egg",
        "myoHandObjHoldRandom",
        rules.hold,
        "An egg lies on the palm. Carry it to a goal, without dropping it.",
        *("stabilise", "egg", "object"),
    ),
    _in_hand("twirl-pen", "myoHandPenTwirlRandom", rules.twirl, _PEN, "regrasp", "pen", "Object"),
    _in_hand("turn-die", "myoChallengeDieReorientDemo", rules.reorient, _DIE, "regrasp", "die", "Object"),
    _in_hand("flip-die", "myoChallengeDieReorientP1", rules.reorient, _DIE, "regrasp", "die", "Object"),
    *_with(
        _limb("arm-reach", "myoArmReachRandom", ARM, rules.reach, f"{_REACH} The fingers are rigid.", overlap=0.012),
        "fatigue",
    ),
    _in_hand(
        "relocate",
        "myoChallengeRelocateP1",
        rules.relocate,
        "Move the block on the table to the goal, which is in the open box.",
        *("place", "block", "Object"),
        on=replace(ARM, middle=(-0.05, -0.2, 1.05), distance=1.1),
        category="relation",
        options=_WAITING,
    ),
    _sit_up("sit-up.unaided", "myoTorsoPoseFixed", ""),
    _sit_up("sit-up.exosuit", "myoTorsoExoPoseFixed", " It wears a passive elastic suit."),
    _row(
        "stand",
        "myoLegStandRandom",
        LEGS,
        rules.stand,
        "The body starts off balance. Stand with the pelvis near the marker.",
        "stabilise",
        category="body",
        horizon=5.0,
        settle=1.0,
        overlap=0.03,
    ),
    _row(
        "walk",
        "myoLegWalk",
        replace(LEGS, middle=(0, -1, 0.9), distance=3.6),
        rules.walk,
        "Walk forward.",
        "navigate",
        category="body",
        horizon=10.0,
        fresh=False,
        not_blind=_ONE_INSTANCE,
    ),
]
TASKS = [row.task() for row in ROWS]
