"""A fingertip grasp for any hand: the thumb on one side of a thing, fingers on the other, and nothing else hit."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from efe_sealed.skills.fingers import CLEARANCE, Fingers, Stage
from efe_sim.kit import geometry
from efe_sim.world import Array

_GOOD = 0.5  # Half the sum of squared misses, in centimetres.


@dataclass(frozen=True)
class Hold:
    """In `frame`, the thumb is at -x and the fingers at +x, the tips are at z = 0, and the hand comes from +z."""

    frame: Array
    width: float
    round: bool = False  # A cylinder about z, rather than two flat sides.
    fingers: tuple[int, ...] = (1, 2)  # Those that oppose the thumb.
    span: float = 0.04  # The most from the first of them to the last, on a flat side.
    opening: float = 0.012  # By which each tip clears it on the way in.
    force: float = 8.0


@dataclass(frozen=True)
class Grasp:
    palm: Array  # In the hold's frame.
    open: Array
    touching: Array
    squeezing: Array


def find(fingers: Fingers, stage: Stage, hold: Hold, held: Array) -> Grasp:
    """Least squares over the palm's pose and two postures. `held` says which bodies the fingertips may touch."""
    used, near = [0, *hold.fingers], fingers.data.qpos[stage.qpos].copy()
    sides = np.array([-1] + [1] * len(hold.fingers))
    radii, inverse, bodies = fingers.radii[used], np.linalg.inv(hold.frame), fingers.model.geom_bodyid
    rest, first = _preshape(fingers, stage, used, near)
    ends = np.isin(np.arange(fingers.model.nbody), fingers.ends[used])
    hand = np.flatnonzero(fingers.own)

    def palm(nudge: Array) -> Array:
        moved = geometry.pose(nudge[:3] / 10)
        moved[:3, :3] = Rotation.from_rotvec(nudge[3:]).as_matrix()
        return moved @ first

    @lru_cache(8)
    def staged(nudge: bytes) -> Array:
        return stage.joints(hold.frame @ palm(np.frombuffer(nudge)), near)

    @lru_cache(128)
    def posture(nudge: bytes, angles: bytes, gap: float) -> Array:
        """In metres: how far the tips are from their places, and each link from being clear."""
        fingers.data.qpos[stage.qpos], joints = staged(nudge), np.frombuffer(angles)
        x, y, z = geometry.apply(inverse, fingers.tips(joints)[used]).T
        across = (np.hypot(x, y) if hold.round else x * sides) - hold.width / 2 - radii - gap
        spread = 0 if hold.round else max(np.ptp(y[1:]) - hold.span, 0)
        contact = fingers.contacts()
        a, b = bodies[contact.geom].T
        inner = fingers.own[a] & fingers.own[b]
        depths = CLEARANCE * ~inner - contact.dist
        if not gap:
            depths[ends[a] & held[b] | ends[b] & held[a]] = 0
        crowding = np.zeros(fingers.model.nbody)
        np.maximum.at(crowding, np.where(fingers.own[a], a, b), depths)
        care = 0.4 if gap else 1
        places = [*across, *z * care, y[0] * care, y[1:].mean() * care, spread / 2]
        return np.concatenate([np.multiply(places, care), crowding[hand], 0.002 * care * (joints - rest)])

    def misses(values: Array) -> Array:
        nudge, (shut, wide) = values[:6].tobytes(), values[6:].reshape(2, -1)
        both = posture(nudge, shut.tobytes(), 0), posture(nudge, wide.tobytes(), hold.opening)
        return np.concatenate([*both, 0.002 * values[3:6], 0.001 * (shut - wide)]) * 100

    # Short of the ends of their ranges, joints have room to squeeze.
    room = np.minimum(0.5 * fingers.effort / fingers.stiffness, 0.1 * (fingers.high - fingers.low))
    low = np.concatenate([[-2] * 6, fingers.low + room, fingers.low])
    high = np.concatenate([[2] * 6, fingers.high - room, fingers.high])
    fits = []
    for twist in (0, 0.45, -0.45):
        start = np.clip(np.concatenate([(0, 0, 0, 0, 0, twist), rest, rest]), low + 0.02, high - 0.02)
        fits.append(least_squares(misses, start, bounds=(low, high), max_nfev=20, ftol=0.003))
        if fits[-1].cost < _GOOD:
            break
    solved = min(fits, key=lambda fit: fit.cost).x
    shut, wide = solved[6:].reshape(2, -1)

    fingers.data.qpos[stage.qpos] = staged(solved[:6].tobytes())
    outward = geometry.apply(inverse, fingers.tips(shut)[used])[1:] * (1, hold.round, 0)
    pushes = -hold.force / len(outward) * outward / np.linalg.norm(outward, axis=1, keepdims=True)
    forces = np.vstack([-pushes.sum(axis=0), pushes]) @ hold.frame[:3, :3].T
    return Grasp(palm(solved[:6]), wide, shut, fingers.pressing(shut, dict(zip(used, forces, strict=True))))


def _preshape(fingers: Fingers, stage: Stage, used: list[int], near: Array) -> tuple[Array, Array]:
    """The cupped hand with its spare fingers straight, and the palm's pose in a hold between its tips."""
    fingers.tips(fingers.cupped)
    reach = np.abs(fingers.jacobians()[used]).sum(axis=(0, 1))
    rest = fingers.cupped * (reach > 0)
    thumb, *others = geometry.apply(np.linalg.inv(stage.pose(near)), fingers.tips(rest)[used])
    across = np.mean(others, axis=0) - thumb
    between = geometry.pose(thumb + across / 2)
    x = geometry.unit(across)
    y = geometry.unit(np.cross((0, 0, -1), x))
    between[:3, :3] = np.column_stack([x, y, np.cross(x, y)])
    return rest, np.linalg.inv(between)
