"""The scene kit: all that a family needs. docs/writing-a-task.md shows how to use it."""

from efe_sim.kit.draw import Draw
from efe_sim.kit.family import SECRET, family
from efe_sim.kit.geometry import degrees
from efe_sim.kit.rooms import Room, workbench
from efe_sim.kit.scene import Scene
from efe_sim.kit.stages import bumped, close, dropped, open_, pick_up, press, put, set_, stage, tipped
from efe_sim.kit.things import Handle, Prop, Region, Thing
from efe_sim.stages import Foul, Goal

__all__ = [
    "SECRET",
    "Draw",
    "Foul",
    "Goal",
    "Handle",
    "Prop",
    "Region",
    "Room",
    "Scene",
    "Thing",
    "bumped",
    "close",
    "degrees",
    "dropped",
    "family",
    "open_",
    "pick_up",
    "press",
    "put",
    "set_",
    "stage",
    "tipped",
    "workbench",
]
