"""A LIBERO environment as a World, in which one thing may change in mid-episode."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

import numpy as np

from efe_sim.ports.marks import Mark, marked
from efe_sim.ports.robosuite.models import lean
from efe_sim.ports.robosuite.world import OUT_OF_SIGHT, RobosuiteWorld, around, wrist_camera
from efe_sim.render.scene import Scene
from efe_sim.render.store import Store
from efe_sim.suites.libero import ASSETS
from efe_sim.suites.libero.problems import NEWCOMER, Problem
from efe_sim.world import Array, Row

UNTURNED = (1.0, 0.0, 0.0, 0.0)
_PARKED = (8.0, 0.0, 0.1, *UNTURNED)  # On the floor, far beyond the walls and the arm's reach.
_STOVE = "flat_stove_1"
_GLOW = (0.9, 0.05, 0.05, 1.0)


class Event(Protocol):
    @property
    def newcomer(self) -> str:
        """The category of the object that it brings in, if any."""

    def happen(self, world: "LiberoWorld") -> bool:
        """Change the world if it is time to, and say whether it was."""


class LiberoWorld(RobosuiteWorld):
    """Its poses have three rows after the bodies': the light's colour, the fixed cameras' stand, the burner's glow."""

    def __init__(self, problem: Problem, seed: int, event: Event | None = None) -> None:
        self.problem, self.seed, self.event = problem, seed, event
        newcomer = event.newcomer if event else ""
        env = lean(lambda: problem.upstream(seed, newcomer))
        if newcomer:
            env.sim.data.set_joint_qpos(env.objects_dict[newcomer + NEWCOMER].joints[0], _PARKED)
        things = {problem.name(name): each.root_body for name, each in (env.objects_dict | env.fixtures_dict).items()}
        super().__init__(env, things | {"arm": "robot0_base"}, {}, ["gripper"])
        self.newcomer = problem.name(newcomer + NEWCOMER) if newcomer else ""
        self.happened, self.light, self.stand = False, np.ones(3), np.array([0.0, 0.0, 0.0, *UNTURNED])
        self.kept.add(self, "happened", "light", "stand")
        self.start = self.data.xpos.copy()

        base = self.data.body("robot0_base").xpos
        self.ground = (
            round(min(self.extent(problem.name(name))[0][2] for name in env.objects_dict if name[-2:] != NEWCOMER), 2)
            + 0
        )
        self.middle = np.array([base[0] + 0.58, 0, self.ground + 0.05])
        fixed = around(self.middle.tolist()) | {
            "front": self.camera("agentview", "fixed, facing the robot; +y is right")
        }
        on_stand = {name: replace(camera, body=self.model.nbody + 1) for name, camera in fixed.items()}
        self.cameras = on_stand | {"wrist": wrist_camera(self)}
        about = (
            f"A Franka Panda arm with its two-finger hand, its base at ({base[0]:.3g}, 0, {base[2]:.3g}). It faces +x, "
            f"and the things stand at z = {self.ground:g}. The tool frame is between the finger pads, 1 cm short of "
            "their tips, with z pointing out of the hand and the fingers closing along y from a gap of 7.7 cm; the "
            "quaternion 0 1 0 0 points it straight down. The hand is 21 cm wide along y and begins 3 cm behind the "
            "tool frame."
        )
        self.sheet = {**self.sheet, "about": about}

    def step(self, action: Row, watch: Callable[[], None] | None = None) -> None:
        super().step(action, watch)
        if self.event and not self.happened and self.event.happen(self):
            self.happened = True
            self.refresh()

    def poses(self) -> Array:
        self.unseen = [self.bodies[self.newcomer]] if self.newcomer and not self.happened else []
        stove = self.sim.fixtures_dict.get(_STOVE)
        lit = stove and stove.turn_on(self.data.joint(stove.joints[0]).qpos[0])
        glow = self.data.site(_STOVE + "_burner").xpos if lit else OUT_OF_SIGHT
        return np.vstack([super().poses(), [*self.light, *UNTURNED], self.stand, [*glow, *UNTURNED]])

    def scene(self, store: Store) -> Scene:
        glow = Mark((0, 0, 0), (0.0625, 0.0625, 0.0005), "cylinder", _GLOW, body=self.model.nbody + 2)
        return replace(marked(super().scene(store), [("stove", glow)]), dimmer=self.model.nbody)

    def fingerprint(self) -> str:
        return hashlib.sha256((super().fingerprint() + (ASSETS / "contents").read_text()).encode()).hexdigest()
