from efe_sealed.suites.spatial.secret import rule
from efe_sim.kit import Draw, Goal, Scene, degrees


def reveal(scene: Scene, draw: Draw, goal: Goal, count: int, other_view: bool = False) -> Goal:
    mat, bars = scene.secret
    spare, *bars = draw.shuffled(bars)
    cells = draw.shuffled([(x, y) for x in (-0.105, 0, 0.105) for y in (-0.105, 0, 0.105)])
    poses = [rule.flat(mat, draw.around(x, 0.012), draw.around(y, 0.012), 0.0125, draw.heading()) for x, y in cells]
    scene.secret = plan = list(zip(bars, poses, strict=False))
    stages = rule.numbered(
        "lay", "bar", [(bar, rule.posed(bar, pose, 0.01, degrees(10))) for bar, pose in plan], [spare]
    )
    camera = rule.view(scene, draw, "mat", mat.start[:3, 3], other_view)
    text = "The rule numbers the bars on the mat in no particular order. A bar's ends and sides are alike."
    return rule.shown(scene, goal, stages, {bar.name: pose for bar, pose in plan}, camera, text)
