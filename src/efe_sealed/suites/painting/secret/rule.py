"""How a copy is compared with its target, and the bounds on how it may be made."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np
from PIL import Image
from scipy import ndimage

from efe_sealed.suites.painting.secret.strokes import Stroke, painted
from efe_sim.conditions import Between, Beyond, amount
from efe_sim.kit import Foul, Goal, Scene, stage
from efe_sim.kit.world import KitWorld
from efe_sim.suites.painting.desk import Desk
from efe_sim.suites.painting.paper import PIXEL, WHITE
from efe_sim.world import Array

SHIFT, NEAR, STRAY = 0.002, 0.001, 0.002
_MARKED = 30  # Of 255, in any channel, from the paper's own colour.
_PATCH = 100  # The fewest pixels of one colour that are judged as a patch.
_WINDOW = 0.0075

type Score = Callable[["Copy"], float]


def _marked(pixels: Array) -> Array:
    darker = np.subtract(WHITE, _MARKED)
    return (pixels[..., 0] < darker[0]) | (pixels[..., 1] < darker[1]) | (pixels[..., 2] < darker[2])


def _grown(mask: Array, by: float) -> Array:
    """Every pixel within a distance of the mask."""
    reach = round(by / PIXEL)
    padded, grown = np.pad(mask, reach), np.zeros_like(mask)
    for down, right in product(range(2 * reach + 1), repeat=2):
        if math.hypot(down - reach, right - reach) <= reach + 0.3:
            grown |= padded[down : down + len(mask), right : right + mask.shape[1]]
    return grown


def _share(part: Array, whole: Array) -> float:
    return 100 * int(np.count_nonzero(part & whole)) / max(int(np.count_nonzero(whole)), 1)


class Picture:
    def __init__(self, pixels: Array) -> None:
        self.pixels, self.ink = pixels, _marked(pixels)

    @cached_property
    def edge(self) -> Array:
        return self.ink & _grown(~self.ink, PIXEL)

    @cached_property
    def grey(self) -> Array:
        return self.pixels.astype(np.float32) @ np.full(3, 1 / 3, np.float32)


class Target(Picture):
    def __init__(self, strokes: Sequence[Stroke], desk: Desk) -> None:
        paper = painted(strokes, desk.tool)
        super().__init__(paper.pixels)
        places = [np.rint(paper.place(*stroke.points.T)).astype(int) for stroke in strokes]
        self.lines = [tuple(np.clip(place.T, 0, np.subtract(self.ink.shape, 1)).T) for place in places]
        self.near_edge, self.near_ink = _grown(self.edge, NEAR), _grown(self.ink, STRAY)

    @cached_property
    def patches(self) -> list[Array]:
        """Each stretch of one colour, without its border."""
        codes = self.pixels.astype(int) @ (1 << 16, 1 << 8, 1)
        side = 2 * round(STRAY / PIXEL) + 1
        labels, count = ndimage.label(
            self.ink & (ndimage.minimum_filter(codes, side) == ndimage.maximum_filter(codes, side))
        )
        return [patch for label in range(1, count + 1) if (patch := labels == label).sum() >= _PATCH]


class Copy(Picture):
    """The paper after the small shift that lays the most ink on the target's."""

    def __init__(self, pixels: Array, target: Target) -> None:
        reach, (height, width) = round(SHIFT / PIXEL), target.ink.shape
        padded = np.full((height + 2 * reach, width + 2 * reach, 3), WHITE, np.uint8)
        padded[reach:-reach, reach:-reach] = pixels
        ink = _marked(padded)
        starts = sorted(product(range(2 * reach + 1), repeat=2), key=lambda start: math.dist(start, (reach, reach)))
        windows = [np.s_[top : top + height, left : left + width] for top, left in starts]
        super().__init__(padded[max(windows, key=lambda window: np.count_nonzero(ink[window] & target.ink))])
        self.target = target

    def covered(self) -> float:
        return _share(self.ink, self.target.ink)

    def overlap(self) -> float:
        return _share(self.ink & self.target.ink, self.ink | self.target.ink)

    def edges(self) -> float:
        return min(_share(self.target.near_edge, self.edge), _share(_grown(self.edge, NEAR), self.target.edge))

    def worst_stroke(self) -> float:
        near = _grown(self.ink, NEAR)
        return 100 * min(near[line].mean() for line in self.target.lines)

    def stray(self) -> float:
        return 100 * np.count_nonzero(self.ink & ~self.target.near_ink) / np.count_nonzero(self.target.ink)

    def worst_colour(self) -> float:
        errors = np.abs(self.pixels.astype(np.int16) - self.target.pixels)
        return max(errors[patch].mean(axis=0).max() for patch in self.target.patches)

    def structure(self) -> float:
        """SSIM, with its usual constants."""
        a, b = self.grey, self.target.grey
        ma, mb, squares, both = (
            ndimage.uniform_filter(x, round(_WINDOW / PIXEL)) for x in (a, b, a * a + b * b, a * b)
        )
        means = ma * ma + mb * mb
        alike = (2 * ma * mb + 6.5) * (2 * (both - ma * mb) + 58.5) / ((means + 6.5) * (squares - means + 58.5))
        return float(alike[self.ink | self.target.ink].mean())


