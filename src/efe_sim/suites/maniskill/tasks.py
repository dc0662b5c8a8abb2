"""The tasks of ManiSkill that need no download, each with upstream's success rule."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import sapien

from efe_sim.conditions import All, Beyond, Near, Touching, amount
from efe_sim.ports import table
from efe_sim.ports.marks import ABOUT_MARKER, MARKER
from efe_sim.ports.table import picked_up
from efe_sim.render.scene import Vector
from efe_sim.stages import Stage
from efe_sim.suites.maniskill.control import ManiSkill, Valve
from efe_sim.suites.maniskill.robots import MODELS
from efe_sim.suites.maniskill.rules import Measured, Released, above, angle, at_rest, height, measures_of, still_arm
from efe_sim.suites.maniskill.world import upstream
from efe_sim.task import Task

_CENTRES = "Distances are between centres."
_TARGET = f"The target is the red and white disc. {_CENTRES}"
_STACKED = math.hypot(0.02, 0.02) + 0.005
_BESIDE = math.hypot(0.04, 0.04) + 0.005
_HOLE_CLEARANCE = 0.003
_TWO_ARMS = (0, 0, 0.15), 1.2
_LOOSE = "upstream varies positions by little more than its tolerances"


@dataclass(frozen=True, kw_only=True)
class Port(table.Port):
    env: str
    things: Mapping[str, str]  # By name, the environment's attribute.
    robot: str = "panda"
    robot_type: str = ""
    horizon: float = 30.0
    view: tuple[Vector, float] = ((-0.03, 0, 0.1), 0.95)
    holder: str = "gripper"  # What has to touch the first thing.
    kind: type[ManiSkill] = ManiSkill

    def world(self, seed: int) -> ManiSkill:
        model, measures = MODELS[self.robot], measures_of(self.rule)
        return self.kind(upstream(self.env + "-v1"), seed, model, self.things, measures, self.view)

    def task(self) -> Task:
        whole = replace(self, robot_type=MODELS[self.robot].type, contact=(self.holder, next(iter(self.things))))
        return table.Port.task(whole)


def _touched(thing: str, by: str = "gripper") -> Stage:
    return Stage("touch", "push", "relation", Touching(by, thing), contact=(by, thing))


def _tilt(world: Any) -> float:
    return math.acos(min(abs(world.bodies["peg"].entity_pose.to_transformation_matrix()[2, 0]), 1))


def _from_base(world: Any) -> float:
    return math.dist(world.bodies["cube"].entity_pose.p[:2], world.robots[0].pose.p[:2])


def _unplugged(world: Any) -> float:
    plugged = world.bodies["socket"].entity_pose * sapien.Pose(q=(0, 0, 0, 1))
    return angle((plugged.inv() * world.bodies["charger"].entity_pose).q)


def _head_in_hole(world: Any) -> Any:
    """The centre of the peg's orange end, in the frame of the hole's middle."""
    hole = world.bodies["box"].entity_pose * world.sim.box_hole_offsets.sp
    return (hole.inv() * world.bodies["peg"].entity_pose * world.sim.peg_head_offsets.sp).p


def _inserted(half_width: float) -> All:
    # Upstream sets no upper bound, so a peg behind the box would pass.
    depth = "distance of the peg's orange end past the middle of the hole"
    aside = "offset of that end's centre from the hole's axis, sideways and in height"
    return All(
        Measured(depth, -0.015, 0.04, of="peg", measure=lambda world: _head_in_hole(world)[0]),
        Measured(aside, high=half_width, of="box", measure=lambda world: abs(_head_in_hole(world)[1:]).max()),
    )


class _Insertion(Port):
    def drawn(self, world: Any) -> Self:
        half_width = world.sim.box_hole_radii.item()
        text = f"{self.text} The hole is {amount(2 * _HOLE_CLEARANCE)} wider than the peg."
        return replace(self, text=text, rule=_inserted(half_width))


def _pick(level: str, env: str, robot: str, within: float, **more: Any) -> Port:
    return Port(
        f"pick-cube.{level}",
        f"Pick up the red cube and hold it at the {MARKER}. {ABOUT_MARKER}",
        "place",
        All(Near("cube", MARKER, within), still_arm(joints=MODELS[robot].joints)),
        env=env,
        robot=robot,
        things={"cube": "cube", MARKER: "goal_site"},
        before=[_touched("cube")],
        **more,
    )


def _valve(name: str, level: int) -> Port:
    """Two whole turns. Random motion reaches upstream's quarter or half of one."""

    return Port(
        f"rotate-valve.{name}",
        "Turn the valve clockwise, as seen from above.",
        "adjust pose",
        Measured(
            "valve's turn since the start", low=4 * math.pi, unit="rad", of="valve", measure=lambda world: world.turned
        ),
        env=f"RotateValveLevel{level}",
        robot="dclaw",
        things={"valve": "valve_link"},
        holder="hand",
        kind=Valve,
        category="mechanism",
        before=[_touched("valve", "hand")],
        view=((0, 0, 0.13), 0.6),
        horizon=40,
        not_blind="one gait turns a valve from any start",
    )


