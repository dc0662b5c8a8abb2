"""Put cans in, on, under or beside other things, as pictured. The relation counts, not the exact place."""

from dataclasses import dataclass, replace

from efe_sim.kit import Draw, Goal, Prop, Scene, family, food, looks, workbench
from efe_sim.kit.containers import Bin
from efe_sim.suites.spatial.parts import COLOURS, RULES, pictured

_BESIDE = 0.03, 0.17  # From the carton's middle.


@dataclass
class Riser(Prop):
    name: str = "riser"
    loose = False

    def build(self) -> None:
        x, y, height = 0.05, 0.13, 0.19
        self.block((-x, -y - 0.01, height), (x, y + 0.01, height + 0.01), looks.WALNUT)
        for side in (-1, 1):
            self.block((-x, side * y, 0), (x, side * (y + 0.01), height), looks.WALNUT)
        self.under = self.region("under the riser", (-x, -y, 0), (x, y, height))
        self.top = self.region("on the riser", (-x, -y, height + 0.01), (x, y, height + 0.2))


@family(
    robot="panda",
    horizon=240,
    levels={"two": {"count": 2}, "four": {"count": 4}, "other-view": {"count": 4, "other_view": True}},
    **RULES,
)
def place_relation(scene: Scene, draw: Draw, count: int, other_view: bool = False) -> Goal:
    table, side = workbench(scene), draw.choice(-1, 1)
    riser = scene.add(Riser(), (draw.around(0.66, 0.015), side * draw.around(0.08, 0.03)), on=table.top)
    bins = [
        scene.add(Bin(f"{colour} tray", (0.12, 0.12, 0.04), looks.plastic(colour), loose=False), at, 0, table.top)
        for colour, at in zip(draw.shuffled(["white", "black"]), [(0.5, side * 0.36), (0.3, side * 0.38)], strict=True)
    ]
    carton = food.Carton("carton", (0.06, 0.06, 0.05), "white", "SALT")
    carton.loose = False
    scene.add(carton, (draw.around(0.53, 0.015), -side * draw.around(0.3, 0.015)), on=table.top)
    cans = [food.Can(f"{colour} can", colour, 0.024, 0.085, 0.15) for colour in draw.shuffled(COLOURS)[: count + 1]]
    for can, y in zip(cans, draw.shuffled([-0.36, -0.24, -0.12, 0.05, 0.17]), strict=False):
        scene.add(can, (draw.around(0.29, 0.01), side * draw.around(y, 0.008)), on=table.top)
    near, far = _BESIDE
    beside = [
        carton.region("beside the carton", (min(xs), min(ys), 0), (max(xs), max(ys), 0.1))
        for span in ((near, far), (-near, -far))
        for xs, ys in ((span, (-0.06, 0.06)), ((-0.06, 0.06), span))
    ]
    scene.camera("across", "across the table from the robot", (1.3, 0, 1.32), (0.5, 0, 0.8), 48)
    scene.secret = cans, riser, [replace(tray.inside, high=(*tray.inside.high[:2], 0.1)) for tray in bins], beside
    text = (
        f"Stand {count} of the cans in their places. A place is one of these: in the white tray; in the black tray; on "
        "the wooden riser; under it; or on the table beside the SALT carton, at one of its four sides (no more than "
        f"{100 * far:.0f} cm from the carton's middle that way, and 6 cm to either hand)."
    )
    return pictured(text, "across", other_view, cans)
