"""Upstream's kinds of task. Each restates its `solved` as the rule and its `done` as fouls, for one instance."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from myosuite.physics.quat_math import mat2euler

from efe_sim.conditions import All, Between, Condition, Near, Touching, amount
from efe_sim.ports.marks import ABOUT_MARKER, MARKER, Mark
from efe_sim.ports.table import Port
from efe_sim.ports.world import fixed
from efe_sim.stages import Foul, Stage
from efe_sim.suites.myosuite.bodies import Body
from efe_sim.suites.myosuite.world import MuscleWorld, upstream
from efe_sim.world import Array

_SIX_STEPS = 5  # After the first. Upstream wants its rule to hold at more than five steps.
_FINGERS = {
    "red": (1, 0, 0, 1),
    "green": (0, 0.8, 0, 1),
    "blue": (0, 0.2, 1, 1),
    "yellow": (1, 1, 0, 1),
    "magenta": (1, 0, 1, 1),
}


@dataclass(frozen=True)
class Stated:
    text: str  # What the rule's words mean.
    rule: Condition
    fouls: Mapping[str, Condition]
    before: Sequence[Stage] = ()


@dataclass(frozen=True, kw_only=True)
class Muscles(Port):
    rule: Condition = field(default=All(), kw_only=False)  # `kind` gives it.
    robot_type: str = "musculoskeletal"
    env: str
    body: Body
    kind: Callable[[MuscleWorld], Stated]  # It adds its measures and marks to the world.
    things: Mapping[str, str] = field(default_factory=dict)
    fresh: bool = True
    slump: int = 0

    def upstream(self, seed: int) -> Any:
        return upstream(self.env + "-v0", seed, self.fresh, self.slump)

    def world(self, seed: int) -> MuscleWorld:
        return MuscleWorld(self.upstream(seed), self.body, self.things)

    def drawn(self, world: MuscleWorld) -> Self:
        stated = self.kind(world)
        return replace(
            self,
            text=f"{self.text} {stated.text}",
            rule=stated.rule,
            fouls=[Foul(name, condition) for name, condition in stated.fouls.items()],
            before=stated.before,
            settle=self.settle or _SIX_STEPS * world.control_dt,
            moving=["body", *self.things],
        )


def pose(world: MuscleWorld, far: float = 2 * math.pi, within: float = math.inf) -> Stated:
    env, qpos = world.sim, world.data.qpos
    target = env.target_jnt_value.copy()
    error = _measure(world, "pose error", lambda: _length(qpos[: len(target)] - target))
    angles = ", ".join(f"{joint} {angle:.4g}" for joint, angle in zip(world.joints, target.round(4) + 0, strict=False))
    return Stated(
        f"The target, in radians, is: {angles}. The {error} is the root of the summed squares of these joints' misses.",
        Between(error, high=min(env.pose_thd, within), unit="rad"),
        {"far from the pose": Between(error, low=far, unit="rad")},
    )


def reach(world: MuscleWorld, tip: str = "fingertip", within: float = 0.0125) -> Stated:
    env, sites = world.sim, world.data.site_xpos
    (own,), target = env.tip_sids, sites[env.target_sids[0]].copy()
    world.marks[MARKER] = [Mark(target.tolist())]
    world.measures |= {tip: lambda _: sites[own].tolist(), MARKER: fixed(target)}
    world.sense("tip_pos", f"x y z of the {tip}", lambda: sites[own])
    gap = _measure(world, f"{tip}'s distance from the marker", lambda: _length(sites[own] - target))
    return Stated(ABOUT_MARKER, Near(tip, MARKER, within), {"far from the marker": Between(gap, low=env.far_th)})


def stand(world: MuscleWorld) -> Stated:
    place = _place(world.data.site_xpos[world.sim.target_sids[0]])
    return replace(reach(world, "pelvis", 0.05), text=f"The {MARKER}, which nothing can touch, is at {place}.")


def spread(world: MuscleWorld) -> Stated:
    env, sites = world.sim, world.data.site_xpos
    targets = sites[env.target_sids]
    for (colour, rgba), target in zip(_FINGERS.items(), targets.tolist(), strict=True):
        world.marks[f"{colour} marker"] = [Mark(target, 0.004, colour=rgba)]
    world.sense("tip_pos", "x y z of each fingertip, the thumb's first", lambda: sites[env.tip_sids])
    error = _measure(world, "fingertips' error", lambda: _length(sites[env.tip_sids] - targets))
    return Stated(
        f"From the thumb to the little finger, the markers are {', '.join(_FINGERS)}: small balls that cameras see and "
        f"nothing can touch. The {error} is the root of the summed squares of the five distances to their centres.",
        Between(error, high=5 * 0.0125),
        {"far from the markers": Between(error, low=5 * env.far_th)},
    )


def turn_key(world: MuscleWorld) -> Stated:
    env, data = world.sim, world.data
    angle = _measure(world, "key's angle", lambda: data.qpos[-1])

    def strays(tip: str, site: int) -> Condition:
        gap = f"distance from the tip of the {tip} to the key's head"
        _measure(world, gap, lambda: _length(data.site_xpos[site] - data.site_xpos[env.keyhead_sid]))
        return Between(gap, low=0.13)

    x, y, z = data.xaxis[-1].round(2) + 0
    return Stated(
        f"The {angle} starts at {amount(round(data.qpos[-1], 3), 'rad')}, and grows as the key turns right-handedly "
        f"about the direction ({x:g}, {y:g}, {z:g}).",
        Between(angle, low=env.goal_th, unit="rad", of="key"),
        {"index finger away": strays("index finger", env.IF_sid), "thumb away": strays("thumb", env.TH_sid)},
        [Stage("touch", "press", "relation", Touching("body", "key"))],
    )


def hold(world: MuscleWorld) -> Stated:
    env, sites = world.sim, world.data.site_xpos
    target = sites[env.goal_sid].copy()
    world.measures |= {"egg": lambda _: sites[env.object_sid].tolist(), "goal": fixed(target)}
    gap = _measure(world, "egg's distance from the goal", lambda: _length(sites[env.object_sid] - target))
    return Stated(
        f"The egg's centre counts, and the goal is at {_place(target)}.",
        Near("egg", "goal", 0.01),
        {"dropped": Between(gap, low=0.3)},
    )


def twirl(world: MuscleWorld) -> Stated:
    env, data, sites = world.sim, world.data, world.data.site_xpos
    wanted, home = _unit(sites[env.tar_t_sid] - sites[env.tar_b_sid]), sites[env.eps_ball_sid].copy()

    def axis() -> Array:
        return _unit(sites[env.obj_t_sid] - sites[env.obj_b_sid])

    error = _measure(world, "angle between the pen and the target", lambda: math.acos(min(axis() @ wanted, 1)))
    gap = _measure(world, "pen's distance from its home", lambda: _length(data.xpos[env.obj_bid] - home))
    return Stated(
        f"The pen now points along {_way(axis())}, and the target direction is {_way(wanted)}, as the second pen "
        f"beside the hand shows. The pen's centre counts for its distance, and its home is at {_place(home)}.",
        All(Between(error, high=math.acos(0.95), unit="rad", of="pen"), Between(gap, high=0.075)),
        {"dropped": Between(gap, low=0.075)},
    )


def reorient(world: MuscleWorld) -> Stated:
    env, data = world.sim, world.data
    home = data.site_xpos[env.goal_sid] - env.goal_obj_offset
    wanted = mat2euler(data.site_xmat[env.goal_sid].reshape(3, 3))

    def miss() -> float:
        turn = data.site_xmat[env.object_sid].tolist()  # Upstream's conversion, but ten times as quick.
        about_y = math.atan2(turn[2], math.hypot(turn[8], turn[5]))
        return math.dist((-math.atan2(turn[5], turn[8]), about_y, -math.atan2(turn[1], turn[0])), wanted)

    error = _measure(world, "die's turning error", miss)
    gap = _measure(world, "die's distance from its home", lambda: _length(data.site_xpos[env.object_sid] - home))
    turned = Between(error, high=env.rot_th, unit="rad", of="die")
    return Stated(
        f"Write the die's orientation as Rx(a) Ry(b) Rz(c). It starts at a = b = c = 0, and the target is (a, b, c) = "
        f"{_way(wanted)} radians, as the second die beside the hand shows. The {error} is the root of the summed "
        f"squares of the three angles' misses. The die's centre counts for its distance, and its home is at "
        f"{_place(home)}.",
        All(turned, Between(gap, high=min(env.pos_th, env.drop_th))),
        {"dropped": Between(gap, low=env.drop_th)},
    )


def relocate(world: MuscleWorld) -> Stated:
    env, sites = world.sim, world.data.site_xpos
    target = sites[env.goal_sid].copy()
    world.measures |= {"block": lambda _: sites[env.object_sid].tolist(), "goal": fixed(target)}
    gap = _measure(
        world, "block's distance from the palm", lambda: _length(sites[env.object_sid] - sites[env.palm_sid])
    )
    world.sense("tip_pos", "x y z of the palm", lambda: sites[env.palm_sid])
    return Stated(
        f"The block's centre counts, and the goal is at {_place(target)}.",
        All(Near("block", "goal", env.pos_th), Between(gap, high=env.drop_th)),
        {"dropped": Between(gap, low=env.drop_th)},
        [Stage("touch", "push", "relation", Touching("body", "block"))],
    )


def walk(world: MuscleWorld, distance: float = 2.0) -> Stated:
    env, data = world.sim, world.data
    start, wanted = data.qpos[1], np.array([env.target_x_vel, env.target_y_vel])
    error = _measure(world, "velocity error", lambda: _length(env._get_com_velocity() - wanted))
    way = _measure(world, "pelvis's progress along -y", lambda: start - data.qpos[1])
    height = _measure(world, "height of the centre of mass", env._get_height)
    turn = _measure(world, "pelvis's turn toward +x or -x", lambda: math.asin(min(abs(data.xmat[1, 0]), 1)))
    return Stated(
        f"The body starts in mid-stride. The {error} is how far its horizontal velocity is from {wanted[1]:g} m/s "
        "along -y.",
        All(Between(error, high=0.5, unit="m/s"), Between(way, low=distance)),
        {
            "fallen": Between(height, high=env.min_height),
            "turned aside": Between(turn, low=math.asin(env.max_rot), unit="rad"),
        },
    )


def _measure(world: MuscleWorld, name: str, value: Callable[[], float]) -> str:
    world.measures[name] = lambda _: (float(value()),)
    return name


def _length(offset: Array) -> float:
    return math.sqrt(np.vdot(offset, offset))


def _unit(vector: Array) -> Array:
    return vector / _length(vector)


def _way(vector: Array) -> str:
    return "({:g}, {:g}, {:g})".format(*vector.round(3) + 0)


def _place(point: Array) -> str:
    return "x = {:.4f}, y = {:.4f}, z = {:.4f}".format(*point)
