"""With the wrist locked, walk the fingers round a knob through more than a full turn, and stop on a mark."""

import math

from efe_sim.conditions import Between
from efe_sim.kit import Draw, Goal, Scene, degrees, geometry, looks, stage
from efe_sim.kit.geometry import X, Y, Z
from efe_sim.kit.holes import polygon
from efe_sim.suites.dexterity.bench import DARK, TOP, Fixture, family, stand

GRIP = 0.032  # How far up the knob it is easiest to hold.
_HEIGHT, _PANEL = 0.045, 0.04
# How far the fingers dip, where the knob is in the palm's frame, and its radius.
_FITS = {"leap-fixed": (0.1, (0.027, 0, 0.103), 0.035), "shadow-fixed": (0.2, (0.053, -0.022, 0.077), 0.028)}


@family(
    horizon=120,
    levels={
        "leap": {"robot": "leap-fixed", "turns": 1, "sprung": False},
        "shadow": {"robot": "shadow-fixed", "turns": 1, "sprung": False},
        "sprung": {"robot": "leap-fixed", "turns": 2, "sprung": True},
    },
    hide_success=True,
)
def turn_knob(scene: Scene, draw: Draw, turns: int, sprung: bool) -> Goal:
    dip, place, radius = _FITS[scene.robot.name]
    down = geometry.rotation(geometry.turn(Y, dip)) @ geometry.rotation(geometry.turn(X, math.pi))
    palm = stand(scene, _PANEL + GRIP - (down @ place)[2], geometry.quaternion(down), place)
    x, y, _ = geometry.apply(palm, place)
    radius, way, beyond = draw.around(radius, 0.002), draw.choice(-1, 1), degrees(draw.uniform(40, 200))
    panel = scene.add(Fixture("panel"), (draw.around(x, 0.003), draw.around(y, 0.003), TOP), draw.heading())
    panel.cylinder(0.085, (0, 0, 0), (0, 0, _PANEL), looks.ENAMEL)
    for a, b in polygon(0.078, 36):
        panel.box((0.006, 0.001, 0.0006), (a, b, _PANEL), DARK, geometry.turn(Z, math.atan2(b, a)), solid=False)
    mark = panel.part("red mark", (0, 0, _PANEL), geometry.turn(Z, way * beyond))
    mark.block((0.066, -0.003, -0.02), (0.086, 0.003, 0.001), looks.plastic("red"), solid=False)

    feel = {"spring": 0.001, "rest": -15.0, "friction": 0.003} if sprung else {"friction": draw.uniform(0.015, 0.03)}
    knob = panel.hinge("knob", (0, 0, _PANEL + 0.001), (0, 0, way), (0, 20) if sprung else None, damping=0.004, **feel)
    knob.mass = 0.08
    knob.cylinder(radius, (0, 0, 0), (0, 0, _HEIGHT), looks.plastic("blue"))
    for a, b in polygon(radius - 0.0006, 24):
        knob.cylinder(0.001, (a, b, 0), (a, b, _HEIGHT), looks.plastic((0.08, 0.2, 0.55)), solid=False)
    knob.block((0, -0.002, 0), (radius + 0.001, 0.002, _HEIGHT + 0.0005), looks.plastic("yellow"), solid=False)
    knob.block((radius, -0.002, 0), (0.064, 0.002, 0.003), looks.plastic("yellow"), solid=False)

    sense = "anticlockwise" if way > 0 else "clockwise"
    whole, within = turns * math.tau, degrees(5 if sprung else 10)
    turned = scene.measure(f"knob's turn {sense} since the start", lambda world: world.position(knob))
    past = f"angle by which the pointer is past the red mark, on the lap after {360 * turns} degrees,"
    scene.measure(past, lambda world: world.position(knob) - whole - beyond)

    def by(angle: float) -> Between:
        return Between(turned, angle, unit="rad", of="knob")

    half = stage("turn half way round", "regrasp", "mechanism", by(math.pi), on=knob)
    full = stage("complete the turn", "regrasp", "mechanism", by(whole), on=knob, after=half)
    there = Between(past, -within, within, "rad", mark.name)
    stopped = stage("stop on the mark", "adjust pose", "mechanism", there, on=knob, after=full, lasting=True)
    text = (
        f"Turn the blue knob through {'one full turn' if turns == 1 else f'{turns} full turns'} and then on until its "
        f"yellow pointer first comes to the red mark, and keep it there. Turn it {sense}, seen from above. The hand is "
        "fixed palm down over it. "
        + ("A spring winds the knob back whenever nothing holds it." if sprung else "The knob stays where it is left.")
    )
    return Goal(text, [half, full, stopped], settle=3)  # Longer than it takes to walk past the mark.
