"""The table of tasks. Each rule restates upstream's, and a test holds the two equal at every step."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from efe_sim.conditions import All, Between, Beyond, Condition, Near, Touching
from efe_sim.ports.table import Port, picked_up
from efe_sim.ports.world import Measure, body, fixed, joint
from efe_sim.stages import Foul, Stage
from efe_sim.suites.robosuite.rules import LET_GO, Apart, Says, number, point
from efe_sim.suites.robosuite.world import Wiping, Workcell, hands

_TOP = "table top"
_SMALL_CHANGES = "upstream varies positions by little more than its tolerances"


@dataclass(frozen=True, kw_only=True)
class Robosuite(Port):
    kind: str  # Upstream's name for the environment.
    things: Mapping[str, str]  # Each is also a point: its body's origin.
    measures: Mapping[str, Measure] = field(default_factory=dict)
    view: tuple[float, float, float, float] = (0.0, 0.0, 0.87, 0.95)
    robot_type: str = "single arm"
    horizon: float = 30.0

    def world(self, seed: int) -> Workcell:
        conditions = [part for whole in self.goal().conditions() for part in getattr(whole, "parts", [whole])]
        measures = {name: body(root) for name, root in self.things.items()} | dict(self.measures)
        measures |= {each.text: each.measure for each in conditions if isinstance(each, Says)}
        make = Wiping if self.kind == "Wipe" else Workcell
        return make(self.kind, self.robot, seed, self.things, measures, self.view)


def _table(height: float = 0.8) -> dict[str, Measure]:
    return {_TOP: fixed((0, 0, height))}


def _step(name: str, type: str, condition: Condition, hand: str, thing: str, category: str = "relation") -> Stage:
    return Stage(name, type, category, condition, contact=(hand, thing))


def _picked(thing: str, hand: str = "gripper") -> Stage:
    return replace(picked_up(thing, hand=hand), name=f"pick up: {thing}")


def _lift(robot: str) -> Robosuite:
    return Robosuite(
        f"lift.{robot}",
        "Pick up the red cube. The table top is at z = 0.8, and the cube's centre counts.",
        "pick up",
        Beyond("cube", _TOP, "+z", 0.04),
        kind="Lift",
        robot=robot,
        things={"cube": "cube_main"},
        measures=_table(),
        before=[_step("reach", "navigate", Near("gripper", "cube", 0.03), "gripper", "cube", "body")],
        contact=("gripper", "cube"),
        not_blind=_SMALL_CHANGES,
    )


def _stack(robot: str) -> Robosuite:
    red, green = "red cube", "green cube"
    free = Says(
        f"the {red} is not between both finger pads", lambda env: not env._check_grasp(env.robots[0].gripper, env.cubeA)
    )
    return Robosuite(
        f"stack.{robot}",
        f"Put the {red} on the {green}, and let go. The table top is at z = 0.8, and a cube's centre counts.",
        "place",
        All(Beyond(red, _TOP, "+z", 0.04), Touching(red, green), free),
        kind="Stack",
        robot=robot,
        things={red: "cubeA_main", green: "cubeB_main"},
        measures=_table(),
        before=[_picked(red)],
        contact=("gripper", red),
    )


def _door(robot: str) -> Robosuite:
    unlatched = Between("handle's turn", math.radians(30), unit="rad", of="door")
    return Robosuite(
        f"door.{robot}",
        "Turn the handle to unlatch the door, and pull the door open.",
        "open",
        Between("door's opening", 0.3, unit="rad", of="door"),
        kind="Door",
        robot=robot,
        things={"door": "Door_door"},
        measures={
            "door's opening": joint("Door_hinge"),
            "handle's turn": lambda world: (abs(world.data.joint("Door_latch_joint").qpos.item()),),
        },
        before=[_step("unlatch", "switch", unlatched, "gripper", "door", "mechanism")],
        category="mechanism",
        contact=("gripper", "door"),
        view=(-0.15, -0.2, 1.05, 1.25),
        not_blind=_SMALL_CHANGES,
    )


def _several(parts: Mapping[str, list[Condition]], type: str) -> dict[str, Any]:
    """The rule and stages of a task that brings each of some things to a place, in any order."""
    stages = [
        stage
        for thing, conditions in parts.items()
        for stage in (_picked(thing), _step(f"{type}: {thing}", type, All(*conditions), "gripper", thing))
    ]
    rule = All(*(condition for conditions in parts.values() for condition in conditions))
    return {
        "type": type,
        "rule": rule,
        "before": stages[:-1],
        "contact": stages[-1].contact,
        "horizon": 30.0 * len(parts),
    }


_GROCERIES = {"milk": (0.0025, 0.1575), "bread": (0.1975, 0.1575), "cereal": (0.0025, 0.4025), "can": (0.1975, 0.4025)}


def _pick_place(robot: str, *things: str) -> Robosuite:
    slots = {thing: f"centre of the {thing}'s compartment" for thing in things}
    parts: dict[str, list[Condition]] = {
        thing: [
            *(Near(thing, slot, within, axis) for axis, within in (("x", 0.0975), ("y", 0.1225), ("z", 0.05))),
            Apart("gripper", thing, LET_GO),
        ]
        for thing, slot in slots.items()
    }
    places = " ".join("The {} is at ({:g}, {:g}, 0.85).".format(slots[thing], *_GROCERIES[thing]) for thing in things)
    what = f"the {things[0]}" if len(things) == 1 else "the milk, the bread, the cereal and the can, each"
    return Robosuite(
        f"pick-place.{things[0] if len(things) == 1 else 'all'}-{robot}",
        f"Put {what} into its compartment of the other bin, and move the hand away. A see-through copy, which nothing "
        f"can touch, marks each compartment. {places} A thing's centre counts, and the gripper's tool frame.",
        kind="PickPlace" + (things[0].title() if len(things) == 1 else ""),
        robot=robot,
        things={thing: f"{thing.title()}_main" for thing in things},
        measures={slot: fixed((*_GROCERIES[thing], 0.85)) for thing, slot in slots.items()},
        view=(0.08, 0.02, 0.88, 1.3),
        **_several(parts, "put in"),
    )


def _nuts(robot: str, *shapes: str) -> Robosuite:
    pegs = {f"{shape} nut": f"{shape} peg" for shape in shapes}
    seat = "height of 5 cm above the table"
    parts: dict[str, list[Condition]] = {
        nut: [*(Near(nut, peg, 0.03, axis) for axis in "xy"), Beyond(nut, seat, "-z"), Apart("gripper", nut, LET_GO)]
        for nut, peg in pegs.items()
    }
    bodies = {"square nut": "SquareNut_main", "round nut": "RoundNut_main", "square peg": "peg1", "round peg": "peg2"}
    return Robosuite(
        f"nut-assembly.{shapes[0] if len(shapes) == 1 else 'both'}-{robot}",
        f"Fit {' and '.join(f'the {nut} over the {peg}' for nut, peg in pegs.items())}, and move the hand away. The "
        "table top is at z = 0.82. The centre of a nut's hole counts, a peg's axis, and the gripper's tool frame.",
        kind="NutAssembly" + (shapes[0].title() if len(shapes) == 1 else ""),
        robot=robot,
        things={thing: bodies[thing] for pair in pegs.items() for thing in pair},
        measures={seat: fixed((0, 0, 0.87))},
        view=(0.05, 0.0, 0.88, 1.05),
        **_several(parts, "assemble"),
    )


def _tool_hang() -> Robosuite:
    standing = Says(
        "the frame stands in the stand (the stand's tube is within 10 degrees of upright, the frame's rod passes "
        "between its walls, and the rod's tip is within 5 cm of the centre of the stand's base)",
        lambda env: env._check_frame_assembled(),
        ("frame", "stand"),
    )
    hanging = Says(
        "the wrench hangs on the frame's arm by its larger ring (the arm passes through that ring and touches it, the "
        "ring is more than 5% of the arm's length in from its end, and no finger touches the wrench)",
        lambda env: env._check_tool_on_frame(),
        ("wrench", "frame"),
    )
    return Robosuite(
        "tool-hang",
        "Stand the L-shaped frame in the stand's tube, pointed end first, and then hang the wrench on it.",
        "thread",
        All(standing, hanging),
        kind="ToolHang",
        robot="panda",
        things={"stand": "stand_root", "frame": "frame_root", "wrench": "tool_root"},
        before=[_picked("frame"), _step("insert", "insert", standing, "gripper", "frame"), _picked("wrench")],
        contact=("gripper", "wrench"),
        view=(0.0, -0.1, 0.92, 0.9),
        horizon=90.0,
    )


def _wipe(robot: str) -> Robosuite:
    left = "number of spots left"
    collides = Says(
        "the arm, other than its pad, touches anything", lambda env: env.check_contact(env.robots[0].robot_model)
    )
    stops = Says("an arm joint comes within 0.1 rad of a limit", lambda env: env.robots[0].check_q_limits())
    return Robosuite(
        f"wipe.{robot}",
        "Wipe the brown trail off the table with the pad on the arm's end. The trail is 100 spots. A spot goes when "
        "the pad is pressed onto its centre, so that the pad's soft face sinks below the table top (z = 0.9).",
        "gather",
        Between(left, high=0, unit=""),
        kind="Wipe",
        robot=robot,
        things={"table": "table"},
        measures={left: lambda world: (float(np.sum(~world.wiped)),)},
        before=[_step("begin", "gather", Between(left, high=90, unit=""), "gripper", "table", "material")],
        category="material",
        contact=("gripper", "table"),
        fouls=[Foul("collision", collides), Foul("joint limit", stops)],
        view=(0.12, 0.0, 0.92, 1.05),
        horizon=45.0,
    )


def _pot(robot: str) -> Robosuite:
    base, (one, other) = "pot's base", hands(robot)
    return Robosuite(
        f"two-arm-lift.{robot}",
        f"Lift the pot by its two handles. The table top is at z = 0.8. The {base} is taken as 7 cm below its centre.",
        "pick up",
        Beyond(base, _TOP, "+z", 0.1),
        kind="TwoArmLift",
        robot=robot,
        robot_type="two arms",
        things={"pot": "pot_root"},
        measures=_table() | {base: point(lambda env: env.sim.data.site_xpos[env.pot_center_id] - env.pot.top_offset)},
        before=[_step("take hold", "pick up", All(Touching(one, "pot"), Touching(other, "pot")), one, "pot")],
        contact=(other, "pot"),
        view=(0.0, 0.0, 0.92, 1.2),
    )


def _peg_in_hole(robot: str) -> Robosuite:
    along, off = "hole's offset along the peg from its middle", "hole's distance from the peg's axis"
    tilt = "angle between the peg and the hole's axis"
    aligned = [Between(off, high=0.06, of="plate"), Between(tilt, high=math.acos(0.95), unit="rad", of="peg")]
    return Robosuite(
        f"two-arm-peg-in-hole.{robot}",
        "One arm ends in a green peg and the other in a plate with a square hole. Put the peg through the hole. The "
        "hole's centre counts; offsets along the peg are positive toward its free end.",
        "insert",
        All(*aligned, Between(along, -0.12, 0.14)),
        kind="TwoArmPegInHole",
        robot=robot,
        robot_type="two arms",
        things={"peg": "peg_main", "plate": "hole_main"},
        measures={
            along: number(lambda env: env._compute_orientation()[0]),
            off: number(lambda env: env._compute_orientation()[1]),
            tilt: number(lambda env: math.acos(min(env._compute_orientation()[2], 1))),
        },
        before=[Stage("align", "adjust pose", "pose", All(*aligned))],
        view=(0.1, 0.0, 1.05, 1.6),
        not_blind="only the peg's radius and the arms' first angles vary",
    )


def _handover(robot: str) -> Robosuite:
    (giver, taker), height = hands(robot), "hammer's height"
    taken = Says(f"both finger pads of the {taker} touch the hammer's handle", lambda env: env._get_task_info()[1])
    given = Says(f"the hammer is not between both finger pads of the {giver}", lambda env: not env._get_task_info()[0])
    return Robosuite(
        f"two-arm-handover.{robot}",
        f"Pick up the hammer with the {giver} and hand it to the {taker}. The {height} is that of its handle's "
        "underside above the table top (z = 0.8), at the handle's middle; it counts as lower if the head points up, "
        "and higher if down, by about as much as the head is then raised or lowered.",
        "regrasp",
        All(taken, given, Between(height, 0.1, of="hammer")),
        kind="TwoArmHandover",
        robot=robot,
        robot_type="two arms",
        things={"hammer": "hammer_root"},
        measures={height: number(lambda env: env._get_task_info()[2] - env._get_task_info()[3])},
        before=[_picked("hammer", giver)],
        contact=(taker, "hammer"),
        view=(0.0, -0.2, 0.95, 1.4),
        horizon=45.0,
    )


def _transport(robot: str) -> Robosuite:
    first, second = hands(robot)
    cleared = Says(
        "the red cube touches the floor of the waste bin",
        lambda env: env.transport.trash_in_trash_bin,
        ("red cube", "waste bin"),
    )
    brought = Says(
        "the hammer touches the floor of the target bin",
        lambda env: env.transport.payload_in_target_bin,
        ("target bin",),
    )
    parts = {"hammer": "payload_root", "red cube": "trash_main", "lid": "transport_start_bin_lid_root"}
    return Robosuite(
        "two-arm-transport",
        "Bring the hammer from the covered bin on the first arm's table to the target bin on the second arm's table. "
        "The target bin is the one that holds a red cube at the start; the cube belongs in the waste bin beside it.",
        "put in",
        All(brought, cleared),
        kind="TwoArmTransport",
        robot=robot,
        robot_type="two arms",
        things=parts | {"target bin": "transport_target_bin_root", "waste bin": "transport_trash_bin_root"},
        before=[
            _step("clear", "put in", cleared, second, "red cube"),
            _picked("lid", first),
            _picked("hammer", first),
            _step("hand over", "regrasp", Touching(second, "hammer"), second, "hammer"),
        ],
        contact=(second, "hammer"),
        hidden=["hammer"],
        view=(0.0, 0.0, 0.9, 1.75),
        horizon=90.0,
    )


PORTS = {
    port.name: port
    for port in (
        *map(_lift, ("jaco", "xarm7")),
        *map(_stack, ("gen3", "ur5e")),
        *map(_door, ("panda", "iiwa")),
        _pick_place("ur5e", "can"),
        _pick_place("xarm7", "bread"),
        _pick_place("iiwa", "milk"),
        _pick_place("panda", *_GROCERIES),
        _nuts("panda", "square"),
        _nuts("ur5e", "round"),
        _nuts("panda", "square", "round"),
        _tool_hang(),
        _wipe("ur5e"),
        *map(_pot, ("baxter", "panda-pair")),
        *map(_peg_in_hole, ("baxter", "ur5e-pair")),
        _handover("iiwa-pair"),
        _transport("panda-pair"),
    )
}
TASKS = [port.task() for port in PORTS.values()]
