import math

import numpy as np

from efe_sealed.suites.spatial.secret import rule
from efe_sim.kit import Draw, Goal, Scene, degrees, geometry
from efe_sim.suites.spatial.build_tower import CUBE, PLANK


def reveal(scene: Scene, draw: Draw, goal: Goal, storeys: int, other_view: bool = False) -> Goal:
    mat, cubes, planks = scene.secret
    cubes, planks = draw.shuffled(cubes), draw.shuffled(planks)
    camera = rule.view(scene, draw, "low", mat.start[:3, 3] + (0, 0, 0.04), other_view, (40, 80))
    site = geometry.apply(mat.start, (draw.around(0, 0.07), draw.around(0, 0.07), 0))
    x, y, _ = np.array(camera.pose)[:3, 3] - site
    heading = math.atan2(y, x) + draw.choice(-1, 1) * degrees(draw.uniform(9, 14))
    foot = geometry.pose(site, geometry.turn(geometry.Z, heading))

    plan, height = [], 0.0
    for _ in range(storeys):
        plan += [(cubes.pop(), foot @ geometry.pose((along, 0, height + CUBE[2] / 2))) for along in (-0.045, 0.045)]
        plan.append((planks.pop(), foot @ geometry.pose((0, 0, height + CUBE[2] + PLANK[2] / 2))))
        height += CUBE[2] + PLANK[2]
    plan.append((cubes.pop(), foot @ geometry.pose((draw.choice(-0.045, 0, 0.045), 0, height + CUBE[2] / 2))))
    scene.secret = plan
    wanted = [(piece, rule.posed(piece, pose, 0.015, degrees(15))) for piece, pose in plan]
    stages = rule.numbered("set", "piece", wanted, [*cubes, *planks])
    text = "The rule numbers the tower's pieces from the bottom up. Faces of one size are alike."
    return rule.shown(scene, goal, stages, {piece.name: pose for piece, pose in plan}, camera, text)
