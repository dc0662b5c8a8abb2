"""Dexterous hands: on a six-axis stage that stands in for an arm, in pairs, or fixed with only their fingers free.

docs/robots.md says where limits come from.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import mujoco

from efe_sim.robots.robot import Arm, Joint, Lens, Robot, Spec, Vector, attach, joints, model_file
from efe_sim.robots.servos import make_rubber

FINGERS = ("thumb", "index", "middle", "ring", "little")
_SHELL_FRICTION = 0.5  # Only the last link of a finger is rubber.
_APART = 0.4  # The stages of a pair.
_STAGE = Arm(
    joints(
        "stage_x stage_y stage_z stage_yaw stage_pitch stage_roll",
        speed=(0.7,) * 3 + (2.5,) * 3,
        acceleration=(4,) * 3 + (12,) * 3,
        effort=(150,) * 3 + (30,) * 3,
        stiffness=(20_000,) * 3 + (600,) * 3,
        damping=(800,) * 3 + (30,) * 3,
        home=(0.4, 0, 0.25, 0, 0, 0),
        range=((0, 0.9), (-0.5, 0.5), (0, 0.8), (-3.6, 3.6), (-1.5, 1.5), (-3.6, 6.3)),
    ),
    "carrier",
    (0, 0, 0),
    carries="hand",
)
_STAGED = (
    " It is carried by an unseen six-axis stage, a proxy for an arm. The tool frame is at the middle of the palm; its "
    "x is along the fingers and its z points out of the palm, so that the quaternion 1 0 0 0 is palm up and 0 1 0 0 is "
    "palm down."
)
_CAMERA = Lens(
    "at the heel of the hand, looking at what the fingers close on; upright when the palm is down",
    "hand",
    (-0.06, 0.06, 0.045),
    (0.07, 0, 0.07),
    up=(0, 0, -1),
    fovy=75,
)
_FINGERS_UP = (0.5, 0.5, 0.5, 0.5)  # From a model whose fingers lie along z and whose palm faces y.


@dataclass(frozen=True)
class Tip:
    """The ball that best fits the end of a finger."""

    body: str
    at: Vector
    radius: float


@dataclass(frozen=True)
class Hand:
    """A right or a left hand, with its fingers along its model's x and its palm facing z."""

    name: str
    about: str
    credit: str
    model: Callable[[], Spec]
    palm: Vector  # Where the tool frame is in the model.
    armature: float
    tips: Sequence[Tip]  # In the order of FINGERS.
    limbs: Sequence[Joint]
    wrist: Sequence[Joint] = ()

    def spec(self) -> Spec:
        hand = self.model()
        for sensor in hand.sensors:
            hand.delete(sensor)
        for geom in hand.geoms:
            if geom.contype:
                make_rubber(geom)
                if geom.parent.name not in (tip.body for tip in self.tips):
                    geom.friction[0], geom.condim = _SHELL_FRICTION, 3
                geom.group = geom.group if geom.type == mujoco.mjtGeom.mjGEOM_MESH else 3
        for joint in hand.joints:
            joint.armature = self.armature
        for name, tip in zip(self.sites, self.tips, strict=True):
            hand.body(tip.body).add_site(name=name, pos=tip.at, size=(tip.radius,) * 3, group=4)
        return hand

    @property
    def sites(self) -> list[str]:
        return list(FINGERS[: len(self.tips)])


def staged(hand: Hand) -> Robot:
    def spec() -> Spec:
        whole, weight = mujoco.MjSpec(), {"mass": 0.5, "inertia": (1e-3,) * 3, "explicitinertial": True}
        whole.compiler.degree = False
        stage = whole.worldbody.add_body(name="stage", **weight)
        carrier = stage.add_body(name="carrier", **weight)
        x, y, z = (1, 0, 0), (0, 1, 0), (0, 0, 1)
        for joint, axis in zip(_STAGE.joints[:3], (x, y, z), strict=True):
            stage.add_joint(name=joint.name, type=mujoco.mjtJoint.mjJNT_SLIDE, axis=axis)
        for joint, axis in zip(_STAGE.joints[3:], (z, y, x), strict=True):
            carrier.add_joint(name=joint.name, axis=axis)
        attach(whole, hand.spec(), carrier, [-value for value in hand.palm])
        return whole

    about = f"A right {hand.about}{_STAGED}" + " The wrist (WR) is straight in that." * bool(hand.wrist)
    robot = Robot(hand.name, "dexterous hand", about, hand.credit, spec, [_STAGE], cameras={"palm": _CAMERA})
    return replace(robot, limbs=[*hand.wrist, *hand.limbs], fingertips=hand.sites)


