"""Set a load that swings on a chain down gently on a moving cart."""

import math

from efe_sim.conditions import All, Between, Near, Touching, amount
from efe_sim.kit import Draw, Foul, Goal, Scene, degrees, family, looks, stage
from efe_sim.kit.geometry import UNTURNED, apply, turn
from efe_sim.kit.machines import Shuttle, Track, hung, relative_speed
from efe_sim.kit.mounts import LEVEL, level_tool, panda_bench
from efe_sim.kit.predicates import Tilted
from efe_sim.kit.world import KitWorld

EYE, HEIGHT, _RADIUS = 0.03, 0.05, 0.035  # The chain's top below the flange; the load's size.
_LINKS = 4


@family(
    robot="panda-flange",
    horizon=40,
    resets=3,
    default_setting="realtime",
    levels={
        "slow-cart": {"swing": 20, "speed": 0.08, "within": 0.03, "gently": 0.25},
        "fast-cart": {"swing": 35, "speed": 0.25, "within": 0.012, "gently": 0.12},
    },
)
def swing_load(scene: Scene, draw: Draw, swing: float, speed: float, within: float, gently: float) -> Goal:
    table = panda_bench(scene, (0.42, draw.choice(-1, 1) * draw.uniform(0.25, 0.32), 1.33))
    scene.camera("front", "in front of the robot, above the track", (1.6, 0.25, 1.5), (0.5, 0, 1.03))
    scene.camera("side", "on the robot's right, looking along the track", (0.75, -1.3, 1.45), (0.5, 0, 1.03))
    track = Track(Shuttle.drawn(draw, 0.2, speed), deck=(0.16, 0.16))
    scene.add(track, (draw.around(0.52, 0.04), draw.around(0, 0.06)), draw.around(0, 0.25), table.top)
    target = track.cart.part("target")
    target.cylinder(_RADIUS + within, (0, 0, 0), (0, 0, 0.0004), looks.plastic("yellow"), solid=False)

    hoist = level_tool(scene, "hoist", 0.15)
    hoist.cylinder(0.008, (0, 0, -EYE), (0, 0, -0.02), looks.STEEL)
    length, bearing = draw.uniform(0.26, 0.34), draw.heading()
    pulled = turn((math.cos(bearing), math.sin(bearing), 0), degrees(swing))
    last, drop = hoist, EYE
    for index in range(_LINKS):
        last = hung(last, f"link {index + 1}", drop, 0, UNTURNED if index else pulled)
        last.mass, drop = 0.012, length / _LINKS
        last.rod(0.003, (0, 0, -0.003), (0, 0, 0.003 - drop), looks.plastic("black"))
    load = hung(last, "load", drop, HEIGHT)
    load.mass = draw.uniform(0.3, 0.8)
    load.cylinder(_RADIUS, (0, 0, 0), (0, 0, HEIGHT), looks.plastic("red"))

    def slack(world: KitWorld) -> float:
        return length - math.dist(apply(world.pose(hoist), (0, 0, -EYE)), apply(world.pose(load), (0, 0, HEIGHT)))

    landed = Touching(load.name, track.cart.name)
    over = stage("meet the cart", "follow path", "dynamic", Near(load.name, target.name, 0.08, "xy"))
    down = stage("touch down", "stabilise", "dynamic", landed, after=over)
    stands = Near(load.name, target.name, within), Tilted(load, most=degrees(5))
    loose = Between(scene.measure("chain's slack", slack), 0.01)
    rides = stage("ride on the target", "place", "dynamic", *stands, loose, after=down, lasting=True)
    fouls = [
        Foul(f"the load hit the {name}", Touching(load.name, name)) for name in ("table", "track", "robot", "hoist")
    ]
    fouls.append(Foul("landed hard", All(landed, relative_speed(load, track.cart, low=gently))))
    text = (
        "A red load is swinging on a chain from the robot's flange. Set it down gently on the yellow target of the "
        "cart that shuttles along the track, and keep the chain slack while it rides there. The load is "
        f"{amount(2 * _RADIUS)} across, and its position is the centre of its underside. The chain's slack is its "
        f"length less the distance between its ends. {LEVEL.format('hoist')}"
    )
    moving = [name for name in scene.things if name.startswith("link")] + [load.name, track.cart.name, target.name]
    return Goal(text, [over, down, rides], fouls, moving=moving, quick=True)
