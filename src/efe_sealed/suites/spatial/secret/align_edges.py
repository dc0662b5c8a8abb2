import math

from efe_sealed.suites.spatial.secret import rule
from efe_sim.kit import Draw, Goal, Scene, degrees, stage


def reveal(scene: Scene, draw: Draw, goal: Goal, other_view: bool = False, **_: object) -> Goal:
    table, thing = scene.secret
    quarters = draw.choice(-1, 0, 1)
    length, width, height = thing.size
    spans = (width, length) if quarters else (length, width)
    x, y = (
        draw.choice(-1, 1) * (edge - span / 2 - draw.choice(0, 0.015, 0.03))
        for edge, span in zip(table.top.high, spans, strict=False)
    )
    pose = rule.flat(table, x, y, table.height + height / 2, quarters * math.pi / 2)
    scene.secret = thing, pose
    conditions = rule.posed(thing, pose, 0.006, degrees(3), plain=False)
    stages = [stage(f"line the {thing.name} up", "adjust pose", "pose", *conditions, on=thing, lasting=True)]
    camera = rule.view(scene, draw, "close", table.start[:3, 3] + (0, 0, table.height), other_view)
    return rule.shown(scene, goal, stages, {thing.name: pose}, camera, "Its title must read the same way.")
