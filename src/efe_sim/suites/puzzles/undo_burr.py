"""Take a burr apart. Notched bars cross in two layers of a frame, and come free in one order only.

The upper bars are of clear plastic, so that every notch can be seen. On the harder levels some bars have to be slid
part of the way, or back again, before another can move.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from efe_sim.conditions import Between
from efe_sim.kit import Draw, Goal, Handle, Prop, Scene, degrees, dropped, family, geometry, looks, stage
from efe_sim.kit.hard import forced
from efe_sim.kit.predicates import Inside, Left
from efe_sim.kit.world import KitWorld
from efe_sim.stages import Stage
from efe_sim.suites.puzzles.hardware import BLACK, BRASS, bench, route

type State = tuple[int, ...]  # How many cells each bar has been drawn out.

CELL, WIDTH, RIB = 0.016, 0.016, 0.01  # Along a bar; and across it and its rib.
THICK, GAP, PLAY = 0.008, 0.012, 0.001  # Of a bar; of the space between the layers, which ribs share; around a bar.
COLOURS = ("red", "yellow", "green", "blue", "orange", "purple")
OUT = 99


@dataclass(frozen=True)
class Burr:
    """Bars 0, 2, 4 are the lower ones. Bit n of a bar's `ribs` is set if its nth cell from the knob has no notch."""

    ribs: tuple[int, ...]

    def cells(self, bar: int) -> int:
        return 3 * len(self.crossing(bar))

    def crossing(self, bar: int) -> range:
        return range(1 - bar % 2, len(self.ribs), 2)

    def fits(self, state: State, bar: int, drawn: int) -> bool:
        mine, theirs = self.ribs[bar] >> drawn + 1, bar // 2 * 3 + 1
        return not any(mine >> it // 2 * 3 & self.ribs[it] >> state[it] + theirs & 1 for it in self.crossing(bar))

    def moves(self, state: State) -> Iterator[State]:
        """A move slides one bar, however far."""
        for bar, step in itertools.product(range(len(state)), (1, -1)):
            drawn = state[bar] + step
            while 0 <= drawn < self.cells(bar) and self.fits(state, bar, drawn):
                yield (*state[:bar], OUT if drawn == self.cells(bar) - 1 else drawn, *state[bar + 1 :])
                drawn += step

    def has_one_order(self) -> bool:
        """Only one bar can move; without it, only one other; and so on."""
        state = [0] * len(self.ribs)
        while 0 in state:
            free = [bar for bar, drawn in enumerate(state) if not drawn and self.fits(tuple(state), bar, 1)]
            if len(free) != 1:
                return False
            state[free[0]] = OUT
        return True

    def undo(self) -> list[State]:
        """The states on a way to take it apart, each bar coming out in the fewest moves; none if there is no way."""
        way = [(0,) * len(self.ribs)]
        while way and (inside := sum(drawn != OUT for drawn in way[-1])):
            onward = route(way[-1], self.moves, lambda state: len(state) - state.count(OUT) < inside)
            way = way[:-1] + onward if onward else []
        return way


@dataclass
class Frame(Prop):
    """Lower bars run along its x and upper ones along its y. Its origin is the corner that has knobs on both sides."""

    burr: Burr
    hand: int
    name: str = "frame"
    loose = False
    friction = 0.3

    def build(self) -> None:
        length, width = (self.burr.cells(bar) * CELL for bar in (0, 1))
        top, half = 2 * THICK + GAP + PLAY, WIDTH / 2 + PLAY

        def block(x: Sequence[float], y: Sequence[float], z: Sequence[float], look: looks.Look) -> None:
            self.block((x[0], self.hand * y[0], z[0]), (x[1], self.hand * y[1], z[1]), look)

        def spans(size: float, half: float) -> list[tuple[float, float]]:
            edges = [0, *(middle + side for middle in np.arange(1.5 * CELL, size, 3 * CELL) for side in (-half, half))]
            return list(zip(edges[::2], [*edges[1::2], size], strict=True))

        for y in spans(width, half):
            block((0, length), y, (0, THICK), looks.WALNUT)
            for x in spans(length, half):
                block(x, y, (THICK, top), looks.WALNUT)
            for x in spans(length, RIB / 2 + PLAY):
                block(x, y, (THICK, THICK + GAP), looks.WALNUT)
            middle = 0.002 if y[0] == 0 else width - 0.002 if y[1] == width else sum(y) / 2
            block((0, length), (middle - 0.002, middle + 0.002), (top, top + 0.004), BRASS)


@dataclass
class Bar(Prop):
    """Its knob is at its -x, and its first cell starts at its origin."""

    name: str
    look: looks.Look
    ribs: int
    cells: int
    upper: bool
    mass: float | None = 0.04
    friction = 0.3

    def build(self) -> None:
        low = (THICK + GAP) * self.upper
        body = replace(self.look, opacity=0.4) if self.upper else self.look
        self.block((-0.012, -WIDTH / 2, low), (self.cells * CELL, WIDTH / 2, low + THICK), body)
        self.block((-0.026, -0.007, 0), (-0.004, 0.007, 0.062), self.look)
        self.handle = Handle((-0.015, 0, 0.053), geometry.X)
        z = (THICK + 0.0015, low) if self.upper else (THICK, THICK + GAP - 0.0015)
        for ribbed, run in itertools.groupby(range(self.cells), lambda cell: self.ribs >> cell & 1):
            if ribbed:
                cells = list(run)
                ends = cells[0] * CELL + 0.001, (cells[-1] + 1) * CELL - 0.001
                self.block((ends[0], -RIB / 2, z[0]), (ends[1], RIB / 2, z[1]), BLACK if self.upper else looks.ENAMEL)


@family(
    robot="panda",
    horizon=180,
    levels={
        "four-bars": {"count": 4, "moves": 4},
        "aloha": {"count": 5, "moves": 7, "robot": "aloha"},
        "six-bars": {"count": 6, "moves": 9, "robot": "fr3", "horizon": 240},
    },
)
def undo_burr(scene: Scene, draw: Draw, count: int, moves: int) -> Goal:
    pair, burr, hand = scene.robot.name == "aloha", _notched(draw, count, moves), draw.choice(-1, 1)
    x, facing = (0.0, 90) if pair else (0.57, 0)
    table = bench(scene, x, 0.02, {"front": (facing + 180 * pair, 50), "above": (facing + 180 * pair, 85)}, away=0.38)
    heading = degrees(facing - 45 * hand) + draw.around(0, 0.2)
    middle = geometry.rotation(geometry.turn(geometry.Z, heading)) @ (burr.cells(0), hand * burr.cells(1), 0) * CELL / 2
    at = draw.around(x, 0.02) - middle[0], draw.around(0, 0.03) - middle[1]
    frame, bars = scene.add(Frame(burr, hand), at, heading, on=table.top), []
    for n, colour in enumerate(draw.shuffled(COLOURS)[:count]):
        across, upper = (n // 2 * 3 + 1.5) * CELL, bool(n % 2)
        bar = Bar(f"{colour} bar", looks.plastic(colour), burr.ribs[n], burr.cells(n), upper)
        place = geometry.apply(frame.start, (across, 0, 0) if upper else (0, hand * across, 0))
        bars.append(scene.add(bar, place, heading + hand * degrees(90) * upper))
    bars.sort(key=lambda bar: bar.name)
    low, high = frame.outline.min(axis=0)[:2], frame.outline.max(axis=0)[:2]

    def freed(world: KitWorld) -> float:
        to_frame, along = np.linalg.inv(frame.start), np.linspace((0, 0, THICK), (CELL, 0, THICK), 9)
        lines = (geometry.apply(to_frame @ world.pose(bar), along * (bar.cells, 1, 1))[:, :2] for bar in bars)
        return sum(not ((low < line) & (line < high)).all(axis=1).any() for line in lines)

    out = scene.measure("number of bars that are neither in nor over the frame", freed)
    stages: list[Stage] = []
    for least in range(1, count + 1):
        name, enough = f"draw out {least} of the bars", Between(out, least, unit="")
        stages.append(stage(name, "take out", "mechanism", enough, after=stages[-1:]))
    left = [enough, *(condition for bar in bars for condition in (Inside(bar, table.top), Left(bar)))]
    stages.append(stage("leave them on the table", "place", "relation", *left, after=stages[-1], lasting=True))
    text = (
        f"{count} coloured bars, each with an upright knob, run in two crossing layers through a wooden frame that is "
        "fixed to the table. The lower bars have white ribs on top, and the upper bars, which are clear, have black "
        "ribs underneath. A rib can only pass where the crossing bar's rib has a notch. Get every bar out of the frame "
        "and leave them all on the table. Forcing a locked bar can end the episode."
    )
    return Goal(text, stages, [*map(dropped, bars), forced(frame, *bars)])


def _notched(draw: Draw, count: int, moves: int) -> Burr:
    """Start with bars that are notched for all that come out before them, and change a cell at a time from there."""
    while True:
        layers = [draw.shuffled(range(layer, count, 2)) for layer in (0, 1)]
        order = [bar for pair in itertools.zip_longest(*layers) for bar in pair if bar is not None]
        order, blank = order[:: draw.choice(-1, 1)], Burr((0,) * count)
        cuts = [[it for it in blank.crossing(bar) if order.index(it) < order.index(bar)] for bar in range(count)]
        burr = Burr(tuple(2 ** blank.cells(n) - 1 - sum(2 << it // 2 * 3 for it in cut) for n, cut in enumerate(cuts)))
        best, changed = 0, burr
        for _ in range(400):
            whole = all(changed.fits((0,) * count, bar, 0) for bar in range(count))
            if whole and changed.has_one_order() and (length := len(changed.undo())) >= max(best, 1):
                burr, best = changed, length
                if best > moves:
                    return burr
            ribs = list(burr.ribs)
            for bar in (draw.choice(*range(count)) for _ in range(draw.choice(1, 2, 3, 4))):
                ribs[bar] ^= 1 << draw.choice(*range(burr.cells(bar)))
            changed = Burr(tuple(ribs))
