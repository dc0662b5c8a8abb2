"""Drive to the spot from which the picture was taken, and face the same way."""

import math
from dataclasses import dataclass

from efe_sim.kit import SECRET, Draw, Foul, Goal, Prop, Room, Scene, Thing, family, geometry, looks
from efe_sim.kit.furniture import Counter, Fridge, Table
from efe_sim.kit.living import Chair, Partition, Plant, Sofa
from efe_sim.kit.touch import Hit
from efe_sim.suites.spatial.parts import COLOURS, RULES

HALF, LENGTH = 2.2, 4.4  # Of a room.
EYE, EYE_FOVY = 1.5, 60


@dataclass
class Poster(Prop):
    name: str
    colour: str
    loose = False

    def build(self) -> None:
        self.box((0.02, 0.5, 0.4), (0, 0, 0.95), looks.plastic(self.colour), solid=False)


@family(
    robot="tidybot",
    horizon=150,
    levels={
        "one-room": {"rooms": 1},
        "two-rooms": {"rooms": 2, "robot": "tidybot-panda"},
        "other-view": {"rooms": 2, "other_view": True},
    },
    **RULES,
)
def find_viewpoint(scene: Scene, draw: Draw, rooms: int, other_view: bool = False) -> Goal:
    end = LENGTH * (rooms - 0.5)
    room = scene.add(Room(x=(-HALF, end), y=(-HALF, HALF)))
    obstacles: list[Thing] = [room.walls]
    if rooms > 1:
        door = draw.around(0, 0.6)
        obstacles.append(scene.add(Partition((-HALF, HALF), (door - 0.55, door + 0.55)), (HALF, 0)))
    furniture = []
    for number in range(rooms):
        pieces = Sofa(1.3), Counter(1.0), Fridge(), Table((-0.3, 0.3), (-0.45, 0.45)), Chair(), Plant()
        outer = (-1 if number == 0 else 1, 0)
        slots = [(wall, along) for wall in ((0, 1), (0, -1), outer) for along in (-0.72, 0.72)]
        for piece, ((x, y), along) in zip(draw.shuffled(pieces), slots, strict=True):
            piece.name, along, heading = f"{piece.name} {number + 1}", draw.around(along, 0.05), math.atan2(-y, -x)
            at = [(number * LENGTH + x * out + y * along, y * out + x * along) for out in (HALF - 0.42, HALF - 0.015)]
            furniture.append(scene.add(piece, at[0], heading))
            scene.add(Poster(f"poster by the {piece.name}", draw.choice(*COLOURS)), at[1], heading)
    scene.place_robot((draw.around(0, 0.5), draw.around(0, 0.5)), draw.heading())
    middle = (end - HALF) / 2
    scene.camera("home", "looking down on the home", (middle, -4.5, 4 + 2 * rooms), (middle, 0, 0.2), 45)
    above = middle, 0, 4.2 + 2.6 * rooms
    scene.camera("plan", "high above; +x is right and +y is up", above, (middle, 0, 0), 45, geometry.Y)
    scene.secret = furniture[-6:], (rooms - 1) * LENGTH
    source = (
        f"{EYE:g} m above the middle of the base, looking ahead and 15 degrees down, with a vertical field of view of "
        f"{EYE_FOVY} degrees. The robot has no such camera"
        if other_view
        else "by the robot's `base` camera"
    )
    text = f"Drive to where the robot stood, and face as it did, when /app/goal.png was taken. It was taken {source}."
    return Goal(text, SECRET, [Foul("bumped into something", Hit([*obstacles, *furniture]))])
