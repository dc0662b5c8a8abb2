"""What tasks at a wall share: an X500 with a boom, and a panel that faces it."""

import math
from dataclasses import dataclass

from efe_sim.conditions import amount
from efe_sim.kit import Draw, Foul, Prop, Scene, Thing, flight, geometry, looks
from efe_sim.kit.geometry import X, Z
from efe_sim.kit.touch import Hit

REACH = 0.6  # From the drone's centre to the tip of its tool.
BOOM = (
    f"The tool is on a rigid boom, with its tip {amount(REACH)} straight ahead of the drone's centre. Boom and "
    "counterweight add 0.12 kg at that centre, and 0.012 kg m² about y and about z."
)


@dataclass
class Partition(Prop):
    """Its front is the plane x = 0."""

    name: str = "partition"
    loose = False

    def build(self) -> None:
        self.block((-0.08, -0.9, 0), (0, 0.9, 1.9), looks.Look((0.62, 0.66, 0.7), "stone", 0.6))

    def panel(self, name: str, y: float, z: float, proud: float) -> Thing:
        """An empty part in front of it, whose z points out and whose y is up."""
        return self.part(name, (proud, y, z), geometry.facing(X, Z))


def workplace(scene: Scene, draw: Draw) -> tuple[Partition, Thing, list[Foul]]:
    """The partition, the drone's boom, and the fouls of flying there. The boom ends 10 cm short of the tip."""
    room = flight.hall(scene, 2.6, 2.2)
    pad = flight.launch_pad(scene, (draw.around(-0.7, 0.15), draw.around(0, 0.4)), draw.around(0, 0.2))
    partition = scene.add(Partition(), (draw.around(1.3, 0.1), draw.around(0, 0.25)), draw.around(math.pi, 0.25))
    scene.camera("hall", "beside the drone's way to the partition", (-1.3, -2.1, 1.7), (0.4, 0, 0.75), 50)
    scene.camera("panel", "facing the partition from the left", (0.1, 0.75, 1.45), (1.3, 0, 1.1), 42)
    boom = scene.cargo("boom")
    boom.body.mass, boom.body.inertia, boom.body.explicitinertial = 0.12, (1e-4, 0.012, 0.012), True
    boom.body.ipos = (0, 0, 0)
    boom.cylinder(0.006, (-0.3, 0, 0), (REACH - 0.1, 0, 0), looks.plastic("black"))
    boom.cylinder(0.018, (-0.32, 0, 0), (-0.27, 0, 0), looks.STEEL, solid=False)
    crashed = Foul("crashed", Hit([room, room.walls, partition], [boom]))
    return partition, boom, [crashed, flight.hard_landing("robot", pad, 0.8)]


def tool(boom: Thing, name: str) -> Thing:
    """An empty part at the tip, whose mass counts as the boom's."""
    tip = boom.part(name, (REACH, 0, 0))
    tip.mass = 1e-4
    return tip
