from efe_sealed.suites.spatial.secret import rule
from efe_sim.kit import Draw, Goal, Scene, degrees


def reveal(scene: Scene, draw: Draw, goal: Goal, lid: bool = False, other_view: bool = False) -> Goal:
    scene.secret = plan = [
        (part, degrees(draw.uniform(20, 100)) if lid else draw.uniform(0.03, 0.19)) for part in scene.secret
    ]
    stages = [rule.set_to(part, to, degrees(2) if lid else 0.006) for part, to in plan]
    middle = plan[len(plan) // 2][0]
    camera = rule.view(scene, draw, "close", middle.start[:3, 3] + (-0.05, 0, 0.05), other_view, (20, 35))
    return rule.shown(scene, goal, stages, {part.name: rule.jointed(part, to) for part, to in plan}, camera)
