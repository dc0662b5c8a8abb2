"""robosuite's environments, each with the robot or robots that a level names."""

import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import robosuite

from efe_sim.ports.robosuite.models import lean
from efe_sim.ports.robosuite.world import RobosuiteWorld, around, wrist_camera
from efe_sim.ports.world import Measure
from efe_sim.world import Array

# Upstream's name, and ours in words. Its Sawyer is left out: the first link jams against the base's collision shape.
ROBOTS = {
    "panda": ("Panda", "Franka Panda arm"),
    "iiwa": ("IIWA", "KUKA LBR iiwa 7 arm"),
    "jaco": ("Jaco", "Kinova Jaco arm"),
    "gen3": ("Kinova3", "Kinova Gen3 arm"),
    "ur5e": ("UR5e", "Universal Robots UR5e arm"),
    "xarm7": ("XArm7", "UFACTORY xArm 7 arm"),
    "baxter": ("Baxter", "Rethink Baxter, with two arms"),
}
# What each gripper is, and its widest gap.
GRIPPERS = {
    "PandaGripper": ("Franka's two-finger hand", 0.077),
    "RethinkGripper": ("Rethink's parallel gripper, which closes to 1.3 cm", 0.058),
    "Robotiq85Gripper": ("a Robotiq 2F-85 gripper", 0.099),
    "Robotiq140Gripper": ("a Robotiq 2F-140 gripper", 0.125),
    "JacoThreeFingerGripper": ("a three-finger hand, which takes 10 s to close", 0.115),
    "XArm7Gripper": ("UFACTORY's two-finger gripper", 0.085),
}
_PARKED = 5.0  # Upstream keeps the objects that a task leaves out further away than this.


def hands(robot: str) -> list[str]:
    sides = ["right ", "left "] if robot == "baxter" else ["first ", "second "] if robot.endswith("-pair") else [""]
    return [side + "gripper" for side in sides]


def upstream(kind: str, robot: str, seed: int, **options: Any) -> Any:
    """A reset environment, with its default controller, and sizes and places drawn by its own samplers."""
    model = ROBOTS[robot.removesuffix("-pair")][0]
    options = {"has_offscreen_renderer": False, "use_camera_obs": False, "ignore_done": True} | options
    stream = [seed, zlib.crc32(f"{kind} {robot}".encode())]
    env = robosuite.make(kind, robots=[model] * (1 + robot.endswith("-pair")), seed=stream, **options)
    env.reset()
    return env


class Workcell(RobosuiteWorld):
    def __init__(
        self,
        kind: str,
        robot: str,
        seed: int,
        things: Mapping[str, str],
        measures: Mapping[str, Measure],
        view: tuple[float, float, float, float],
    ) -> None:
        """`view` is the middle of the work, and the fixed cameras' distance from it."""
        super().__init__(lean(lambda: upstream(kind, robot, seed)), things, measures, hands(robot))
        self.unseen = np.flatnonzero(np.linalg.norm(self.data.xpos, axis=1) > _PARKED).tolist()
        cameras = around(view[:3], view[3], 70 if len(self.arms) == 1 else 40)  # Two arms fill the sides.
        for index, hand in enumerate(hands(robot)):
            cameras[hand.replace("gripper", "wrist").replace(" ", "_")] = wrist_camera(self, index)
        self.cameras, self.sheet = cameras, {**self.sheet, "about": self._about(robot)}

    def penetration(self) -> float:
        """The links of upstream's Robotiq grippers overlap each other by design."""
        owners, contact = self.shape_owners, self.data.contact
        pairs = zip(contact.geom.tolist(), contact.dist.tolist(), strict=True)
        return -min((gap for (a, b), gap in pairs if owners[a] != owners[b] or "gripper" not in owners[a]), default=0.0)

    def _about(self, robot: str) -> str:
        words = ROBOTS[robot.removesuffix("-pair")][1]
        bases = []
        for each in self.sim.robots:
            base = self.data.body(each.robot_model.root_body)
            facing = max(("+x", base.xmat[0]), ("+y", base.xmat[3]), ("-y", -base.xmat[3]), key=lambda way: way[1])[0]
            x, y, z = base.xpos.round(3) + 0
            bases.append(f"at ({x:g}, {y:g}, {z:g}), facing {facing}")
        text = f"A {words}, its base {bases[0]}."
        if len(bases) > 1:
            text = f"Two {words}s. The first has its base {bases[0]}, and the second {bases[1]}."
        if not (gripper := GRIPPERS.get(type(self.arms[0].gripper).__name__)):
            return f"{text} The tool frame is at the wrist's end, with z pointing out; 0 1 0 0 points it straight down."
        return (
            f"{text} {'Each' if len(self.arms) > 1 else 'It'} has {gripper[0]}. The tool frame is between the "
            f"fingertips, with z pointing out of the hand and the fingers closing along y from a gap of "
            f"{gripper[1] * 100:.2g} cm; the quaternion 0 1 0 0 points it straight down."
        )


class Wiping(Workcell):
    """Upstream makes a wiped spot transparent in the model. Here it goes out of sight, so that a record shows it."""

    def __init__(self, *arguments: Any) -> None:
        self.wiped = np.zeros(0, bool)
        super().__init__(*arguments)
        self._spots = self.sim.model.mujoco_arena.markers
        self.spots = np.array([self.model.body(spot.root_body).id for spot in self._spots])
        self.wiped = np.zeros(len(self.spots), bool)
        self.kept.add(self, "wiped")

    def stepped(self) -> None:
        if len(self.wiped) and not (self.collides() or self.sim.robots[0].check_q_limits()):
            touched = self.sim._get_active_markers(self.arms[0].gripper.important_geoms["corners"])
            self.wiped[[self._spots.index(spot) for spot in touched]] = True

    def collides(self) -> bool:
        return self.sim.check_contact(self.sim.robots[0].robot_model)

    def poses(self) -> Array:
        self.unseen = self.spots[self.wiped].tolist()
        return super().poses()
