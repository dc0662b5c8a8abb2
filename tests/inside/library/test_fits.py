"""Each fit, with a pin that is pushed and twisted by known forces."""

import math

import pytest

from efe_sim import robots
from efe_sim.kit import Prop, Scene, looks, workbench
from efe_sim.kit.fits import Plug, PressFit, Snap, Thread
from efe_sim.kit.hard import forced
from efe_sim.kit.holes import Hole, board, pin
from efe_sim.kit.world import KitWorld


class Block(Prop):
    name, loose = "block", False

    def build(self):
        board(self, (-0.03, -0.03, 0), (0.03, 0.03, 0.03), [Hole((0, 0), 0.0065)], looks.OAK, 0.025)


class Pin(Prop):
    name, mass = "pin", 0.05

    def build(self):
        pin(self, 0.006, (0, 0.05), looks.STEEL, 0.001)


class Rig:
    def __init__(self, kind, *values, **more):
        table = workbench(scene := Scene(robots.named("panda")))
        block = scene.add(Block(), (0.7, 0.3), on=table.top)
        self.pin = scene.add(Pin(), (0.7, 0.3, 0.018), 1.0, table.top)
        self.socket = kind(block, "hole", (0, 0, 0.018), [Plug(self.pin)], *values, **more)
        forced(block, self.pin)
        self.world = KitWorld(scene)
        self.start = self.world.pose(self.pin)[2, 3]

    def apply(self, push, spin=0.0, seconds=0.5):
        """How far down the pin is after a push, and a motor that turns it clockwise at about `spin`."""
        world, body = self.world, self.world.bodies["pin"]
        world.model.dof_armature[world.model.body_dofadr[body] + 5] = 1e-3
        for _ in range(round(seconds / world.control_dt)):
            world.data.xfrc_applied[body, [2, 5]] = -push, -0.04 * (spin + world.data.cvel[body, 2])
            world.step(world.hold())
        return self.start - world.pose(self.pin)[2, 3]


def test_a_thread_advances_by_its_pitch_and_by_nothing_else():
    rig = Rig(Thread, 0.004, 1.5)
    assert rig.apply(200) < 0.0005
    rig.apply(1, -4)
    assert not rig.socket.held(rig.world)

    sunk = rig.apply(1, 4, 1)
    turned = rig.socket.angle - rig.socket.left(rig.world)
    assert turned > 2 and sunk + 0.0002 == pytest.approx(turned / math.tau * 0.004, abs=0.0001)
    sunk = rig.apply(0)
    assert rig.apply(200) == pytest.approx(sunk, abs=0.0001) == rig.apply(-200)

    kept = rig.world.save()
    assert rig.apply(0, 8, 2) == pytest.approx(0.0058, abs=0.0001)
    ended = rig.world.state()
    rig.apply(0, -8, 2)
    assert rig.apply(-2, seconds=0.1) < -0.02
    rig.world.restore(kept)
    rig.apply(0, 8, 2)
    assert rig.world.state().tobytes() == ended.tobytes()


def test_a_driven_thread_turns_only_while_it_is_driven():
    key = [True]
    rig = Rig(Thread, 0.004, 1.5, driven=lambda world, plug: key[0])
    rig.apply(1, 4)
    key[0], left = False, rig.socket.left(rig.world)
    rig.apply(1, 50)
    assert rig.socket.angle - 1 > left == pytest.approx(rig.socket.left(rig.world), abs=0.1)


def test_a_press_fit_takes_force_both_ways():
    rig = Rig(PressFit, 0.008)
    assert rig.apply(5) < 0.0005
    assert rig.apply(10) == pytest.approx(0.0078, abs=0.0002) == rig.apply(-5)
    assert rig.apply(-9, seconds=0.2) < -0.02


def test_a_snap_springs_back_until_it_has_clicked():
    rig = Rig(Snap, 0.004)
    assert 0.001 < rig.apply(12) < 0.003
    assert rig.apply(0) < 0.0003
    assert rig.apply(20) == pytest.approx(0.0038, abs=0.0002) == rig.apply(-100)