def paired(left: Hand, right: Hand) -> Robot:
    each = {"left": staged(left), "right": staged(right)}

    def spec() -> Spec:
        both = mujoco.MjSpec()
        for (side, one), y in zip(each.items(), (_APART / 2, -_APART / 2), strict=True):
            attach(both, one.spec(), both.worldbody, (0, y, 0), prefix=side + "/")
        return both

    return replace(
        each["right"],
        name=f"{right.name}-pair",
        about=f"A left and a right hand, whose stages are {_APART:g} m apart, the left one at +y. Each is a "
        + each["right"].about.removeprefix("A right "),
        spec=spec,
        arms=[_STAGE.on(side) for side in each],
        cameras={
            f"{side}_palm": replace(_CAMERA, body=f"{side} hand", eye=(-0.06, y, 0.045))
            for side, y in zip(each, (-0.06, 0.06), strict=True)
        },
        limbs=[replace(joint, name=f"{side}/{joint.name}") for side, one in each.items() for joint in one.limbs],
        fingertips=[f"{side}/{site}" for side, one in each.items() for site in one.fingertips],
    )


def fixed(hand: Hand) -> Robot:
    """Palm up, with the middle of the palm at its origin. A scene may turn its body `mount`."""

    def spec() -> Spec:
        whole, own = mujoco.MjSpec(), hand.spec()
        for joint in hand.wrist:
            own.delete(own.joint(joint.name))
        for body in own.bodies[1:]:
            body.gravcomp = 1
        attach(whole, own, whole.worldbody.add_body(name="mount"), [-value for value in hand.palm])
        return whole

    about = f"A right {hand.about} It has no arm and its wrist is locked: only the fingers move."
    return Robot(
        f"{hand.name}-fixed", "dexterous hand", about, hand.credit, spec, limbs=hand.limbs, fingertips=hand.sites
    )


def _couple(hand: Spec, follower: str, leader: str, ratio: float = 1) -> None:
    coupling = hand.add_equality(type=mujoco.mjtEq.mjEQ_JOINT, name1=follower, name2=leader)
    coupling.data[:2], coupling.solref = (0, ratio), (0.004, 1)


def _leap(side: str) -> Hand:
    names = [f"{finger}_{joint}" for finger in ("if", "mf", "rf") for joint in ("mcp", "rot", "pip", "dip")]
    return Hand(
        "leap",
        "LEAP hand: index (if), middle (mf) and ring (rf) fingers and a thumb (th), of four joints each.",
        "MuJoCo Menagerie, MIT",
        lambda: model_file("menagerie", f"leap_hand/{side}_hand.xml"),
        (-0.04, 0.037, 0.134) if side == "right" else (-0.1155, 0.0555, 0.1075),
        0.0015,
        [
            Tip("th_ds", (-0.001, -0.051, -0.0145), 0.0105),
            *(Tip(f"{finger}_ds", (-0.001, -0.039, 0.0145), 0.0105) for finger in ("if", "mf", "rf")),
        ],
        [
            Joint(name, speed=8.48, effort=0.93, stiffness=3, damping=0.11)
            for name in (*names, "th_cmc", "th_axl", "th_mcp", "th_ipl")
        ],
    )


def _shadow(side: str) -> Hand:
    prefix = side[0] + "h_"

    def model() -> Spec:
        hand = model_file("shadow", f"{side}_hand.xml")
        for tendon in hand.tendons:
            hand.delete(tendon)
        for finger in ("FF", "MF", "RF", "LF"):
            _couple(hand, f"{prefix}{finger}J1", f"{prefix}{finger}J2")
        return hand

    def servos(efforts: Mapping[str, float]) -> list[Joint]:
        return [Joint(prefix + name, 2, most, stiffness=8 * most, damping=most / 2) for name, most in efforts.items()]

    return Hand(
        "shadow",
        "Shadow Hand: first (FF), middle (MF), ring (RF) and little (LF) fingers and a thumb (TH), with joints "
        "numbered from the tip. A finger's J1 bends with its J2.",
        "Shadow Robot Company by way of MuJoCo Menagerie and RoboPianist, Apache-2.0",
        model,
        (0.297, 0, 0.022),
        0.001,
        [
            Tip(prefix + "thdistal", (0, 0.001, 0.0275), 0.007),
            *(Tip(f"{prefix}{finger}distal", (0, 0.0005, 0.026), 0.006) for finger in ("ff", "mf", "rf", "lf")),
        ],
        servos(
            {f"{finger}J{number}": 1 for finger in ("FF", "MF", "RF") for number in (4, 3, 2)}
            | {"LFJ5": 1, "LFJ4": 1, "LFJ3": 1, "LFJ2": 1, "THJ5": 3, "THJ4": 2, "THJ3": 1, "THJ2": 1, "THJ1": 1}
        ),
        servos({"WRJ2": 10, "WRJ1": 5}),
    )


