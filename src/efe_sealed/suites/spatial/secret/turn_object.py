import math

import numpy as np

from efe_sealed.suites.spatial.secret import rule
from efe_sim.kit import Draw, Goal, Scene, degrees, geometry, pick_up, stage
from efe_sim.kit.predicates import InHand
from efe_sim.suites.spatial.turn_object import FOCUS


def reveal(scene: Scene, draw: Draw, goal: Goal, other_view: bool = False, **_: object) -> Goal:
    thing, axis = scene.secret, draw.heading()
    tilt = geometry.turn((math.cos(axis), math.sin(axis), 0), degrees(draw.uniform(40, 90)))
    pose = geometry.pose(FOCUS, geometry.turn(geometry.Z, draw.heading())) @ geometry.pose(quat=tilt)
    scene.secret = thing, pose
    held, conditions = pick_up(thing), (InHand(thing, 0.08), rule.Turned(thing, pose, degrees(12)))
    turned = stage(f"turn the {thing.name}", "adjust pose", "pose", *conditions, on=thing, after=held, lasting=True)
    camera = rule.view(scene, draw, "close", np.array(FOCUS), other_view)
    return rule.shown(scene, goal, [held, turned], {thing.name: pose}, camera)
