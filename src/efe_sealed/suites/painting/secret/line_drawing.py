"""Each figure fits a square from -1 to 1. Its first line is its outline."""

import math
from collections.abc import Sequence

import numpy as np

from efe_sealed.suites.painting.secret import rule
from efe_sealed.suites.painting.secret.strokes import Line, Stroke, arc, curve
from efe_sim.kit import Draw, Goal, Scene


def _fish(draw: Draw) -> Sequence[Line]:
    fat, tail = draw.uniform(0.38, 0.52), draw.uniform(0.3, 0.45)
    back = curve((-0.95, 0), (-0.65, 0.72 * fat), (-0.2, fat), (0.55, 0), (0.95, -tail))
    fin = [(-0.3, 0.98 * fat), (0.1, fat + draw.uniform(0.25, 0.4)), (0.16, 0.7 * fat)]
    return [[*back, *(back * (1, -1))[::-1]], fin, arc(-0.62, 0.08, 0.07, 0.07), arc(-0.68, 0, 0.34, 0.36, 45, -45)]


def _cottage(draw: Draw) -> Sequence[Line]:
    eaves, ridge, door = draw.uniform(0.05, 0.25), draw.uniform(-0.15, 0.1), draw.uniform(-0.55, -0.42)
    window = np.array([(0.15, -0.5), (0.5, -0.5), (0.5, -0.15), (0.15, -0.15), (0.15, -0.5)])
    return [
        [(-0.7, eaves), (-0.7, -0.85), (0.7, -0.85), (0.7, eaves)],
        [(-0.92, eaves), (ridge, 0.9), (0.92, eaves), (-0.92, eaves)],
        [(door, -0.85), *arc(door + 0.18, -0.35, 0.18, 0.18, 180, 0), (door + 0.36, -0.85)],
        np.add(window, (0, draw.around(0, 0.05))),
    ]


def _mug(draw: Draw) -> Sequence[Line]:
    rim, base = draw.uniform(0.15, 0.3), draw.uniform(0.45, 0.58)
    wisps = [
        curve((x, rim + 0.3), (x + 0.07, rim + 0.44), (x - 0.03, rim + 0.58), (x + 0.05, rim + 0.7))
        for x in (-0.45, -0.05)
    ]
    body = [(-0.82, rim), *arc(-0.22, -0.72, base, 0.18, 180, 360), (0.38, rim)]
    handle = curve((0.37, rim - 0.18), (0.75, rim - 0.14), (0.85, -0.28), (0.6, -0.52), (base - 0.2, -0.56))
    return [body, arc(-0.22, rim, 0.6, 0.17), handle, *wisps]


def _flower(draw: Draw) -> Sequence[Line]:
    petals, lean = draw.choice(5, 6, 7), draw.around(0, 0.15)
    angles = np.linspace(0, math.tau, 12 * petals + 1)
    radii = 0.34 + 0.2 * np.abs(np.sin(petals * angles / 2))
    head = np.column_stack([lean + radii * np.sin(angles), 0.38 - radii * np.cos(angles)])
    leaf = [*curve((0, -0.8), (0.25, -0.45), (0.7, -0.35)), *curve((0.7, -0.35), (0.42, -0.7), (0, -0.8))]
    return [head, arc(lean, 0.38, 0.15, 0.15), curve((lean, 0.04), (lean / 3 - 0.03, -0.45), (0, -0.95)), leaf]


def _yacht(draw: Draw) -> Sequence[Line]:
    mast, top = draw.uniform(-0.2, 0), draw.uniform(0.8, 0.95)
    sail = [
        (mast + 0.12, -0.3),
        (0.8, -0.3),
        *curve((0.8, -0.3), (0.52, 0.35), (mast + 0.12, top - 0.05)),
        (mast + 0.12, -0.3),
    ]
    jib = [(mast - 0.12, -0.3), (-0.78, -0.3), (mast - 0.12, top - 0.3), (mast - 0.12, -0.3)]
    return [
        [(-0.95, -0.46), (0.95, -0.46), (0.65, -0.85), (-0.6, -0.85), (-0.95, -0.46)],
        [(mast, top), (mast, -0.46)],
        sail,
        jib,
    ]


def reveal(scene: Scene, draw: Draw, goal: Goal, figures: int, weighted: bool = False) -> Goal:
    half, strokes = (draw.uniform(0.052, 0.06) if figures == 1 else draw.uniform(0.04, 0.044)), []
    for number, figure in enumerate(draw.shuffled([_fish, _cottage, _mug, _flower, _yacht])[:figures]):
        at = draw.around(0.047 * (2 * number + 1 - figures), 0.002 if figures > 1 else 0.025), draw.around(0, 0.01)
        scale = draw.choice(-half, half), half
        for index, line in enumerate(figure(draw)):
            width = (0.0012 if index else 0.0029) if weighted else 0.002 if figures == 1 else 0.0016
            strokes.append(Stroke.along(np.multiply(line, scale) + at, width))
    return rule.judged(scene, goal, strokes, rule.writing(overlap=72 if weighted else 55), slack=1.1)
