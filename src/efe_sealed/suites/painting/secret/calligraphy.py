"""Each point of a stroke is x, y and weight, in a square from -1 to 1."""

import numpy as np

from efe_sealed.suites.painting.secret import rule
from efe_sealed.suites.painting.secret.strokes import Line, Stroke, curve
from efe_sim.kit import Draw, Goal, Scene


def _across(left: float, right: float, y: float) -> Line:
    return [(left, y - 0.04, 0.7), ((left + right) / 2, y + 0.01, 0.45), (right, y + 0.03, 0.8)]


def _down(x: float, top: float, bottom: float, end: float = 0.1) -> Line:
    return [(x - 0.02, top, 0.8), (x, (top + bottom) / 2, 0.62), (x, 0.2 * top + 0.8 * bottom, 0.62), (x, bottom, end)]


def _hooked(top: float, bottom: float) -> Line:
    foot = [(0.01, bottom + 0.2, 0.65), (-0.02, bottom + 0.03, 0.85), (-0.14, bottom + 0.04, 0.5)]
    return [(-0.02, top, 0.8), (0, (top + bottom) / 2, 0.55), *foot, (-0.3, bottom + 0.16, 0.05)]


def _left(x: float, y: float, to_x: float, to_y: float, bow: float = 0.16) -> Line:
    return [(x, y, 0.85), ((x + to_x) / 2 + bow, (y + to_y) / 2 - bow, 0.6), (to_x, to_y, 0.03)]


def _right(x: float, y: float, to_x: float, to_y: float) -> Line:
    middle = (x + to_x) / 2 - 0.12, (y + to_y) / 2 - 0.06, 0.5
    return [(x, y, 0.12), middle, (to_x - 0.28, to_y + 0.08, 1), (to_x, to_y, 0.03)]


def _dot(x: float, y: float, to_x: float, to_y: float) -> Line:
    return [(x, y, 0.1), ((x + to_x) / 2 + 0.01, (y + to_y) / 2 + 0.02, 0.6), (to_x, to_y, 0.95)]


_TREE = [
    _across(-0.7, 0.7, 0.42),
    _down(0, 0.9, -0.92),
    _left(-0.04, 0.36, -0.88, -0.55, 0.08),
    _right(0.06, 0.36, 0.92, -0.52),
]
_BIG = [_across(-0.7, 0.7, 0.28), _left(-0.02, 0.9, -0.82, -0.85, 0.26), _right(0.02, 0.2, 0.92, -0.82)]
CHARACTERS = {
    "大": _BIG,
    "犬": [*_BIG, _dot(0.34, 0.82, 0.56, 0.6)],
    "太": [*_BIG, _dot(-0.14, -0.52, 0.08, -0.76)],
    "木": _TREE,
    "本": [*_TREE, _across(-0.3, 0.3, -0.52)],
    "天": [
        _across(-0.48, 0.48, 0.72),
        _across(-0.74, 0.74, 0.14),
        _left(-0.04, 0.68, -0.82, -0.85, 0.22),
        _right(0.02, 0.08, 0.92, -0.82),
    ],
    "火": [
        _dot(-0.62, 0.44, -0.46, 0.06),
        _left(0.66, 0.52, 0.3, 0.1, 0.02),
        _left(-0.02, 0.9, -0.82, -0.85, 0.26),
        _right(0.03, 0.02, 0.92, -0.82),
    ],
    "小": [_hooked(0.88, -0.82), _dot(-0.46, 0.22, -0.74, -0.34), _dot(0.44, 0.22, 0.78, -0.3)],
    "文": [
        _dot(-0.12, 0.9, 0.08, 0.68),
        _across(-0.74, 0.74, 0.42),
        _left(0.34, 0.36, -0.84, -0.84),
        _right(-0.42, 0.26, 0.92, -0.82),
    ],
    "不": [
        _across(-0.74, 0.74, 0.68),
        _left(0.14, 0.62, -0.88, -0.36, 0.08),
        _down(0, 0.24, -0.92),
        _dot(0.32, 0.1, 0.74, -0.26),
    ],
}
_PLACES: dict[int, list[tuple[float, float]]] = {
    1: [(0, 0)],
    2: [(-1, 0), (1, 0)],
    4: [(-1.2, 1), (1.2, 1), (-1.2, -1), (1.2, -1)],
}


def reveal(scene: Scene, draw: Draw, goal: Goal, count: int) -> Goal:
    half, heaviest = {1: (0.056, 0.0115), 2: (0.044, 0.0095), 4: (0.032, 0.0075)}[count]
    strokes = []
    for character, place in zip(draw.shuffled(list(CHARACTERS)), _PLACES[count], strict=False):
        at = [1.04 * half * side + draw.around(0, 0.012 / count**1.5) for side in place]
        for line in CHARACTERS[character]:
            varied = curve(*np.add(line, (draw.around(0, 0.025), draw.around(0, 0.025), 0)))
            widths = 0.002 + (heaviest - 0.002) * varied[:, 2].clip(0, 1)
            strokes.append(Stroke.along(varied[:, :2] * half + at, widths))
    return rule.judged(scene, goal, strokes, rule.writing(overlap=82))
