"""Rooms, and a table with a robot bolted to it."""

import math
from dataclasses import dataclass
from typing import Any

import mujoco

from efe_sim.kit import geometry, looks
from efe_sim.kit.furniture import Table
from efe_sim.kit.geometry import Z
from efe_sim.kit.looks import Look
from efe_sim.kit.scene import Scene
from efe_sim.kit.things import Prop, Thing


@dataclass
class Room(Prop):
    """A floor and four walls between coordinates. A camera outside sees through the wall that is in its way."""

    x: tuple[float, float] = (-1.5, 1.6)
    y: tuple[float, float] = (-1.8, 1.8)
    floor: Look = looks.PLANKS
    paint: Look = looks.PLASTER
    name: str = "floor"
    loose = False

    def build(self) -> None:
        (west, east), (south, north), height = self.x, self.y, 2.5
        middle, half = ((west + east) / 2, (south + north) / 2), ((east - west) / 2, (north - south) / 2)
        self._plane(self, half, (*middle, 0), geometry.UNTURNED, self.floor)
        self.space = self.region("on the floor", (west, south, 0), (east, north, height))
        self.walls = walls = self.part("wall")
        for axis, sign in ((0, 1), (0, -1), (1, 1), (1, -1)):
            at, inward = [*middle, height / 2], [0, 0, 0]
            at[axis], inward[axis] = middle[axis] + sign * half[axis], -sign
            turn = geometry.facing(inward, Z)
            self._plane(walls, (half[1 - axis], height / 2), at, turn, self.paint).group = 3
            self._facing(half[1 - axis], height, (*at[:2], 0), turn, self.paint)
            at[axis] -= sign * 0.003
            self._facing(half[1 - axis], 0.1, (*at[:2], 0), turn, looks.ENAMEL)

    def _plane(
        self, thing: Thing, half: geometry.Vector, at: geometry.Vector, turn: geometry.Vector, look: Look
    ) -> Any:
        plane = thing.body.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=(*half, 0.25), pos=at, quat=turn, density=0)
        plane.material, plane.solref = self.scene.material(look), (0.005, 1)
        plane.friction[0] = self.friction
        return plane

    def _facing(self, half: float, height: float, at: geometry.Vector, turn: geometry.Vector, look: Look) -> None:
        """What is seen of a wall. It has one side, whereas MuJoCo's own renderer shows a plane's back as a veil."""
        corners = [-half, 0, 0, half, 0, 0, half, height, 0, -half, height, 0]
        name = f"wall {len(self.scene.spec.meshes)}"
        mesh = self.scene.spec.add_mesh(name=name, uservert=corners, userface=[0, 1, 2, 0, 2, 3])
        mesh.inertia = mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL
        sheet = self.walls.body.add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname=name, pos=at, quat=turn, density=0)
        sheet.material, sheet.contype, sheet.conaffinity, sheet.castshadow = self.scene.material(look), 0, 0, False


def workbench(scene: Scene, top: Look = looks.OAK, depth: float = 1.1, width: float = 1.3) -> Table:
    """A room with a table, the robot bolted to it at x = y = 0 facing +x, and three cameras.

    The table's frame is the world's, its top is at z = 0.75, and an arm works best from x = 0.3 to 0.65.
    """
    scene.add(Room())
    facing_arms = scene.robot.name == "aloha"
    x = (-0.65, 0.65) if facing_arms else (-0.2, depth - 0.2)
    table = scene.add(Table(x, (-width / 2, width / 2), look=top))
    scene.place_robot(on=table.top)
    focus = (0.0 if facing_arms else 0.45, 0.0, table.height + 0.14)
    for name, angle in (("front", -math.pi / 2 if facing_arms else 0.25), ("side", 1.2 if facing_arms else -1.7)):
        eye = (focus[0] + 1.05 * math.cos(angle), 1.05 * math.sin(angle), table.height + 0.7)
        scene.camera(name, f"at ({eye[0]:.2f}, {eye[1]:.2f}, {eye[2]:.2f}), looking at the table", eye, focus, 50)
    above = (focus[0] + (0.0 if facing_arms else 0.15), 0, table.height + 1.15)
    scene.camera("top", "above the table; +x is up and +y is left", above, focus, 50, geometry.X)
    return table
