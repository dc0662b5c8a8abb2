from efe_sealed.suites.painting.secret import rule
from efe_sealed.suites.painting.secret.alphabets import SMALL, set_out
from efe_sealed.suites.painting.secret.strokes import Stroke
from efe_sim.kit import Draw, Goal, Scene, degrees

_WORDS = "barn bead coat deck dusk harp kelp lace nest oats pear rope seal tune yard"


def reveal(scene: Scene, draw: Draw, goal: Goal, angles: int) -> Goal:
    height, at = draw.uniform(0.03, 0.034), (draw.around(-0.003, 0.008), draw.around(-0.018, 0.012))
    first = draw.uniform(20, 60)
    turns = [first, first - draw.uniform(40, 55), first + draw.uniform(40, 50)][:angles]
    letters = set_out(draw.choice(*_WORDS.split()), SMALL, 0.36, draw.uniform(0, 0.15))
    strokes = [
        Stroke.along(line * height + at, 0.001, nib=degrees(turns[number % angles]))
        for number, letter in enumerate(letters)
        for line in letter
    ]
    return rule.judged(scene, goal, strokes, rule.writing(overlap=75))
