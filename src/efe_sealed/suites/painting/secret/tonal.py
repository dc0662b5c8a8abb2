"""Each range of hills is one stroke, from its ridge down to the foot of the picture, so nearer ones are darker."""

import math

import numpy as np

from efe_sealed.suites.painting.secret import rule
from efe_sealed.suites.painting.secret.strokes import Stroke, arc
from efe_sim.kit import Draw, Goal, Scene

_WIDTH, _PITCH, _FOOT = 0.016, 0.013, -0.05


def reveal(scene: Scene, draw: Draw, goal: Goal, layers: int) -> Goal:
    x = np.linspace(-0.075, 0.075, 41)
    strokes, gap = [], 0.062 / layers
    for layer in range(layers):
        waves = sum(
            size * np.sin(math.tau * x / draw.around(length, length / 6) + draw.heading())
            for size, length in ((0.007, 0.13), (0.003, 0.06))
        )
        ridge = np.maximum(0.02 - gap * layer - 0.008 * (layer == layers - 1) + waves, _FOOT)
        shares = np.linspace(0, 1, math.ceil((ridge.max() - _FOOT) / _PITCH) + 1)
        rows = [np.column_stack([x, ridge + share * (_FOOT - ridge)])[:: (-1) ** n] for n, share in enumerate(shares)]
        edge = [np.array([(x[end], _FOOT), (x[end], ridge[end]), (x[end], _FOOT)]) for end in (0, -1)]
        last, other = edge[len(rows) % 2], edge[1 - len(rows) % 2]
        strokes.append(Stroke.along(np.vstack([*rows, last, other[:2]]), _WIDTH))
    sun = arc(draw.choice(-1, 1) * draw.uniform(0.03, 0.06), 0.056, 0.004, 0.004)
    return rule.judged(scene, goal, [*strokes, Stroke.along(sun, _WIDTH)], rule.painting(colour=12), slack=1.4)
