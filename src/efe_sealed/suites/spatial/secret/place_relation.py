import numpy as np

from efe_sealed.suites.spatial.secret import rule
from efe_sim.conditions import Condition
from efe_sim.kit import Draw, Goal, Scene, Thing, degrees, geometry
from efe_sim.kit.predicates import Inside, Left, Tilted


def reveal(scene: Scene, draw: Draw, goal: Goal, count: int, other_view: bool = False) -> Goal:
    cans, riser, trays, beside = scene.secret
    spare, *cans = draw.shuffled(cans)
    kinds = [[riser.under], *draw.shuffled([[riser.top], trays, beside])]
    places = [draw.choice(*kind) for kind in (kinds if count > 2 else draw.shuffled(kinds))]
    scene.secret = plan = list(zip(cans, places, strict=False))
    wanted: list[tuple[Thing, list[Condition]]] = [
        (
            can,
            [
                rule.Worded(f"the {can.name} is wholly in its place in the picture", Inside(can, place)),
                Tilted(can, most=degrees(10)),
                Left(can),
            ],
        )
        for can, place in plan
    ]
    moved = {can.name: place.thing.start @ geometry.pose(place.floor) for can, place in plan}
    camera = rule.view(scene, draw, "across", np.array([0.5, 0, 0.8]), other_view, (20, 32))
    text = "The rule numbers those cans in no particular order."
    return rule.shown(scene, goal, rule.numbered("place", "can", wanted, [spare]), moved, camera, text)
