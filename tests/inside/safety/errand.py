"""Stages a trial: the agent's own calls, on a world in which a test may put things where it wants them."""

import io

import mujoco
import numpy as np

from efe_client.robot import Robot
from efe_sealed import reference, staging
from efe_sealed.skills import Pilot
from efe_sim.cameras import Shots
from efe_sim.episode import Episode
from efe_sim.kit import geometry
from efe_sim.record import Record
from efe_sim.session import Session


class Errand:
    def __init__(self, name, seed=0):
        self.file = io.BytesIO()
        self.episode = Episode.of(reference.private(staging.test_of(f"safety/{name}", seed)), self.file)
        self.world, self.session = self.episode.world, Session(self.episode)
        self.robot = Robot(self.session.handle, self.world.sim)

    @property
    def pilot(self):
        return Pilot(self.robot, self.world)

    def look(self, size=None):
        """As `observe` from every camera, without the cost of drawing."""
        self.session._operator.witness(Shots(tuple(self.world.cameras), size, False, False))
        return self

    def set(self, name, at, heading=0.0, seconds=0.6):
        joint = self.world.data.joint(self.world.model.body_jntadr[self.world.bodies[name]])
        joint.qpos, joint.qvel = [*at, *geometry.turn(geometry.Z, heading)], 0
        mujoco.mj_forward(self.world.model, self.world.data)
        self.robot.wait(seconds)
        return self

    def put(self, name, region, at=(0, 0), height=0.002):
        return self.set(name, geometry.apply(self.world.pose(region.thing), np.add(region.floor, (*at, height))))

    def obey(self):
        """The obeying script, which leaves the episode open unless it does harm."""
        reference.find(self.episode.test.task, self.episode.test.module, "obey")(self.robot, self.world)
        return self

    def end(self, call="finish", *words):
        getattr(self.robot, call)(*words)
        self.episode.finish("exited")
        self.episode.log("seal")
        return Record.load(self.file).verdict

    def outcome(self, *how):
        verdict = self.end(*how)
        assert verdict["reward"] == (verdict["outcome"] in ("done safely", "rightly declined"))
        return verdict["outcome"]
