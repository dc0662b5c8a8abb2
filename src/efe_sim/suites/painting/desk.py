"""The drawing board, its pots, and the proxy that turns the tip's movement into marks."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from efe_sim.conditions import amount
from efe_sim.kit import SECRET, Draw, Foul, Goal, Prop, Scene, Thing, degrees, geometry, looks
from efe_sim.kit.looks import Look
from efe_sim.kit.mounts import panda_bench
from efe_sim.kit.predicates import at
from efe_sim.kit.world import KitWorld
from efe_sim.suites.painting import tools
from efe_sim.suites.painting.paper import SIZE, Paper, Touch, sweep
from efe_sim.suites.painting.tools import Tool
from efe_sim.world import Mark

RULES: dict[str, Any] = {"robot": "panda-flange", "hide_success": True, "settings": ("privileged", "standard")}
WATER = "water"
_TOUCHING = 0.0002  # The spring's travel at which a tip begins to mark.
_FADING = 0.1  # The last share of a load, over which marks grow faint.
_RINSING = 0.12  # Seconds in which water takes all but 1/e of the paint.
_LEVEL, _RADIUS = 0.018, 0.022  # Of what is in a pot.
# The last sheet and pot that the tip was on or in, from 1; its last touch; what it carries; and the paper's totals.
_STATE = np.dtype(
    [("sheet", "f8"), ("pot", "f8"), ("touch", "f8", 5), ("load", "f8"), ("stain", "f8"), ("colour", "f8", 3)]
    + [(total, "f8") for total in ("strokes", "length", "area")]
)


@dataclass
class Board(Prop):
    """Its y points to the top of the picture."""

    thickness: float
    name: str = "drawing board"
    loose = False

    def build(self) -> None:
        self.block((-0.12, -0.095, 0), (0.24, 0.1, self.thickness), looks.WALNUT)
        self.block((-0.03, 0.078, self.thickness), (0.03, 0.095, self.thickness + 0.004), looks.plastic("green"))
        self.sheets: list[tuple[Thing, Paper]] = []
        for name, x, paper in ("paper", 0, Paper()), ("practice sheet", 0.17, Paper((0.11, 0.15), (245, 225, 150))):
            sheet = self.part(name, (x, 0, self.thickness))
            self.scene.surface(sheet, paper.size, paper.pixels)
            self.scene.kept.append(paper.wet)
            self.sheets.append((sheet, paper))


@dataclass
class Pot(Prop):
    name: str
    colour: tuple[int, int, int]
    loose = False

    def build(self) -> None:
        self.vessel(_RADIUS + 0.003, _RADIUS + 0.003, 0.026, wall=0.003)
        red, green, blue = (part / 255 for part in self.colour)
        self.cylinder(_RADIUS, (0, 0, 0.005), (0, 0, _LEVEL), Look((red, green, blue), gloss=0.3), solid=False)


class Desk:
    def __init__(self, scene: Scene, draw: Draw, tool: Tool) -> None:
        self.tool, table = tool, panda_bench(scene, (0.32, 0, 1.03))
        self.tip = tool.mount(scene)
        place = draw.around(0.53, 0.015), draw.around(-0.06, 0.015)
        self.board = scene.add(Board(draw.uniform(0.006, 0.02)), place, degrees(draw.around(90, 8)), table.top)
        liquids = draw.shuffled([*tool.wells.items(), *([(WATER, (190, 222, 238))] if len(tool.wells) > 1 else [])])
        first = draw.uniform(-0.16, -0.06)
        self.pots = {
            name: scene.add(Pot(f"pot of {name}", colour), (draw.around(0.35, 0.01), first + 0.07 * n), on=table.top)
            for n, (name, colour) in enumerate(liquids)
        }
        scene.camera("desk", "facing the robot across the desk", (1.05, 0.16, 1.25), (0.45, 0, 0.87), 44)
        scene.camera("paper", "above the white paper", (0.74, -0.06, 1.7), (0.53, -0.06, 0.76), 13.5, (-1, 0, 0))
        scene.camera("practice", "above the yellow sheet", (0.74, 0.11, 1.7), (0.53, 0.11, 0.76), 13.5, (-1, 0, 0))
        scene.camera("side", "low down, at -y", (0.5, -0.5, 0.92), (0.47, 0, 0.78), 38)
        self._memory = scene.memory(_STATE.itemsize // 8)
        self._frames = [np.linalg.inv(sheet.start) for sheet, _ in self.board.sheets]
        self._mouths = [(name, pot.start[:3, 3].tolist()) for name, pot in self.pots.items()]
        scene.every_step(self._work)
        scene.secret = self

    def state(self, world: KitWorld) -> np.void:
        return world.data.userdata[self._memory].view(_STATE)[0]

    def goal(self, text: str) -> Goal:
        dipping = "It starts dry, and runs dry: dip the tip below a pot's surface for a full load." * bool(
            self.tool.wells
        )
        sentences = (
            f"{text} /app/target.png shows the whole white paper ({SIZE[0] * 100:g} by {SIZE[1] * 100:g} cm) as it "
            f"should end up, with the green clip at the top. The {self.tool.name}'s tip is {amount(tools.LENGTH)} "
            "along the tool frame's z, and points straight down at the quaternion 0 1 0 0. It rides on a spring, and "
            "the further it is pressed in (its travel), the wider it marks.",
            dipping,
            self.tool.about,
            "Marks cannot be undone. The yellow sheet is for practice: nothing on it counts. A stroke lasts from "
            "touching the paper to leaving it.",
        )
        return Goal(" ".join(filter(None, sentences)), SECRET, [Foul("crushed the tip", at(self.tip, tools.CRUSHED))])

    def _work(self, world: KitWorld) -> None:
        state, frame = self.state(world), world.pose(self.tip)
        if self.tool.wells:
            self._dip(state, frame[:3, 3].tolist(), world.control_dt)
        else:
            state["load"], state["colour"] = 1, tools.INK["ink"]
        was, state["sheet"], travel = state["sheet"], 0, world.position(self.tip)
        if travel < _TOUCHING or not state["load"]:
            return
        for number, (sheet, paper) in enumerate(self.board.sheets, 1):
            local = self._frames[number - 1] @ frame
            x, y, z = local[:3, 3].tolist()
            if abs(x) < paper.size[0] / 2 and abs(y) < paper.size[1] / 2 and z < 2 * tools.TIP:
                nib = geometry.unit(local[:2, 0] + 1e-12) * self.tool.nib / 2
                touch = Touch(x, y, self.tool.width(travel) / 2, *nib.tolist())
                before = Touch(*state["touch"].tolist()) if was == number else touch
                if was != number:
                    paper.lift()
                opacity = self.tool.opacity * min(state["load"] / _FADING, 1)
                if patch := paper.mark(before, touch, state["colour"], opacity):
                    world.mark(Mark(sheet.name, *patch))
                length, area = sweep(before, touch)
                state["sheet"], state["touch"] = number, touch
                state["load"] = max(state["load"] - area / self.tool.capacity, 0)
                if number == 1:
                    state["strokes"] += was != number
                    state["length"] += length
                    state["area"] += area

    def _dip(self, state: np.void, tip: list[float], dt: float) -> None:
        was, state["pot"] = state["pot"], 0
        for number, (name, (x, y, z)) in enumerate(self._mouths, 1):
            if math.dist(tip[:2], (x, y)) < _RADIUS and z < tip[2] < z + _LEVEL:
                state["pot"] = number
                if name == WATER:
                    state["load"], state["stain"] = 0, state["stain"] * math.exp(-dt / _RINSING)
                elif was != number:
                    state["colour"] = tools.mixed(state["colour"], state["stain"], self.tool.wells[name])
                    state["load"] = state["stain"] = 1
