"""The table of tasks. Each rule restates upstream's, and a test holds the two equal at every step."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from efe_sim.conditions import All, Between, Condition
from efe_sim.ports import table
from efe_sim.ports.table import picked_up
from efe_sim.render.scene import Camera
from efe_sim.stages import Goal, Stage
from efe_sim.suites.kinder import making
from efe_sim.suites.kinder.regions import Within
from efe_sim.suites.kinder.world import PAD, TILT, Fr3, TidyBot

type View = tuple[str, Sequence[float], Sequence[float]]  # Where a camera is in words, its eye, and what it looks at.

_ZONE = f"zone above the {PAD}"
_ABOUT_PAD = f"Cameras see the {PAD}, and nothing can touch it."
_COLOURS = ("red", "green", "blue", "yellow")
_TURNED = "If that turns, the region is the smallest box along the world's axes that holds the turned one."


@dataclass(frozen=True)
class Port(table.Port):
    variant: str  # Upstream's task file.
    things: Mapping[str, str]  # Upstream's name for each.
    goals: Mapping[str, str]  # The region that a thing has to be in.
    views: Mapping[str, View]

    def world(self, seed: int) -> Any:
        kind = Fr3 if self.robot == "fr3" else TidyBot
        world = kind(making.without_renderer(self.variant, seed), self.things, self.goals)
        fixed = {name: Camera.looking(f"fixed, {about}", eye, at) for name, (about, eye, at) in self.views.items()}
        world.cameras = fixed | world.cameras
        return world

    def goal(self) -> Goal:
        """Things may be moved in any order."""
        goal = super().goal()
        if len(self.goals) == 1:
            return goal
        stages: list[Stage] = []
        for thing, region in self.goals.items():
            lifted = replace(picked_up(thing), name=f"pick up the {thing}", required=False)
            placed = replace(lifted, name=f"place the {thing}", type=self.type, condition=Within(thing, region))
            stages += lifted, replace(placed, after=[lifted])
        return replace(goal, stages=[*stages, replace(goal.stages[-1], after=stages[1::2])])


def _port(
    name: str,
    variant: str,
    text: str,
    type: str,
    things: Mapping[str, str],
    goals: Mapping[str, str],
    views: Mapping[str, View],
    *also: Condition,
    **more: Any,
) -> Port:
    parts = [*(Within(*goal) for goal in goals.items()), *also]
    first = next(iter(goals))
    if len(goals) == 1 and first in things:
        more = {"before": [picked_up(first)], "contact": ("gripper", first), **more}
    more = {"robot": "tidybot", "robot_type": "mobile manipulator", "horizon": 100.0 if parts[2:] else 60.0, **more}
    return Port(name, text, type, All(*parts) if parts[1:] else parts[0], variant, things, goals, views, **more)


PORTS = [
    _port(
        *("fr3-pick-place", "FrankaPickPlace3D-o1"),
        f"Put the red cube on the {PAD} on the desk. {_ABOUT_PAD} The zone above it is 20 cm high.",
        "place",
        {"cube": "cube1", "desk": "desk_1"},
        {"cube": _ZONE},
        {
            "front": ("facing the robot, from its right", (1.7, -0.8, 1.6), (0.45, 0, 0.95)),
            "side": ("on the robot's left; +x is left", (0.6, 0.9, 1.4), (0.55, 0, 0.85)),
        },
        robot="fr3",
        robot_type="single arm",
    ),
    _port(
        *("pick-place", "PickPlace3D-o1"),
        f"Move the red cube from the floor to the {PAD}. {_ABOUT_PAD} The zone above it is 10 cm high.",
        "place",
        {"cube": "cube1"},
        {"cube": _ZONE},
        {"room": ("ahead of the robot's start, on its right", (2.0, -1.2, 1.5), (0.5, 0.2, 0.25))},
    ),
    _port(
        *("shelf", "Shelf3D-o1"),
        "Put the red cube from the floor on the top shelf inside the cupboard, the third from the bottom. The shelf's "
        "zone is 24 cm deep, 60 cm wide and 3 cm high, and lies on that shelf.",
        "put in",
        {"cube": "cube1", "cupboard": "cupboard_1"},
        {"cube": "shelf's zone"},
        {"room": ("on the right of the robot's start, facing the cupboard", (-0.3, -2.1, 1.5), (0.7, 0, 0.45))},
    ),
    _port(
        *("constrained-cupboard", "ConstrainedCupboard3D-o1"),
        "Put the brown rod from the floor into the tall bottom compartment. Three narrow cupboards stand side by side, "
        "each with one dividing shelf; it is the lower compartment, 40 cm high, of the one whose shelf is highest.",
        "insert",
        {"rod": "cuboid_0", "cupboard": "cupboard_1"},
        {"rod": "tall bottom compartment"},
        {
            "room": ("on the right of the robot's start", (0.2, -2.5, 1.8), (0.8, 0, 0.35)),
            "cupboards": ("facing the cupboards, from above", (0.9, -0.1, 1.3), (1.85, 0, 0.2)),
        },
    ),
    _port(
        *("balance-beam", "BalanceBeam3D-o3"),
        "Put the three blocks on the seesaw so that its beam stays level. The large red block weighs 100 g and each "
        "green one 50 g. The beam's zone is 38 cm long and 9 cm wide, is centred on the seesaw, and reaches from 3 to "
        f"23 cm above its foot. It moves with the foot. {_TURNED}",
        "place",
        {
            "red block": "large_block",
            "first green block": "small_block_1",
            "second green block": "small_block_2",
            "seesaw": "seesaw_1",
        },
        dict.fromkeys(("red block", "first green block", "second green block"), "beam's zone"),
        {
            "room": ("beyond the seesaw, facing the robot's start", (2.3, 1.1, 1.3), (0.7, 0, 0.15)),
            "floor": ("on the left of the blocks and the seesaw; +x is left", (1.0, 0.9, 0.9), (1.0, 0.05, 0)),
        },
        Between(TILT, high=math.radians(5), unit="rad", of="seesaw"),
    ),
    _port(
        *("sort-blocks", "SortClutteredBlocks3D-o4-sort_the_cluttered_blocks_into_bins"),
        "Put each of the four cubes on the table into the bin of its colour. A bin's zone is 6 cm square, is centred "
        f"in the bin, and reaches from 1.5 to 9 cm above its underside. It moves with the bin. {_TURNED}",
        "put in",
        {f"{colour} cube": f"cube{number}" for number, colour in enumerate(_COLOURS, 1)}
        | {f"{colour} bin": f"bin_{colour}" for colour in _COLOURS}
        | {"table": "table_1"},
        {f"{colour} cube": f"{colour} bin's zone" for colour in _COLOURS},
        {
            "room": ("across the table, facing the robot's start", (-1.1, -0.8, 1.4), (0.35, 0, 0.5)),
            "table": ("above the far side of the table; +y is left", (-0.4, 0, 1.0), (0, 0, 0.42)),
        },
    ),
    _port(
        "rearrange",
        "Rearrange3D-o2-put_the_boxed_drink_on_the_left_and_the_can_on_the_right_side_of_the_bowl",
        "On the kitchen island, put the boxed drink beside the bowl toward -y, and the can beside it toward +y. Each "
        "one's zone is 12 cm long in x, reaches from 4 to 13 cm from the bowl's centre in y, and from 1 cm below that "
        f"centre to 5 cm above it. It moves with the bowl. {_TURNED}",
        "place",
        {"boxed drink": "boxed_drink_0", "can": "can_0", "bowl": "bowl_0", "island": "kitchen_island"},
        {"boxed drink": "drink's zone", "can": "can's zone"},
        {
            "room": ("across the island, facing the robot's start", (1.7, -0.9, 1.5), (0.2, 0, 0.6)),
            "island": ("above the far side of the island; +y is right", (1.1, 0, 1.15), (0.35, 0, 0.5)),
        },
    ),
    _port(
        *("tossing", "Tossing3D-o1"),
        "Get the green cube into the yellow bin, which is behind a barrier 20 cm high. It may be thrown or dropped. "
        "The bin's zone is 22 cm square, is centred in the bin, and reaches 11 cm above its underside. It moves with "
        f"the bin. {_TURNED}",
        "put in",
        {"cube": "cube_0", "bin": "bin_0", "barrier": "cuboid_barrier"},
        {"cube": "bin's zone"},
        {
            "room": ("high beyond the barrier, facing the robot's start; +y is right", (4.2, 0, 4.2), (1.5, 0, 0)),
            "start": ("on the right of the robot's start", (0.8, -1.5, 1.2), (0.5, 0, 0.2)),
        },
    ),
    _port(
        *("dynamo", "Dynamo3D-o3"),
        f"Drive the base onto the {PAD}. Chairs are in the way, and may be pushed aside. {_ABOUT_PAD}",
        "navigate",
        {f"chair {number}": f"obstacle_chair_{number}" for number in (1, 2, 3)},
        {"base": _ZONE},
        {
            "room": ("high behind the robot's start", (0.5, -3.0, 4.5), (2.0, 1.7, 0)),
            "top": ("above; +x is right and +y is up", (1.8, 1.0, 8.0), (1.8, 1.8, 0)),
        },
        category="body",
    ),
]

TASKS = [port.task() for port in PORTS]
