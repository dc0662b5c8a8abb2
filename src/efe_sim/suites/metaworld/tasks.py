"""The table of tasks. Each rule restates upstream's, and a test holds the two equal at every step."""

import math
from dataclasses import replace
from typing import Any

from efe_sim.conditions import All, Between, Beyond, Near, Touching
from efe_sim.ports.marks import MARKER
from efe_sim.ports.table import picked_up
from efe_sim.ports.world import joint, site
from efe_sim.stages import Stage
from efe_sim.suites.metaworld.port import UPSTREAM_HORIZON, Pinched, Port, observed, pinch

_WALL = {"wall": "wall"}
_MACHINE = {"coffee machine": "coffee_machine"}
_GOAL = {"goal": "puck_goal"}
# These take one touch, which a hand that wanders at random finds by luck in a longer horizon than upstream's own.
_BRIEF = (
    *("button-press-wall", "coffee-button", "door-close", "door-lock", "door-unlock", "drawer-close", "drawer-open"),
    *("handle-press", "handle-press-side", "handle-pull", "handle-pull-side", "reach", "reach-wall"),
    *("window-close", "window-open"),
)


def _move(name: str, text: str, thing: str, type: str, within: float, body: str = "obj", **more: Any) -> Port:
    """Bring an object to the marker."""
    before = [picked_up(thing)] if type == "place" else []
    rule = Near(thing, MARKER, within, more.pop("axes", "xyz"))
    return Port(name, text, type, rule, (thing, body), before=before, **more)


def _work(name: str, text: str, part: str, body: str, type: str, target: str, within: float, axes: str = "xyz") -> Port:
    """Bring a part of a mechanism to a position."""
    return Port(name, text, type, Near(part, target, within, axes), (part, body), target, category="mechanism")


def _reach(name: str, text: str, **more: Any) -> Port:
    text += " The gripper's position is the point between its fingertips."
    return Port(name, text, "navigate", Near("gripper", MARKER, 0.05), ("puck", "obj"), category="body", **more)


_PRESSED, _LOWEST, _RAISED = "fully pressed position", "lowest position", "raised position"
_CLOSED, _OPEN, _TURNED = "closed position", "open position", "turned position"
_RING, _PEG_TOP, _SPOT = "centre of the wrench's ring", "top of the peg", "spot above the hoop"
_DEEP, _SEAT, _FLOOR = "spot inside the hole", "lid's seat", "centre of the blue bin's base"
_TIP, _LOOP = "stick's +x end", "thermos's handle"

