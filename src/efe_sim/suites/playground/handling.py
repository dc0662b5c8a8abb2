"""The arms' tasks. Starts and goals are drawn from upstream's ranges."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from efe_sim.conditions import All, Apart, Between, Near, Raised, Touching
from efe_sim.ports.table import picked_up
from efe_sim.ports.world import body, fixed
from efe_sim.stages import Foul, Goal, Stage
from efe_sim.suites.playground.arms import Arms, aloha, panda
from efe_sim.suites.playground.setups import PICK_TURNED, Setup
from efe_sim.suites.playground.world import OVERLAP, angle_between, listed, turn
from efe_sim.world import Array

_SETTLING = 0.5


def pick_cube(setup: Setup, draw: Generator) -> tuple[Arms, Goal]:
    world, home = panda(setup, {"block": "box"}, 0.22), np.array([0.7, 0, 0.03])
    target, wanted = home + draw.uniform((-0.2, -0.2, 0.2), (0.2, 0.2, 0.4)), turn((0, 0, 1), 0)
    while math.dist(target, (0, 0, 0.333)) > 0.8:  # Some of upstream's places are at or past the edge of its reach.
        target = home + draw.uniform((-0.2, -0.2, 0.2), (0.2, 0.2, 0.4))
    if setup is PICK_TURNED:
        wanted = turn(draw.uniform(-1, 1, 3), draw.uniform(0, math.radians(45)))

    def place(data: Any) -> None:
        data.qpos[-7:-5] += draw.uniform(-0.2, 0.2, 2)
        data.mocap_pos[0], data.mocap_quat[0] = target, wanted

    world.begin(place, _SETTLING, lambda: math.hypot(*world.data.qpos[-7:-5]) < 0.8)
    text = f"Pick up the green block and hold its centre at the goal, {listed(target)}, where a faint red block is."
    clauses: list[Any] = [_at_goal(world, "block", "box", target, 0.02)]
    if setup is PICK_TURNED:
        text += f" The block's orientation starts as (1, 0, 0, 0), and the goal's is {listed(wanted)}."
        miss = world.measure("block's turn from the goal", lambda: angle_between(world.data.body("box").xquat, wanted))
        clauses.append(Between(miss, high=math.radians(8), unit="rad"))
    lifted = picked_up("block")
    held = Stage("hold at the goal", "place", "relation", All(*clauses), [lifted], ("gripper", "block"), lasting=True)
    return world, _goal(world, text, [lifted, held], [_lost(world, "block")])


def open_cabinet(setup: Setup, draw: Generator) -> tuple[Arms, Goal]:
    world = panda(setup, {"handle": "handle"}, 0.5)
    target = np.array([draw.uniform(0.2, 0.4), 0, 0.5])

    def place(data: Any) -> None:
        data.qpos[:7] = data.ctrl[:7] = np.radians(30) * draw.uniform(
            (-1, -1, -1, -2, -1, 0, -1), (1, 1, 1, 0, 1, 2, 1)
        )
        data.mocap_pos[0] = target

    world.begin(place, _SETTLING, lambda: not world.data.ncon and not world.data.qpos[-1])
    world.model.geom_rgba[world.model.body("mocap_target").geomadr[0], 3] = 0.2  # It would hide the handle.
    text = (
        "The green bar is the handle of a drawer, which slides freely along x. Pull it until the bar's centre is at "
        f"the goal, {listed(target)}, where a faint red ball is. An unseen wall at x = 0.52 stops the hand."
    )
    touched = Stage("touch", "pull", "relation", Touching("gripper", "handle"), contact=("gripper", "handle"))
    there = _at_goal(world, "handle", "handle", target, 0.01)
    opened = Stage("open", "open", "mechanism", there, [touched], ("gripper", "handle"), lasting=True)
    return world, _goal(world, text, [touched, opened], [], settle=2.0)


def hand_over(setup: Setup, draw: Generator) -> tuple[Arms, Goal]:
    world = aloha(setup, {"block": "box"})
    target = np.maximum(draw.uniform((0.05, -0.15, 0.1), (0.35, 0.15, 0.4)), (0.15, -1, 0))

    def place(data: Any) -> None:
        data.qpos[-7:-5] += draw.uniform((-0.05, -0.1), (0.05, 0.1))
        data.mocap_pos[0] = target

    world.begin(place, _SETTLING, lambda: not world.contacts())
    position = world.data.body("box").xpos
    highest = world.track(0.0, lambda before: max(before, float(position[2])))
    fall = world.measure(
        "block's height, once it has been above 15 cm,", lambda: position[2] if highest() > 0.15 else 0.15
    )
    left, right = ((f"{side} gripper", "block") for side in ("left", "right"))
    alone = All(Raised("block", 0.13), Touching(*left), Apart(*right))
    lifted = Stage("pick up", "pick up", "relation", alone, contact=left)
    passed = Stage("hand over", "regrasp", "relation", All(Touching(*left), Touching(*right)), [lifted], right)
    there = All(_at_goal(world, "block", "box", target, 0.02), Apart(*left))
    held = Stage("hold at the goal", "place", "relation", there, [passed], right, lasting=True)
    text = (
        "Pick up the red block with the left arm, pass it to the right arm in the air, and hold its centre at the "
        f"goal, {listed(target)}, where a faint red block is."
    )
    fouls = [Foul("dropped", Between(fall, high=0.05)), _lost(world, "block")]
    return world, _goal(world, text, [lifted, passed, held], fouls)


def insert_peg(setup: Setup, draw: Generator) -> tuple[Arms, Goal]:
    world = aloha(setup, {"peg": "peg", "socket": "socket"})

    def place(data: Any) -> None:
        data.qpos[[-14, -13, -7, -6]] += draw.uniform(-0.1, 0.1, 4)

    world.begin(place, _SETTLING, lambda: not world.contacts())
    world.measures |= {"peg": body("peg"), "socket": body("socket")}
    socket, ends = world.data.body("socket"), [world.data.site(f"peg_end{end}").xpos for end in (1, 2)]

    def depth() -> float:
        """Of the deeper end. Beside the bore, it is minus the distance from it."""
        points = ((np.array(ends) - socket.xpos) @ socket.xmat.reshape(3, 3)).tolist()
        aside = [max(abs(y) - 0.018, abs(z) - 0.018, -0.044 - x) for x, y, z in points]
        return max(
            0.048 - x if out <= 0 else min(0.048 - x, 0) - out for (x, _, _), out in zip(points, aside, strict=True)
        )

    raised = Raised("socket", 0.08), Raised("peg", 0.08)
    lifted = Stage("pick up", "pick up", "relation", All(*raised), contact=("right gripper", "peg"))
    inside = Between(world.measure("depth of the peg's end in the socket", depth), low=0.04)
    joined = Stage(
        "insert", "insert", "relation", All(inside, *raised), [lifted], ("right gripper", "peg"), lasting=True
    )
    text = "Lift the red peg and the blue socket, and put the peg into the socket's open end, which faces +x."
    return world, _goal(world, text, [lifted, joined], [_lost(world, "peg"), _lost(world, "socket")])


def _at_goal(world: Arms, thing: str, name: str, target: Array, within: float) -> Near:
    world.measures |= {thing: body(name), "goal": fixed(target)}
    return Near(thing, "goal", within)


def _lost(world: Arms, thing: str) -> Foul:
    position = world.data.xpos[world.bodies[thing]]
    far = world.measure(f"{thing}'s distance from the origin along x, y or z", lambda: max(map(abs, position.tolist())))
    return Foul(f"{thing} out of bounds", Between(far, low=1.0))


def _goal(world: Arms, text: str, stages: list[Stage], fouls: list[Foul], settle: float = 1.0) -> Goal:
    world.ready()
    return Goal(text, stages, fouls, settle, overlap=OVERLAP)
