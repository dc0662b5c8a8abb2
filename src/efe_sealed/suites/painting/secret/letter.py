from efe_sealed.suites.painting.secret import rule
from efe_sealed.suites.painting.secret.alphabets import CAPITALS, set_out
from efe_sealed.suites.painting.secret.strokes import Stroke
from efe_sim.kit import Draw, Goal, Scene

_SHORT = "BIRD CAKE DESK FERN GOLD HARP KELP LAMP NEST PEAR ROCK SNOW TREE VASE WOLF YARD"
_LONG = "BRIDGE CANDLE FOREST GARDEN HARBOR KETTLE MARBLE ORCHID PLANET SILVER TURNIP WINTER"


def reveal(scene: Scene, draw: Draw, goal: Goal, lines: int) -> Goal:
    height, width = (draw.uniform(0.034, 0.04), 0.002) if lines == 1 else (draw.uniform(0.025, 0.028), 0.0016)
    slant, strokes = draw.uniform(-0.05, 0.2), []
    for row, word in enumerate(draw.shuffled((_SHORT if lines == 1 else _LONG).split())[:lines]):
        at = (
            draw.around(-slant * height / 2, 0.008),
            draw.around(0.026 * (lines - 1 - 2 * row) - height / 2, 0.02 / lines**2),
        )
        letters = set_out(word, CAPITALS, 0.3, slant)
        strokes += [Stroke.along(line * height + at, width) for letter in letters for line in letter]
    return rule.judged(scene, goal, strokes, rule.writing(overlap=55))
