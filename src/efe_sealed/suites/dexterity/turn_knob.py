"""The thumb and the fingers take turns: one strokes the knob on while the other lifts and goes back."""

import numpy as np

from efe_client.robot import Robot
from efe_sealed.skills.fingers import Fingers
from efe_sealed.skills.handler import send
from efe_sim.kit.world import KitWorld
from efe_sim.suites.dexterity.turn_knob import GRIP
from efe_sim.world import Array

_STEPS = 70  # In a cycle.
_SWING, _LIFT, _FORCE = 0.3, 0.008, 3.0


def solve(robot: Robot, world: KitWorld) -> None:
    turn(robot, world, 0, seconds=120)


def turn(robot: Robot, world: KitWorld, to: float, seconds: float) -> None:
    """Walk the knob to an angle past the mark, and keep it there."""
    cycle, phase = _cycle(world), 0.0
    send(robot, np.linspace(world.control.target, cycle[0], 60))
    for _ in range(round(seconds / world.control_dt)):
        phase += np.clip(3 * (to - past(world)), -1, 1)
        send(robot, np.array([[np.interp(phase, range(_STEPS), column, period=_STEPS) for column in cycle.T]]))


def past(world: KitWorld) -> float:
    return next(angle for name, (angle, *_) in world.read().quantities.items() if "past the red mark" in name)


def _cycle(world: KitWorld) -> Array:
    fingers, knob = Fingers(world), world["knob"]
    centre, radius, way = world.pose(knob)[:3, 3] + (0, 0, GRIP), knob.outline[:, 0].max(), knob.joint.axis[2]
    x, y, _ = (fingers.tips(fingers.cupped)[:4] - centre).T
    rest = fingers.cupped * np.abs(fingers.jacobians()[:4]).any(axis=(0, 1))
    rows = []
    for step in range(_STEPS):
        phases = (step / _STEPS + np.array([0.5, 0, 0, 0])) % 1
        angles = np.arctan2(y, x) + way * _SWING * np.interp(phases, (0, 0.7, 0.73, 0.97, 1), (-1, 1, 1, -1, -1))
        lifts = _LIFT * np.interp(phases, (0, 0.68, 0.75, 0.93, 1), (0, 0, 1, 1, 0))
        forces = _FORCE * np.interp(phases, (0, 0.05, 0.62, 0.68), (0, 1, 1, 0)) * (1, 0.6, 0.6, 0.6)
        out = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(4)])
        places = centre + out * (radius + fingers.radii[:4] + lifts)[:, None]
        joints = fingers.reaching(dict(enumerate(places)), rest, 8)
        rows.append(fingers.pressing(joints, dict(enumerate(-out * forces[:, None]))))
    return np.array(rows)
