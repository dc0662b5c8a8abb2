import math

import numpy as np

from efe_sealed.suites.spatial.secret import rule
from efe_sim.conditions import Between, amount
from efe_sim.kit import Draw, Goal, Scene, degrees, geometry, stage
from efe_sim.kit.world import KitWorld
from efe_sim.render.scene import Camera
from efe_sim.suites.spatial.find_viewpoint import EYE, EYE_FOVY

_NEAR, _AROUND, _FACING = 0.08, 0.5, degrees(3)


def reveal(scene: Scene, draw: Draw, goal: Goal, other_view: bool = False, **_: object) -> Goal:
    furniture, middle = scene.secret
    assert scene.robot_place
    spots = [(draw.around(middle, 0.85), draw.around(0, 0.85)) for _ in range(50)]
    start = scene.robot_place[0][:2]
    x, y = next(spot for spot in spots if math.dist(spot, start) > _AROUND + 0.1)
    far = [piece.start[:2, 3] for piece in furniture if math.dist(piece.start[:2, 3], (x, y)) > 1.7]
    ahead = draw.choice(*far) - (x, y)
    scene.secret = x, y, (heading := round(math.atan2(ahead[1], ahead[0]) + draw.around(0, 0.3), 4))

    lens = scene.robot.cameras["base"]
    sight = [(0, 0, EYE), (1, 0, EYE - math.tan(degrees(15)))] if other_view else [lens.eye, lens.at]
    eye, at = geometry.apply(geometry.pose((x, y, 0.002), geometry.turn(geometry.Z, heading)), np.array(sight)).tolist()
    camera = Camera.looking("", eye, at, EYE_FOVY if other_view else lens.fovy)

    def turned(world: KitWorld) -> float:
        facing = world.data.xmat[world.bodies["robot"]]
        return abs(math.remainder(math.atan2(facing[3], facing[0]) - heading, math.tau))

    def near(within: float) -> rule.Worded:
        text = f"the middle of the base is within {amount(within)} of where it stood"
        return rule.Worded(text, rule.Placed("robot", (x, y, 0), within))

    facing = Between(scene.measure("error in the base's heading", turned), high=_FACING, unit="rad")
    come = stage("come near", "navigate", "body", near(_AROUND))
    stand = stage("stand on the spot", "adjust pose", "body", near(_NEAR), facing, after=come, lasting=True)
    return rule.shown(scene, goal, [come, stand], {}, camera)