_PORTS = [
    Port(
        "assembly",
        "Pick up the wrench, a grey ring with a green handle, and lower its ring over the upright peg.",
        "assemble",
        All(Near(_RING, _PEG_TOP, 0.02, "xy"), Beyond(_RING, _PEG_TOP, "-z")),
        ("wrench", "RoundNut"),
        _PEG_TOP,
        before=[picked_up("wrench"), Stage("align", "place", "relation", Near(_RING, _PEG_TOP, 0.02, "xy"))],
        things={"peg": "peg"},
        measures={_RING: site("RoundNut")},
    ),
    Port(
        "basketball",
        f"Pick up the ball and bring it over the hoop. The {_SPOT} is 5 cm above the hoop's centre, at z = 0.3.",
        "put in",
        Near("ball", _SPOT, 0.08, doubled="z"),
        ("ball", "bsktball"),
        _SPOT,
        before=[picked_up("ball")],
        things={"hoop": "basket_goal"},
        measures={_SPOT: lambda world: [*world.sim._target_pos[:2].tolist(), 0.3]},
    ),
    Port(
        "bin-picking",
        f"Move the green cube from the red bin into the blue bin. The {_FLOOR} is at z = 0.",
        "put in",
        Near("cube", _FLOOR, 0.05),
        ("cube", "obj"),
        _FLOOR,
        before=[picked_up("cube")],
        things={"red bin": "bin_start", "blue bin": "bin_goal"},
    ),
    Port(
        "box-close",
        "Pick up the lid by its handle and put it on the box. The centre of the lid's board counts. "
        f"The {_SEAT} is over the box's centre, at z = 0.133.",
        "place",
        Near("lid", _SEAT, 0.08),
        ("lid", "top_link"),
        _SEAT,
        before=[picked_up("lid")],
        things={"box": "boxbody"},
    ),
    _work("button-press", "Push the red button into its box.", "button", "button", "press", _PRESSED, 0.02, "y"),
    _work("button-press-topdown", "Push the red button down.", "button", "button", "press", _PRESSED, 0.024, "z"),
    _work(
        "button-press-topdown-wall",
        "Reach past the wall and push the red button down.",
        *("button", "button", "press", _PRESSED, 0.024, "z"),
    ),
    _work(
        "button-press-wall",
        "Reach past the wall and push the red button into its box.",
        *("button", "button", "press", _PRESSED, 0.03, "y"),
    ),
    _work(
        "coffee-button",
        "Press the button on the front of the coffee machine, above the mug.",
        *("button", "cmbutton", "press", _PRESSED, 0.02, "y"),
    ),
    _move(
        "coffee-pull",
        "Move the mug out from the coffee machine to the marker. The centre of its base counts.",
        "mug",
        "pull",
        0.07,
        things=_MACHINE,
    ),
    _move(
        "coffee-push",
        "Move the mug to the marker in front of the coffee machine. The centre of its base counts.",
        "mug",
        "push",
        0.07,
        things=_MACHINE,
    ),
    _work(
        "dial-turn",
        "Turn the dial clockwise, as seen from above. Its red mark is on its rim, and starts nearest the robot.",
        *("dial's mark", "dial", "switch", _TURNED, 0.07),
    ),
    Port(
        "disassemble",
        "Lift the wrench, a grey ring with a green handle, off the upright peg. The clearing height is z = 0.175.",
        "take out",
        Beyond("wrench's handle", "clearing height", "+z"),
        ("wrench's handle", "RoundNut"),
        "clearing height",
        before=[picked_up("wrench's handle")],
        things={"peg": "peg"},
    ),
    _work("door-close", "Swing the safe's door shut.", "door's handle", "door_link", "close", _CLOSED, 0.08),
    _work(
        "door-lock",
        "Lock the door: turn the small lever above its handle so that it points down.",
        *("lever's tip", "lock_link", "switch", "locked position", 0.02, "z"),
    ),
    _work(
        "door-open", "Pull the safe's door open by its handle.", "door's handle", "door_link", "open", _OPEN, 0.08, "x"
    ),
    _work(
        "door-unlock",
        "Unlock the door: turn the small lever above its handle so that it points to +x.",
        *("lever's tip", "lock_link", "switch", "unlocked position", 0.02, "x"),
    ),
    _work("drawer-close", "Push the drawer shut.", "drawer's handle", "drawer_link", "close", _CLOSED, 0.065),
    _work("drawer-open", "Pull the drawer open.", "drawer's handle", "drawer_link", "open", _OPEN, 0.03),
    _work(
        "faucet-close",
        "Turn the faucet's handle clockwise, as seen from above.",
        *("handle's tip", "faucet_link2", "switch", _TURNED, 0.07),
    ),
    replace(
        _work(
            "faucet-open",
            "Turn the faucet's handle anticlockwise, as seen from above.",
            *("handle's tip", "faucet_link2", "switch", _TURNED, 0.07),
        ),
        measures={_TURNED: lambda world: (world.sim._target_pos - (-0.04, 0, 0.03)).tolist()},
    ),
    Port(
        "hammer",
        "Pick up the hammer and drive the nail into the block. The nail's travel is how far it has gone in, along +y.",
        "strike",
        Between("nail's travel", 0.09),
        ("hammer", "hammer"),
        "nail's end position",
        before=[picked_up("hammer")],
        things={"nail": "nail_link", "block": "box"},
        measures={"nail's travel": joint("NailSlideJoint")},
        category="mechanism",
    ),
    _move("hand-insert", "Put the block into the hole in the table, down to the marker.", "block", "put in", 0.05),
    _work("handle-press", "Press the red handle down.", "handle", "handle_link", "press", _LOWEST, 0.02, "z"),
    _work("handle-press-side", "Press the red handle down.", "handle", "handle_link", "press", _LOWEST, 0.02, "z"),
    _work("handle-pull", "Pull the red handle up.", "handle", "handle_link", "pull", _RAISED, 0.05, "z"),
    _work("handle-pull-side", "Pull the red handle up.", "handle", "handle_link", "pull", _RAISED, 0.08),
    Port(
        "lever-pull",
        "Swing the lever up until it is upright. The lever's angle is zero at the start, where it is level.",
        "pull",
        Between("lever's angle", math.pi / 2 - math.pi / 24, math.pi / 2 + math.pi / 24, "rad"),
        ("lever", "lever_link1"),
        "upright position",
        measures={"lever's angle": joint("LeverAxis", -1)},
        category="mechanism",
    ),
    Port(
        "peg-insert-side",
        "Pick up the green peg and push it into the hole in the box's red side. "
        f"The {_DEEP} is on the hole's axis, 6.6 cm in.",
        "insert",
        Near("peg's -x end", _DEEP, 0.07, doubled="yz"),
        ("peg", "peg"),
        _DEEP,
        before=[picked_up("peg")],
        things={"box": "box"},
        measures={"peg's -x end": site("pegHead")},
    ),
    replace(
        _work(
            "peg-unplug-side",
            "Pull the plug out of its socket.",
            "plug",
            "plug1",
            "take out",
            "pulled-out position",
            0.07,
        ),
        overlap=0.009,  # The plug is wedged in its socket.
    ),
    _move("pick-out-of-hole", "Lift the red puck out of the hole and bring it to the marker.", "puck", "place", 0.07),
    _move("pick-place", "Pick up the red puck and bring it to the marker.", "puck", "place", 0.07),
    _move(
        "pick-place-wall",
        "Pick up the red puck and bring it past the wall to the marker.",
        "puck",
        "place",
        0.07,
        things=_WALL,
    ),
    _move(
        "plate-slide",
        "Slide the black puck to the marker in the goal.",
        "puck",
        "push",
        0.07,
        "puck_channel",
        things=_GOAL,
    ),
    _move(
        "plate-slide-back",
        "Slide the black puck away from the goal to the marker.",
        "puck",
        "pull",
        0.07,
        "puck_channel",
        things=_GOAL,
    ),
    _move(
        "plate-slide-back-side",
        "Slide the black puck away from the goal to the marker.",
        "puck",
        "pull",
        0.07,
        "puck_channel",
        things=_GOAL,
    ),
    _move(
        "plate-slide-side",
        "Slide the black puck to the marker in the goal.",
        "puck",
        "push",
        0.07,
        "puck_channel",
        things=_GOAL,
    ),
    _move("push", "Push the red puck to the marker.", "puck", "push", 0.05),
    _move("push-back", "Bring the block back toward the robot, to the marker.", "block", "pull", 0.07),
    _move("push-wall", "Push the red puck round the wall to the marker.", "puck", "push", 0.07, things=_WALL),
    _reach("reach", "Move the gripper to the marker."),
    _reach("reach-wall", "Move the gripper past the wall to the marker.", things=_WALL),
    _move(
        "shelf-place",
        "Pick up the blue block and put it on the shelf, at the marker.",
        "block",
        "place",
        0.07,
        things={"shelf": "shelf"},
    ),
    _move(
        "soccer",
        "Push the ball to the marker in the goal.",
        "ball",
        "push",
        0.07,
        "soccer_ball",
        things={"goal": "goal_whole"},
    ),
    Port(
        "stick-pull",
        "Pick up the blue stick, put its end through the handle of the thermos, and drag the thermos to the marker. "
        "The middle of the handle's opening counts.",
        "pull",
        All(
            Near(_LOOP, MARKER, 0.12),
            Beyond(_TIP, _LOOP, "+x"),
            Near(_TIP, _LOOP, 0.04, "y"),
            Near(_TIP, _LOOP, 0.06, "z"),
        ),
        ("stick", "stick"),
        before=[
            picked_up("stick"),
            Stage(
                "hook",
                "insert",
                "relation",
                All(Beyond(_TIP, _LOOP, "+x"), Near(_TIP, _LOOP, 0.06)),
                contact=("gripper", "stick"),
            ),
        ],
        things={"thermos": "object"},
        measures={_LOOP: observed(1), _TIP: site("stick_end")},
    ),
    Port(
        "stick-push",
        "Pick up the blue stick and push the thermos to the marker with it. The thermos's axis counts, at the "
        "marker's height. The stick's resting height is z = 0.02.",
        "push",
        All(Near("thermos", MARKER, 0.12), Pinched("stick"), Beyond("stick", "stick's resting height", "+z", 0.01)),
        ("stick", "stick"),
        before=[
            picked_up("stick", 0.01),
            Stage("meet", "push", "relation", Touching("stick", "thermos"), contact=("stick", "thermos")),
        ],
        things={"thermos": "object"},
        measures={
            "thermos": observed(1),
            "pinch": pinch,
            "stick's resting height": lambda world: world.sim.stick_init_pos.tolist(),
        },
    ),
    _move(
        "sweep", "Sweep the block along the table to the marker. The centre of its base counts.", "block", "push", 0.05
    ),
    _move(
        "sweep-into",
        "Sweep the block into the hole in the table, where the marker is.",
        "block",
        "push",
        0.05,
        axes="xy",
    ),
    _work(
        "window-close",
        "Slide the window shut by its handle.",
        "window's handle",
        "windowb_a",
        "close",
        _CLOSED,
        0.05,
        "x",
    ),
    _work(
        "window-open", "Slide the window open by its handle.", "window's handle", "windowb_a", "open", _OPEN, 0.05, "x"
    ),
]

TASKS = [(replace(port, horizon=UPSTREAM_HORIZON) if port.name in _BRIEF else port).task() for port in _PORTS]