_ON_TARGET = {"cube": "obj", "target": "goal_region"}
PORTS = [
    Port(
        "push-cube",
        f"Push the blue cube onto the target. {_TARGET}",
        "push",
        All(Near("cube", "target", 0.1, "xy"), height("cube", high=0.025)),
        env="PushCube",
        things=_ON_TARGET,
        before=[_touched("cube")],
        view=((0.05, 0, 0.1), 0.95),
        not_blind=_LOOSE,
    ),
    Port(
        "pull-cube",
        f"Pull the blue cube onto the target. {_TARGET}",
        "pull",
        Near("cube", "target", 0.1, "xy"),
        env="PullCube",
        things=_ON_TARGET,
        before=[_touched("cube")],
        view=((-0.12, 0, 0.1), 0.95),
        not_blind=_LOOSE,
    ),
    _pick("panda", "PickCube", "panda", 0.025),
    _pick("so100", "PickCubeSO100", "so100", 0.0125 * 1.25, view=((-0.5, 0, 0.08), 0.5)),
    Port(
        "stack-cube",
        f"Stack the red cube on the green cube, and let go. {_CENTRES}",
        "place",
        All(
            Near("red cube", "green cube", _STACKED, "xy"), above("red cube", "green cube", 0.04), *at_rest("red cube")
        ),
        env="StackCube",
        things={"red cube": "cubeA", "green cube": "cubeB"},
        before=[picked_up("red cube")],
    ),
    Port(
        "stack-pyramid",
        f"Put the red cube beside the green cube, and the blue cube on top of both. Let go. {_CENTRES}",
        "place",
        All(
            Near("red cube", "green cube", _BESIDE, "xy"),
            *(Near("blue cube", lower, _BESIDE, "xy") for lower in ("red cube", "green cube")),
            *(Beyond("blue cube", lower, "+z", 0.02) for lower in ("red cube", "green cube")),
            *at_rest("red cube"),
            *at_rest("blue cube"),
        ),
        env="StackPyramid",
        things={"blue cube": "cubeC", "red cube": "cubeA", "green cube": "cubeB"},
        before=[picked_up("blue cube")],
        horizon=45,
    ),
    Port(
        "lift-peg-upright",
        "Stand the red and blue peg, which is 24 cm long, on either end.",
        "adjust pose",
        All(
            Measured("tilt of the peg from upright", high=0.08, unit="rad", measure=_tilt), height("peg", 0.115, 0.125)
        ),
        env="LiftPegUpright",
        things={"peg": "peg"},
        category="pose",
        before=[picked_up("peg")],
    ),
    Port(
        "poke-cube",
        f"Poke the red cube onto the target with the blue peg. {_TARGET}",
        "push",
        All(Near("cube", "target", 0.05, "xy"), still_arm()),
        env="PokeCube",
        things={"cube": "cube", "peg": "peg", "target": "goal_region"},
        holder="peg",
        before=[_touched("peg")],
        view=((0.12, 0, 0.1), 1.0),
    ),
    Port(
        "place-sphere",
        "Put the blue ball in the shallow bin, and let go. Distances are from the ball's centre to that of the bin's "
        "floor.",
        "put in",
        All(Near("ball", "bin", 0.005, "xy"), above("ball", "bin", 0.0225), *at_rest("ball")),
        env="PlaceSphere",
        things={"ball": "obj", "bin": "bin"},
        before=[picked_up("ball", 0.01)],
        view=((0, 0, 0.08), 0.7),
    ),
    Port(
        "pull-cube-tool",
        "Pull the blue cube toward the robot with the red hook.",
        "pull",
        Measured("cube's horizontal distance from the robot's base", high=0.6, of="cube", measure=_from_base),
        env="PullCubeTool",
        things={"cube": "cube", "hook": "l_shape_tool"},
        holder="hook",
        before=[_touched("hook")],
        view=((-0.03, -0.08, 0.1), 1.05),
    ),
    Port(
        "roll-ball",
        f"Roll the blue ball onto the target at the far end of the table. {_TARGET}",
        "strike",
        Near("ball", "target", 0.1, "xy"),
        env="RollBall",
        things={"ball": "ball", "target": "goal_region"},
        category="dynamic",
        before=[_touched("ball")],
        view=((-0.1, 0, 0.05), 2.1),
    ),
    _Insertion(
        "peg-insertion-side",
        "Push the peg's orange end into the square hole through the box, as far as the middle of the box.",
        "insert",
        _inserted(0),
        env="PegInsertionSide",
        things={"peg": "peg", "box": "box"},
        before=[picked_up("peg")],
        view=((0, 0.08, 0.1), 1.15),
    ),
    Port(
        "plug-charger",
        "Plug the charger into the socket, the same way up as it lies. The charger's point is on its face, between "
        "its prongs, and the socket's is on its face, between its slots. The slots have 0.5 mm to spare on each side.",
        "connect",
        All(
            Near("charger", "socket", 0.005),
            Measured("charger's turn from its plugged-in pose", high=0.2, unit="rad", measure=_unplugged),
        ),
        env="PlugCharger",
        things={"charger": "charger", "socket": "receptacle"},
        before=[picked_up("charger")],
        view=((-0.02, 0, 0.08), 0.7),
    ),
    Port(
        "push-t",
        "Push the red T onto the grey T that is drawn on the table. The overlap is counted on a grid of 4.7 mm.",
        "adjust pose",
        Measured(
            "share of the grey T that the red T covers",
            low=0.9,
            unit="",
            of="red T",
            measure=lambda world: world.sim.pseudo_render_intersection().item(),
        ),
        env="PushT",
        robot="panda-stick",
        things={"red T": "tee", "grey T": "goal_tee"},
        category="pose",
        before=[_touched("red T")],
        view=((-0.17, 0, 0.03), 0.9),
        horizon=60,
    ),
    Port(
        "two-robot-pick-cube",
        f"Bring the red cube to the {MARKER}. The cube starts near the left arm, and the marker is near the right "
        f"one. {ABOUT_MARKER}",
        "place",
        All(Near("cube", MARKER, 0.025), still_arm("right arm", 1)),
        env="TwoRobotPickCube",
        robot="panda-pair",
        things={"cube": "cube", MARKER: "goal_site"},
        holder="right gripper",
        before=[_touched("cube", "left gripper")],
        view=_TWO_ARMS,
    ),
    Port(
        "two-robot-stack-cube",
        f"Put the green cube on the target, and stack the blue cube on it. Let go of both. {_TARGET}",
        "place",
        All(
            Near("green cube", "target", 0.06, "xy"),
            Near("blue cube", "green cube", _STACKED, "xy"),
            above("blue cube", "green cube", 0.04),
            Released("blue cube", "left gripper"),
            Released("green cube", "right gripper"),
        ),
        env="TwoRobotStackCube",
        robot="panda-pair",
        things={"blue cube": "cubeA", "green cube": "cubeB", "target": "goal_region"},
        holder="left gripper",
        before=[Stage("move the base cube", "place", "relation", Near("green cube", "target", 0.06, "xy"))],
        view=_TWO_ARMS,
        horizon=45,
    ),
    _valve("even", 0),
    _valve("uneven", 3),
]
TASKS = [port.task() for port in PORTS]