def _robosuite(file: str, base: str) -> Spec:
    """A hand without the frames that fit it to robosuite's arms, and without its collision shapes on show."""
    hand = model_file("hands", file)
    hand.body("hand_mount").quat, hand.body(base).quat = (1, 0, 0, 0), _FINGERS_UP
    hand.worldbody.bodies[0].quat = (1, 0, 0, 0)
    for geom in hand.geoms:
        geom.group = 3 if geom.contype else geom.group
    return hand


_SVH_FOLLOWERS = {
    "Thumb_Flexion": ("j3", "j4"),
    "Thumb_Opposition": ("j5",),
    "Index_Finger_Proximal": (),
    "Index_Finger_Distal": ("j14",),
    "Middle_Finger_Proximal": (),
    "Middle_Finger_Distal": ("j15",),
    "Ring_Finger": ("j12", "j16"),
    "Pinky": ("j13", "j17"),
    "Finger_Spread": ("index_spread", "ring_spread"),
}


def _svh() -> Spec:
    """Joints that share a motor reach the ends of their ranges together."""
    hand = _robosuite("schunk_svh_right_hand.xml", "right_hand_base_link")
    for joint in hand.joints:
        joint.name = joint.name.removeprefix("right_hand_")
    for leader, followers in _SVH_FOLLOWERS.items():
        for follower in followers:
            _couple(hand, follower, leader, hand.joint(follower).range[1] / hand.joint(leader).range[1])
    return hand


_ABILITY_FINGERS = ("index", "middle", "ring", "pinky")


def _ability() -> Spec:
    """A finger's four-bar linkage is taken as linear."""
    hand = _robosuite("ability_right_hand.xml", "base")
    for finger in _ABILITY_FINGERS:
        bend = 0.084474 + 0.723498  # The model's own, and the linkage's with the finger open.
        hand.body(f"{finger}_L2").quat = (math.cos(bend / 2), 0, 0, math.sin(bend / 2))
        _couple(hand, f"{finger}_q2", f"{finger}_q1", 1.058513)
    return hand


_ROBOSUITE = "by way of robosuite-models, which declares MIT"
_SVH = Hand(
    "svh",
    "SCHUNK SVH hand, whose nine motors move five fingers. The joints beyond a motor's own bend with it, and the palm "
    "cups as the thumb opposes. At 0 the hand is flat.",
    f"SCHUNK {_ROBOSUITE}",
    _svh,
    (0.075, 0.005, 0.01),
    0.002,
    [
        Tip("right_hand_c", (0.02, 0, 0), 0.0075),
        *(Tip(f"right_hand_{link}", (0.015, 0, 0), 0.007) for link in "tsrq"),
    ],
    [Joint(name, speed=1, effort=1.5, stiffness=15, damping=1.5) for name in _SVH_FOLLOWERS],
)
_ABILITY = Hand(
    "ability",
    "PSYONIC Ability Hand, a prosthesis. Each of four fingers curls by one motor; the thumb swings across the palm "
    "(q1) and bends (q2). At 0 the hand is open.",
    f"PSYONIC {_ROBOSUITE}",
    _ability,
    (0.06, -0.003, 0.002),
    0.004,
    [
        Tip("thumb_L2", (0.056, 0.0195, 0.0046), 0.009),
        *(Tip(f"{finger}_L2", (0.03, -0.016, 0), 0.007) for finger in _ABILITY_FINGERS),
    ],
    [
        Joint(name, speed=8.07, effort=6, stiffness=15, damping=0.75)
        for name in (*(f"{finger}_q1" for finger in _ABILITY_FINGERS), "thumb_q1", "thumb_q2")
    ],
)
HANDS = [
    *(staged(hand) for hand in (_leap("right"), _shadow("right"), _SVH, _ABILITY)),
    *(paired(hand("left"), hand("right")) for hand in (_leap, _shadow)),
    *(fixed(hand("right")) for hand in (_leap, _shadow)),
]
