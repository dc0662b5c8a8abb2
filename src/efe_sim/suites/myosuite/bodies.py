"""The muscle models: what the agent is told of each, and where its cameras are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from efe_sim.render.scene import Camera

_FACING = "The person faces -y, with +x to their left."
_DIRECTIONS = {
    "front": ("from the -y side, a little above", (-0.25, -1, 0.3), (0, 0, 1)),
    "side": ("from the -x side, a little above", (-1, -0.15, 0.25), (0, 0, 1)),
    "top": ("from above; +x is right and +y is up", (0, -0.15, 1), (0, 1, 0)),
}


@dataclass(frozen=True)
class Body:
    name: str
    about: str
    middle: Sequence[float]  # What the cameras look at,
    distance: float  # and from how far.

    @property
    def cameras(self) -> Mapping[str, Camera]:
        return {
            name: Camera.looking(
                f"fixed, {about}",
                [at + self.distance * along for at, along in zip(self.middle, way, strict=True)],
                self.middle,
                up=up,
            )
            for name, (about, way, up) in _DIRECTIONS.items()
        }


FINGER = Body(
    "myo-finger",
    "MyoFinger, a simplified finger 27 cm long with 4 joints and 5 muscles. Straight, it points along +x.",
    (0.13, 0, 0.22),
    0.55,
)
ELBOW = Body(
    "myo-elbow",
    f"MyoElbow, a human right elbow with 6 muscles; the rest of the skeleton is fixed. {_FACING}",
    (-0.17, -0.1, 1.1),
    1.2,
)
HAND = Body(
    "myo-hand",
    "MyoHand, a human right forearm and hand with 23 joints and 39 muscles. The elbow is fixed, and the hand points "
    "along -y. In joint names, 2 to 5 are the index to the little finger.",
    (-0.21, -0.52, 1.44),
    0.4,
)
ARM = Body(
    "myo-arm",
    "MyoArm, a human right shoulder and arm on a fixed trunk. The joints of the shoulder girdle are tied to "
    f"`elv_angle_r` and `shoulder_elv_r`, and follow them. {_FACING}",
    (-0.15, -0.15, 1.2),
    1.65,
)
TORSO = Body(
    "myo-torso",
    "MyoTorso, a human trunk with 216 muscles on a fixed pelvis. The first three joints are free, and the others are "
    f"tied to them. {_FACING}",
    (0, -0.05, 1.25),
    1.35,
)
LEGS = Body(
    "myo-legs",
    "MyoLeg, two human legs with 80 muscles under a rigid trunk, free on a floor at z = 0. The other joints of each "
    f"knee are tied to its `knee_angle`. {_FACING}",
    (0, 0, 0.9),
    2.5,
)
