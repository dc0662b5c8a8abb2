"""Letters as single lines, with the baseline at 0. Capitals are 1 high; so are small letters without their stems."""

from collections.abc import Mapping, Sequence

import numpy as np

from efe_sealed.suites.painting.secret.strokes import Line, arc, curve
from efe_sim.world import Array

type Alphabet = Mapping[str, Sequence[Line]]

_STEM = [(0, 1), (0, 0)]
_BOWL = [(0, 1), *arc(0.3, 0.73, 0.3, 0.27, 90, -90), (0, 0.46)]
CAPITALS: Alphabet = {
    "A": [[(0, 0), (0.38, 1), (0.76, 0)], [(0.13, 0.33), (0.63, 0.33)]],
    "B": [
        _STEM,
        [(0, 1), *arc(0.3, 0.77, 0.25, 0.23, 90, -90), (0, 0.54)],
        [*arc(0.33, 0.27, 0.29, 0.27, 90, -90), (0, 0)],
    ],
    "C": [arc(0.44, 0.5, 0.44, 0.5, 48, 312)],
    "D": [_STEM, [(0, 1), *arc(0.25, 0.5, 0.45, 0.5, 90, -90), (0, 0)]],
    "E": [[(0.58, 1), (0, 1), (0, 0), (0.58, 0)], [(0, 0.52), (0.48, 0.52)]],
    "F": [[(0.58, 1), (0, 1), (0, 0)], [(0, 0.52), (0.46, 0.52)]],
    "G": [[*arc(0.42, 0.5, 0.42, 0.5, 48, 350), (0.46, 0.41)]],
    "H": [_STEM, [(0.64, 1), (0.64, 0)], [(0, 0.52), (0.64, 0.52)]],
    "I": [_STEM],
    "K": [_STEM, [(0.6, 1), (0, 0.48), (0.64, 0)]],
    "L": [[(0, 1), (0, 0), (0.55, 0)]],
    "M": [[(0, 0), (0.06, 1), (0.44, 0.2), (0.82, 1), (0.88, 0)]],
    "N": [[(0, 0), (0, 1), (0.66, 0), (0.66, 1)]],
    "O": [arc(0.42, 0.5, 0.42, 0.5)],
    "P": [_STEM, _BOWL],
    "R": [_STEM, _BOWL, [(0.28, 0.46), (0.64, 0)]],
    "S": [[*arc(0.3, 0.75, 0.28, 0.25, 25, 270), *arc(0.3, 0.25, 0.3, 0.25, 90, -160)]],
    "T": [[(0, 1), (0.7, 1)], [(0.35, 1), (0.35, 0)]],
    "U": [[(0, 1), *arc(0.32, 0.32, 0.32, 0.32, 180, 360), (0.64, 1)]],
    "V": [[(0, 1), (0.36, 0), (0.72, 1)]],
    "W": [[(0, 1), (0.24, 0), (0.5, 0.8), (0.76, 0), (1, 1)]],
    "Y": [[(0, 1), (0.34, 0.48), (0.68, 1)], [(0.34, 0.48), (0.34, 0)]],
}


def _footed(x: float, top: float) -> Line:
    return [(x, top), *arc(x + 0.17, 0.17, 0.17, 0.17, 180, 315)]


def _arch(x: float) -> Line:
    return [*arc(x + 0.33, 0.66, 0.33, 0.34, 170, 0), *_footed(x + 0.66, 0.66)]


_ROUND = arc(0.43, 0.5, 0.43, 0.5, 45, 315)
SMALL: Alphabet = {
    "a": [_ROUND, _footed(0.76, 1)],
    "b": [[(0, 1.65), (0, 0)], arc(0.33, 0.5, 0.45, 0.5, 135, -135)],
    "c": [_ROUND],
    "d": [_ROUND, _footed(0.76, 1.65)],
    "e": [[(0.02, 0.55), *arc(0.42, 0.5, 0.42, 0.5, 6, 315)]],
    "h": [[(0, 1.65), (0, 0)], _arch(0)],
    "k": [[(0, 1.65), (0, 0)], [(0.62, 1), (0.04, 0.52), (0.68, 0)]],
    "l": [_footed(0, 1.65)],
    "n": [_STEM, _arch(0)],
    "o": [arc(0.45, 0.5, 0.45, 0.5)],
    "p": [[(0, 1), (0, -0.6)], arc(0.33, 0.5, 0.45, 0.5, 135, -135)],
    "r": [_STEM, arc(0.36, 0.62, 0.36, 0.38, 170, 50)],
    "s": CAPITALS["S"],
    "t": [[(0.2, 1.35), *arc(0.45, 0.25, 0.25, 0.25, 180, 310)], [(0, 0.97), (0.62, 0.97)]],
    "u": [[(0, 1), *arc(0.33, 0.34, 0.33, 0.34, 180, 350)], _footed(0.66, 1)],
    "y": [[(0, 1), (0.38, 0.02)], curve((0.76, 1), (0.4, 0), (0.2, -0.45), (0, -0.58))],
}


def set_out(word: str, alphabet: Alphabet, gap: float, slant: float) -> list[list[Array]]:
    """Each letter's lines, side by side, with the word's middle at x = 0."""
    letters, left = [], 0.0
    for letter in word:
        letters.append([np.add(line, (left, 0)) for line in alphabet[letter]])
        left = max(line[:, 0].max() for line in letters[-1]) + gap
    return [[(line - ((left - gap) / 2, 0)) @ [[1, 0], [slant, 1]] for line in lines] for lines in letters]