_WORDING: dict[Score, tuple[str, str]] = {
    Copy.covered: ("share of the target's marked area that is marked in the copy", "%"),
    Copy.overlap: ("overlap (area marked in both pictures over area marked in either)", "%"),
    Copy.edges: (f"share of each picture's edges that lies within {amount(NEAR)} of the other's", "%"),
    Copy.worst_stroke: (f"share of the worst-copied stroke's middle line with ink within {amount(NEAR)}", "%"),
    Copy.stray: (f"stray area (marked over {amount(STRAY)} from the target's marks), as a share of the target's,", "%"),
    Copy.worst_colour: ("mean error in any channel (of 255), inside the worst-copied patch of one colour,", ""),
    Copy.structure: (f"structural similarity (SSIM of grey, in {amount(_WINDOW)} windows, where either is marked)", ""),
}
type Bounds = Mapping[Score, tuple[float, float]]


def writing(overlap: float) -> Bounds:
    least = {Copy.overlap: overlap, Copy.edges: 85, Copy.worst_stroke: 80}
    return {score: (bound, math.inf) for score, bound in least.items()} | {Copy.stray: (-math.inf, 3)}


def painting(colour: float) -> Bounds:
    least = {Copy.overlap: (85, math.inf), Copy.structure: (0.7, math.inf)}
    return least | {Copy.worst_colour: (-math.inf, colour), Copy.stray: (-math.inf, 3)}


def judged(scene: Scene, goal: Goal, strokes: Sequence[Stroke], bounds: Bounds, slack: float = 1.0) -> Goal:
    """`slack` eases the bounds on the process, for a picture that does not show how it was made."""
    desk: Desk = scene.secret
    scene.secret = desk, strokes
    paper, target = desk.board.sheets[0][1], Target(strokes, desk)
    bounds = {Copy.covered: (50, math.inf), **bounds}
    memory = scene.memory(1 + len(bounds))

    def compare(world: KitWorld) -> None:
        """Once for each stroke, when it has ended."""
        state, kept = desk.state(world), world.data.userdata[memory]
        if state["strokes"] != kept[0] and state["sheet"] != 1:
            copy = Copy(paper.pixels, target)
            kept[:] = state["strokes"], *(score(copy) for score in bounds)

    def bounded(name: str, read: Callable[[KitWorld], float], low: float, high: float, unit: str) -> Between:
        return Between(scene.measure(name, read), low, high, unit)

    def score(index: int) -> Callable[[KitWorld], float]:
        return lambda world: world.data.userdata[memory.start + index]

    def total(name: str) -> Callable[[KitWorld], float]:
        return lambda world: desk.state(world)[name]

    def width(world: KitWorld) -> float:
        return total("area")(world) / max(total("length")(world), 1e-9)

    scene.every_step(compare)
    half, *alike = (
        bounded(_WORDING[name][0], score(index), *span, _WORDING[name][1])
        for index, (name, span) in enumerate(bounds.items(), 1)
    )
    length, area = sum(stroke.length for stroke in strokes), sum(stroke.area for stroke in strokes)
    broad = bounded(
        "mean width of the strokes on the paper", width, round(0.7 * area / length / slack, 4), math.inf, "m"
    )
    many = bounded(
        "number of strokes on the paper", total("strokes"), round(1.5 * slack**3 * len(strokes)) + 4, math.inf, ""
    )
    long = bounded(
        "length of all strokes on the paper", total("length"), round(1.3 * slack * length + 0.02, 2), math.inf, "m"
    )

    stages = []
    if desk.tool.wells:
        loaded = bounded("tip's load, as a share of a full one,", lambda w: 100 * total("load")(w), 50, math.inf, "%")
        stages.append(stage("load the tip", "put in", "material", loaded))
    stages.append(stage("copy half", "follow path", "material", half, after=stages[-1:]))
    clear = Beyond(desk.tip.name, "paper", "+z", 0.02)
    stages.append(
        stage("match the target", "follow path", "material", *alike, broad, clear, after=stages[-1:], lasting=True)
    )
    text = f"{goal.text} The copy is compared with the target after the best shift of up to {amount(SHIFT)} each way."
    fouls = [*goal.fouls, Foul("too many strokes", many), Foul("drew too far", long)]
    return replace(
        goal, text=text, stages=stages, fouls=fouls, pictures={"target.png": lambda _: Image.fromarray(target.pixels)}
    )
