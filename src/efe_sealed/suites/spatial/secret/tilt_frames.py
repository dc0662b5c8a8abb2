from efe_sealed.suites.spatial.secret import rule
from efe_sim.kit import Draw, Goal, Scene, degrees


def reveal(scene: Scene, draw: Draw, goal: Goal, count: int, other_view: bool = False) -> Goal:
    angles = [0.0, *(draw.choice(-1, 1) * degrees(draw.uniform(3, 11)) for _ in range(count - 1))]
    scene.secret = plan = list(zip(scene.secret, draw.shuffled(angles), strict=True))
    stages = [rule.set_to(frame, angle, degrees(1.5)) for frame, angle in plan]
    focus = scene.things["pinboard"].start[:3, 3] + (0, 0, 0.37)
    camera = rule.view(scene, draw, "board", focus, other_view, (12, 22))
    return rule.shown(scene, goal, stages, {frame.name: rule.jointed(frame, angle) for frame, angle in plan}, camera)
