"""Things: named rigid bodies, the shapes that they are made of, and the joints between them."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import mujoco
import numpy as np

from efe_sim.kit import geometry
from efe_sim.kit.geometry import UNTURNED, Vector, X, Y, Z
from efe_sim.kit.looks import ENAMEL, Look
from efe_sim.render import shapes
from efe_sim.world import Array

if TYPE_CHECKING:
    from efe_sim.kit.scene import Scene

_TYPES = mujoco.mjtGeom
_CORNERS = np.array(list(itertools.product((-1, 1), repeat=3)))
_ROUND = np.array([(math.cos(a), math.sin(a), 0) for a in np.arange(12) * math.pi / 6])
_BALL = np.array([geometry.unit(d) for d in itertools.product((-1, 0, 1), repeat=3) if any(d)])


@dataclass(frozen=True)
class Region:
    """A box that moves with a thing: a shelf's space, a container's inside, the air above a table."""

    name: str
    thing: "Thing"
    low: Vector
    high: Vector

    @property
    def floor(self) -> Array:
        """The middle of its lowest face, in its thing's frame."""
        return np.array([(self.low[0] + self.high[0]) / 2, (self.low[1] + self.high[1]) / 2, self.low[2]])

    def part(self, x: tuple[float, float], y: tuple[float, float], name: str = "") -> "Region":
        """The part of it between these coordinates of its thing's frame."""
        return Region(name or self.name, self.thing, (x[0], y[0], self.low[2]), (x[1], y[1], self.high[2]))


@dataclass(frozen=True)
class Joint:
    """How a thing moves on its parent. Its position is 0 when it is closed, and is the quantity `name`."""

    name: str
    axis: Vector
    unit: str  # "rad" or "m"
    limits: tuple[float, float] | None


@dataclass(frozen=True)
class Handle:
    """Where a thing is meant to be held, in its own frame."""

    at: Vector
    along: Vector | None = None  # The fingers close across this direction; None if they may close along any.
    out: Vector = Z  # The side from which a hand comes.


