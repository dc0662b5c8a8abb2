"""A seven-segment display."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from efe_sim.kit import Thing, geometry, looks
from efe_sim.kit.geometry import Vector
from efe_sim.kit.world import KitWorld
from efe_sim.world import Array, Mark

_CELL = 36, 22  # A digit's height and width in pixels.
# Each segment's top, bottom, left and right, and the digits that light it.
_SEGMENTS = (
    ((4, 7, 5, 15), "02356789"),
    ((16, 19, 5, 15), "2345689"),
    ((29, 32, 5, 15), "0235689"),
    ((6, 17, 3, 6), "045689"),
    ((6, 17, 14, 17), "01234789"),
    ((18, 30, 3, 6), "0268"),
    ((18, 30, 14, 17), "013456789"),
)
_DARK, _LIT = (5, 50, 15), (130, 255, 140)


@lru_cache(256)
def _pixels(count: int, digits: int, decimals: int) -> Array:
    pixels = np.full((_CELL[0], _CELL[1] * digits, 3), _DARK, np.uint8)
    for place, digit in enumerate(f"{count:0{decimals + 1}}".rjust(digits)):
        for (top, bottom, left, right), lit_by in _SEGMENTS:
            if digit in lit_by:
                pixels[top:bottom, place * _CELL[1] + left : place * _CELL[1] + right] = _LIT
    if decimals:
        point = (digits - decimals) * _CELL[1]
        pixels[29:32, point - 3 : point] = _LIT
    return pixels


def display(
    host: Thing,
    name: str,
    at: Vector,
    facing: tuple[Vector, Vector],
    height: float,
    read: Callable[[KitWorld], float],
    digits: int,
    first: float,
    decimals: int = 0,
) -> Thing:
    """It shows `first`, then what `read` gives, if its digits allow. `facing` is its out and its up."""
    scene, screen = host.scene, host.part(name, at, geometry.facing(*facing))
    size, pixels = (
        (height * digits * _CELL[1] / _CELL[0], height),
        _pixels(round(first * 10**decimals), digits, decimals).copy(),
    )
    scene.surface(screen, size, pixels)
    host.box((size[0] + 0.004, height + 0.004, 0.0002), at, looks.RUBBER, geometry.facing(*facing), solid=False)

    def show(world: KitWorld) -> None:
        count = min(max(round(read(world) * 10**decimals), 0), 10**digits - 1)
        if not np.array_equal(pixels, wanted := _pixels(count, digits, decimals)):
            pixels[:] = wanted
            world.mark(Mark(name, 0, 0, wanted))

    scene.every_step(show)
    return screen
