"""Free a ring from a slotted post. A peg inside the ring runs in a maze of slots, which the seed draws."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from efe_sim.conditions import Raised
from efe_sim.kit import Draw, Goal, Handle, Prop, Scene, degrees, dropped, family, geometry, looks, pick_up, put, stage
from efe_sim.kit.geometry import X, Z
from efe_sim.kit.hard import forced
from efe_sim.suites.puzzles.hardware import BRASS, IRON, METAL, RED, around, bench, route, tray, tube

type Cell = tuple[int, int]  # A row, from the bottom, and a column. Row -1 is where the peg starts.
type Maze = dict[Cell, set[Cell]]

COLUMNS, SECTOR, PITCH = 7, degrees(30), 0.019
CORE, POST, BORE = 0.028, 0.04, 0.0434  # Radii: of the slots' floor, of the post's faces, and inside the ring.
WALL, BAND, PLINTH = 0.005, 0.018, 0.03


def bearing(column: float) -> float:
    return (column - COLUMNS // 2) * SECTOR


def way_up(maze: Maze) -> list[Cell]:
    return route(min(maze), maze.__getitem__, max(maze).__eq__)


@dataclass
class Post(Prop):
    """Its maze faces its +x."""

    maze: Maze
    name: str = "plinth"
    loose = False
    friction = METAL

    def build(self) -> None:
        self.cylinder(0.07, (0, 0, 0), (0, 0, PLINTH), looks.WALNUT)
        self.post = post = self.part("post", (0, 0, PLINTH))
        self.rows = rows = max(row for row, _ in self.maze)
        top = (rows + 1) * PITCH + WALL / 2
        post.cylinder(CORE, (0, 0, 0), (0, 0, top), IRON)

        def wall(column: float, width: float, low: float, high: float) -> None:
            at = around(bearing(column), (POST + CORE - 0.002) / 2, (low + high) / 2)
            post.box((POST - CORE + 0.002, width, high - low), at, BRASS, geometry.turn(Z, bearing(column)))

        face = 2 * POST * math.tan(SECTOR / 2)
        for column in range(COLUMNS, 12):
            wall(column, face, 0, top)
        for row, column in itertools.product(range(-1, rows), range(-1, COLUMNS)):
            ways, ceiling = self.maze.get((row, column), set()), (row + 2) * PITCH
            if column >= 0 and (row + 1, column) not in ways:
                wall(column, face if ways else face - 0.002, ceiling - WALL / 2 if ways else 0, ceiling + WALL / 2)
            if (row, column + 1) not in ways:
                wall(column + 0.5, 0.004, max(ceiling - PITCH - WALL / 2, 0), ceiling + WALL / 2)


@dataclass
class Ring(Prop):
    """Its peg is at an angle from its x, and a bail carries a tab high enough to clear the post."""

    peg: float
    height: float
    name: str = "ring"
    mass: float | None = 0.07
    friction = METAL

    def build(self) -> None:
        outer, middle = BORE + 0.005, BAND / 2
        profile = [(BORE, 0), (outer, 0), (outer, BAND), (BORE, BAND), (BORE, 0)]
        self.lathe(profile, look=looks.CHROME, solid=False)
        for angle in np.arange(16) * math.tau / 16:
            at = around(angle, BORE + 0.0025, middle)
            self.box((0.005, 0.018, BAND), at, turn=geometry.turn(Z, angle), seen=False)
        self.rod(0.0025, around(self.peg, CORE + 0.006, middle), around(self.peg, outer, middle), RED)
        self.ball(0.005, around(self.peg, outer + 0.002, middle), RED)
        arch = [(outer + 0.002, middle), (outer + 0.002, self.height - 0.012), (outer - 0.012, self.height)]
        tube(self, 0.0025, [np.array((0, side * y, z)) for side in (1, -1) for y, z in arch[::side]], looks.CHROME)
        self.box((0.028, 0.012, 0.036), (0, 0, self.height + 0.018), looks.plastic("green"))
        self.handle = Handle((0, 0, self.height + 0.023), X)


@family(
    robot="panda",
    horizon=150,
    levels={
        "short": {"rows": 2, "steps": 8, "descents": 0},
        "aloha": {"rows": 4, "steps": 16, "descents": 1, "robot": "aloha"},
        "tall": {"rows": 6, "steps": 28, "descents": 4, "robot": "fr3", "horizon": 210},
    },
)
def free_ring(scene: Scene, draw: Draw, rows: int, steps: int, descents: int) -> Goal:
    x, top = -0.08 if scene.robot.name == "aloha" else 0.5, (rows + 1) * PITCH + WALL / 2
    facing = -90 if scene.robot.name == "aloha" else 0
    views = {"front": (facing, 15), "left": (facing + 65, 8), "right": (facing - 65, 8)}
    table = bench(scene, x, PLINTH + 0.6 * top + 0.03, views, away=0.27 + 1.2 * top)
    while True:
        way = way_up(maze := _carved(draw, rows))
        if len(way) > steps and sum(b[0] < a[0] for a, b in itertools.pairwise(way)) >= descents:
            break
    at, heading = (draw.around(x, 0.03), draw.around(0, 0.03)), draw.around(degrees(facing), degrees(12))
    plinth = scene.add(Post(maze), at, heading, on=table.top)
    turn = bearing(way[0][1])
    ring = Ring(degrees(facing), top + 0.012)
    scene.add(ring, (*at, table.height + PLINTH), heading - degrees(facing) + turn)

    stages = [pick_up(ring, by=0.008)]
    for name, by in (("work the ring halfway up", top / 2), ("take the ring off the post", top + 0.002)):
        stages.append(stage(name, "follow path", "pose", Raised(ring.name, round(by, 3)), on=ring, after=stages[-1]))
    stages.append(put(ring, tray(scene, draw, table, x, 0.16), after=stages[-1]))
    text = (
        "A steel ring lies around the foot of a brass post that has slots cut in it. The ring has a bail with a green "
        "tab on top, and one red peg, 5 mm thick, that reaches from its red bead inward into the slots. Get the ring "
        "off the post and leave it in the blue tray."
    )
    return Goal(text, stages, [dropped(ring), forced(ring, plinth.post)])


def _carved(draw: Draw, rows: int) -> Maze:
    """A maze without loops, with a way in from below and a way out at the top."""
    start, end = (-1, draw.choice(*range(COLUMNS))), (rows, draw.choice(*range(COLUMNS)))
    cells = {start, end, *itertools.product(range(rows), range(COLUMNS))}
    maze: Maze = {start: set()}

    def carve(cell: Cell) -> None:
        row, column = cell
        for beside in draw.shuffled([(row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)]):
            if beside in cells and beside not in maze:
                maze[cell].add(beside)
                maze[beside] = {cell}
                carve(beside)

    carve(start)
    return maze