class Thing:
    """Shapes take `solid=False` for what is only seen, `seen=False` for what is only felt, and `friction`."""

    name: str
    mass: float | None = None  # Spread evenly through the solid shapes; by default they have the density of wood.
    friction = 0.6
    joint: Joint | None = None
    handle: Handle | None = None

    def attach(self, scene: "Scene", body: Any, start: Array) -> None:
        self.scene, self.body, self.start = scene, body, start  # `start` is its pose in the world as it is built.
        self.outline = np.empty((0, 3))  # Points that span its solid shapes.
        scene.enrol(self)

    def box(
        self, size: Vector, at: Vector = (0, 0, 0), look: Look = ENAMEL, turn: Vector = UNTURNED, **how: Any
    ) -> Any:
        """`size` is the whole of each side, and `at` the centre."""
        half = np.asarray(size, float) / 2
        if look.pattern:  # A pattern lies across a shape's z, so give that to the thinnest side.
            order = np.argsort(-half, kind="stable")
            frame = geometry.rotation(turn) @ geometry.rotation(
                geometry.facing(np.eye(3)[order[2]], np.eye(3)[order[1]])
            )
            half, turn = half[order], geometry.quaternion(frame)
        return self._shape(_TYPES.mjGEOM_BOX, half, _CORNERS * half, at, turn, look, **how)

    def block(self, low: Vector, high: Vector, look: Look = ENAMEL, **how: Any) -> Any:
        """A box from one corner to the opposite one."""
        return self.box(np.abs(np.subtract(high, low)), np.add(low, high) / 2, look, **how)

    def cylinder(self, radius: float, start: Vector, end: Vector, look: Look = ENAMEL, **how: Any) -> Any:
        half, at, turn = _between(start, end)
        rims = np.vstack([_ROUND * radius + (0, 0, z) for z in (-half, half)])
        return self._shape(_TYPES.mjGEOM_CYLINDER, (radius, half, 0), rims, at, turn, look, **how)

    def rod(self, radius: float, start: Vector, end: Vector, look: Look = ENAMEL, **how: Any) -> Any:
        """A cylinder with rounded ends."""
        half, at, turn = _between(start, end)
        ends = np.vstack([_BALL * radius + (0, 0, z) for z in (-half, half)])
        return self._shape(_TYPES.mjGEOM_CAPSULE, (radius, half, 0), ends, at, turn, look, **how)

    def ball(self, radius: float | Vector, at: Vector = (0, 0, 0), look: Look = ENAMEL, **how: Any) -> Any:
        """A sphere or, with three radii, an ellipsoid."""
        radii = np.broadcast_to(np.asarray(radius, float), 3)
        kind = _TYPES.mjGEOM_ELLIPSOID if np.ndim(radius) else _TYPES.mjGEOM_SPHERE
        return self._shape(kind, radii, _BALL * radii, at, how.pop("turn", UNTURNED), look, **how)

    def lathe(
        self, profile: Sequence[tuple[float, float]], at: Vector = (0, 0, 0), look: Look = ENAMEL, **how: Any
    ) -> Any:
        """Points (radius, height) turned about z, going up the outside. If it is solid, it is so as its convex hull."""
        line = np.array(profile, float)
        sides = shapes.sides_for(line[:, 0].max())
        angles = np.arange(sides) * 2 * math.pi / sides
        points = np.array(
            [(r * math.cos(a), r * math.sin(a), z) for r, z in np.maximum(line, (1e-5, -np.inf)) for a in angles]
        )
        faces = []
        for ring, side in itertools.product(range(len(line) - 1), range(sides)):
            a, b = ring * sides + side, ring * sides + (side + 1) % sides
            faces += [a, b, b + sides, a, b + sides, a + sides]
        name = f"lathe {len(self.scene.spec.meshes)}"
        mesh = self.scene.spec.add_mesh(name=name, uservert=points.ravel(), userface=faces)
        mesh.inertia = mujoco.mjtMeshInertia.mjMESH_INERTIA_CONVEX
        geom = self._shape(_TYPES.mjGEOM_MESH, (0, 0, 0), points[::3], at, how.pop("turn", UNTURNED), look, **how)
        geom.meshname = name
        return geom

    def hull(self, points: Array, look: Look = ENAMEL, **how: Any) -> Any:
        """The smallest convex shape that holds some points."""
        name = f"hull {len(self.scene.spec.meshes)}"
        self.scene.spec.add_mesh(name=name, uservert=points.ravel())
        geom = self._shape(_TYPES.mjGEOM_MESH, (0, 0, 0), points, (0, 0, 0), UNTURNED, look, **how)
        geom.meshname = name
        return geom

    def vessel(
        self, bottom: float, top: float, height: float, look: Look = ENAMEL, wall: float = 0.004, at: Vector = (0, 0, 0)
    ) -> None:
        """A round, hollow thing with these outer radii, standing on `at`. It is felt as a disc and twelve staves."""
        base = max(wall, 0.005)
        profile = [(0, 0), (bottom, 0), (top, height), (top - wall, height), (bottom - wall, base), (0, base)]
        self.lathe(profile, at, look, solid=False)
        self.cylinder(bottom, at, np.add(at, (0, 0, base)), seen=False)
        slope = geometry.unit((top - bottom, 0, height))
        for out in _ROUND:
            middle = out * ((bottom + top - wall) / 2 - 0.017 * top) + at + (0, 0, (height + base / 2) / 2)
            size = (
                wall,
                2 * math.tan(math.pi / 12) * (top - wall / 2),
                (height - base / 2) / slope[2] - wall * slope[0],
            )
            self.box(
                size, middle, turn=geometry.facing(out * slope[0] + (0, 0, slope[2]), np.cross(Z, out)), seen=False
            )

    def open_box(self, low: Vector, high: Vector, look: Look = ENAMEL, wall: float = 0.004, open: str = "+z") -> None:
        """Five walls just outside the space between two corners. `open` is the side that has none."""
        outer = np.array([np.subtract(low, wall), np.add(high, wall)])
        outer[int(open[0] == "+"), "xyz".index(open[1])] = (high if open[0] == "+" else low)["xyz".index(open[1])]
        for axis, end in itertools.product((2, 1, 0), (0, 1)):
            if "-+"[end] + "xyz"[axis] != open:
                corners = outer.copy()
                corners[1 - end, axis] = outer[end, axis] = (low, high)[end][axis]
                self.block(corners[0], corners[1], look)

    def label(
        self, text: str, size: tuple[float, float], at: Vector, out: Vector, up: Vector = Z, look: Look = ENAMEL
    ) -> Any:
        """Black lettering on a thin plate, read from the direction `out`."""
        lettered = replace(look, text=text, aspect=round(size[0] / size[1], 2), pattern="", gloss=0)
        return self.box((*size, 0.001), at, lettered, geometry.facing(out, up), solid=False)

    def region(self, name: str, low: Vector, high: Vector) -> Region:
        return Region(name, self, low, high)

    def part(self, name: str, at: Vector = (0, 0, 0), turn: Vector = UNTURNED) -> "Thing":
        """A thing that is fixed to this one, and that rules can name."""
        child = Thing()
        child.name, child.friction = name, self.friction
        child.attach(self.scene, self.body.add_body(pos=at, quat=turn), self.start @ geometry.pose(at, turn))
        return child

    def hinge(self, name: str, at: Vector, axis: Vector, limits: tuple[float, float] | None, **feel: float) -> "Thing":
        """A part that turns about an axis through `at`, which is its own origin. For `feel`, see `slide`."""
        return self._jointed(Joint(f"{name}'s angle", axis, "rad", limits), name, at, **feel)

    def slide(self, name: str, at: Vector, axis: Vector, limits: tuple[float, float], **feel: float) -> "Thing":
        """A part that slides. `feel` may have `friction`, `damping`, `spring`, `rest`, and where it is to `begin`."""
        return self._jointed(Joint(f"{name}'s travel", axis, "m", limits), name, at, **feel)

    def _jointed(
        self,
        joint: Joint,
        name: str,
        at: Vector,
        friction: float = 0.0,
        damping: float = 0.05,
        spring: float = 0.0,
        rest: float = 0.0,
        begin: float = 0.0,
    ) -> "Thing":
        child = self.part(name, at)
        child.joint = joint
        kind = mujoco.mjtJoint.mjJNT_HINGE if joint.unit == "rad" else mujoco.mjtJoint.mjJNT_SLIDE
        made = child.body.add_joint(name=joint.name, type=kind, axis=joint.axis, range=joint.limits or (0, 0))
        made.frictionloss, made.damping[0], made.stiffness[0], made.springref = friction, damping, spring, rest
        made.solref_limit, made.solref_friction, made.solimp_friction = (
            (0.005, 1),
            (0.005, 1),
            (0.999, 0.9999, 0.001, 0.5, 2),
        )
        made.armature = 1e-4 if joint.unit == "rad" else 0.01
        self.scene.begins[joint.name] = begin
        moved = (
            geometry.pose(quat=geometry.turn(joint.axis, begin))
            if joint.unit == "rad"
            else geometry.pose(geometry.unit(joint.axis) * begin)
        )
        child.start = child.start @ moved
        self.scene.pass_through(self, child)
        return child

    def _shape(
        self,
        kind: Any,
        size: Vector,
        points: Array,
        at: Vector,
        turn: Vector,
        look: Look,
        solid: bool = True,
        seen: bool = True,
        friction: float | None = None,
    ) -> Any:
        geom = self.body.add_geom(type=kind, size=size, pos=at, quat=turn, group=0 if seen else 3, density=600 * solid)
        geom.contype = geom.conaffinity = int(solid)
        geom.solref, geom.solimp = (0.005, 1), (0.95, 0.99, 0.001, 0.5, 2)
        geom.friction = (self.friction if friction is None else friction, 0.005, 0.0005)
        if seen:
            geom.material = self.scene.material(look)
        if solid:
            self.outline = np.vstack([self.outline, geometry.apply(geometry.pose(at, turn), points)])
        return geom


class Prop(Thing):
    """A thing that builds itself when a scene adds it. Its origin is the middle of its underside; its front is +x."""

    loose = True  # False for furniture, which is fixed where it is put.

    def build(self) -> None:
        raise NotImplementedError


def _between(start: Vector, end: Vector) -> tuple[float, Array, Array]:
    along = np.subtract(end, start, dtype=float)
    side = Y if abs(geometry.unit(along)[1]) < 0.9 else X
    return float(np.linalg.norm(along)) / 2, np.add(start, end) / 2, geometry.facing(along, side)
