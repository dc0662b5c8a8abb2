"""What a family fills in: a robot, props, cameras, and whatever else must happen as time passes."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import mujoco
import numpy as np

from efe_sim.kit import geometry
from efe_sim.kit.geometry import Vector, Z
from efe_sim.kit.looks import Look
from efe_sim.kit.things import Prop, Region, Thing
from efe_sim.render.scene import Camera
from efe_sim.robots.robot import Robot, attach
from efe_sim.robots.servos import drives, equipped
from efe_sim.world import Array, Row

if TYPE_CHECKING:
    from efe_sim.kit.world import KitWorld

TIMESTEP = 0.002
_GAP = 0.0005  # Things are put down this far above what carries them, and settle before the start.


class Scene:
    """The floor is at z = 0."""

    def __init__(self, robot: Robot) -> None:
        self.robot = robot
        self.spec = spec = mujoco.MjSpec()
        spec.compiler.degree = False
        spec.option.timestep, spec.option.integrator = TIMESTEP, mujoco.mjtIntegrator.mjINT_IMPLICITFAST
        spec.option.cone, spec.option.impratio = mujoco.mjtCone.mjCONE_ELLIPTIC, 10
        spec.nuserdata = len(drives(robot)) + len(robot.motors)
        head = spec.visual.headlight
        head.ambient, head.diffuse, head.specular = (0.4,) * 3, (0.3,) * 3, (0.05,) * 3
        for direction, strength, shadows in (
            ((0.4, 0.3, -1), 0.34, True),
            ((-0.5, -0.8, -0.1), 0.2, False),
            ((1, 0.4, 0), 0.14, False),
        ):
            light = spec.worldbody.add_light(dir=direction, pos=-4 * geometry.unit(direction), castshadow=shadows)
            light.type, light.diffuse, light.specular = (
                mujoco.mjtLightType.mjLIGHT_DIRECTIONAL,
                (strength,) * 3,
                (strength,) * 3,
            )

        self.things: dict[str, Thing] = {}
        self.cameras: dict[str, Camera] = {}
        self.begins: dict[str, float] = {}  # Where joints start.
        self.measures: dict[str, Callable[[KitWorld], float]] = {}
        self.sensors: dict[str, tuple[str, Callable[[KitWorld], Vector]]] = {}
        self.processes: list[Callable[[KitWorld], None]] = []
        self.preparations: list[Callable[[KitWorld], None]] = []  # Run once, before things settle for the start.
        self.tickers: list[Callable[[KitWorld], None]] = []
        self.surfaces: dict[str, Array] = {}
        self.kept: list[Array] = []  # Arrays of bytes that processes change, and that snapshots must have.
        self.secret: Any = None  # What a secret leaves for the reference.
        self.plant: dict[str, Any] = {}  # The figures in which a hidden plant differs; empty for the nominal one.
        self.relay: Callable[[KitWorld, Row], Row] | None = None  # What a command becomes on its way to the robot.
        self.blur: Callable[[KitWorld, dict[str, list[float]]], None] | None = None  # It adds noise to readings.
        self.robot_place: tuple[Vector, float] | None = None
        self.robot_joints: Sequence[float] | None = None
        self._materials: dict[Look, str] = {}

    def place_robot(
        self, at: Vector = (0, 0), heading: float = 0.0, on: Region | None = None, joints: Sequence[float] | None = None
    ) -> None:
        """Where the robot stands or is bolted: by default on the floor at the origin, facing +x, at its home pose."""
        if self.robot_place:
            raise ValueError("the robot has been placed already")
        frame, heading = self._frame(at, heading, on, gap=0)
        self.robot_place, self.robot_joints = (frame[:3, 3], heading), joints
        fixed = () if self.robot.base else (frame[:3, 3], heading)
        attach(self.spec, equipped(self.robot), self.spec.worldbody, *fixed)

    def add[P: Prop](self, prop: P, at: Vector = (0, 0), heading: float = 0.0, on: Region | None = None) -> P:
        """Put a prop on the floor at `at`, or on a region's floor, with `at` and `heading` in its thing's frame."""
        frame, _ = self._frame(at, heading, on, _GAP * prop.loose)
        body = self.spec.worldbody.add_body(pos=frame[:3, 3], quat=geometry.quaternion(frame))
        if prop.loose:
            body.add_freejoint()
        prop.attach(self, body, frame)
        prop.build()
        return prop

    def tool(self, name: str, mass: float, arm: int = 0) -> Thing:
        """An empty thing bolted to an arm, with the tool frame as its own. Give it shapes."""
        if not self.robot_place:
            self.place_robot()
        carrier, tool = self.robot.arms[arm], Thing()
        tool.name, tool.mass = name, mass
        body = self.spec.body(carrier.hand).add_body(pos=carrier.tool_at, quat=carrier.tool_turn, gravcomp=1)
        tool.attach(self, body, np.eye(4))
        return tool

    def cargo(self, name: str, mass: float | None = None, at: Vector = (0, 0, 0)) -> Thing:
        """An empty thing fixed to the trunk of a robot that floats free. Give it shapes."""
        cargo = Thing()
        cargo.name, cargo.mass = name, mass
        cargo.attach(self, self.spec.body(self.robot.trunk).add_body(pos=at), np.eye(4))
        return cargo

    def effect(self, name: str, at: Vector) -> Thing:
        """An empty thing that a process may move by `world.move`, for what is seen but not felt: a stain, a lamp."""
        thing = Thing()
        thing.name = name
        thing.attach(self, self.spec.worldbody.add_body(pos=at, mocap=True), geometry.pose(at))
        return thing

    def camera(self, name: str, about: str, eye: Vector, at: Vector, fovy: float = 45, up: Vector = Z) -> None:
        """A fixed camera. The first one is the one that videos show."""
        self.cameras[name] = Camera.looking(f"fixed, {about}", list(eye), list(at), fovy, list(up))

    def memory(self, count: int = 1) -> slice:
        """Room in `world.data.userdata`, where a process must keep whatever it remembers, so that snapshots have it."""
        self.spec.nuserdata += count
        return slice(self.spec.nuserdata - count, self.spec.nuserdata)

    def surface(self, thing: Thing, size: tuple[float, float], pixels: Array) -> None:
        """A thing's one shape: a film in its xy plane, with the top row of pixels at +y. See `world.mark`."""
        self.add_texture(name := f"surface: {thing.name}", pixels)
        self.spec.add_material(name=name, specular=0).textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = name
        thing.box((*size, 0.0004), solid=False).material = name
        self.surfaces[thing.name] = pixels
        self.kept.append(pixels)

    def every_step(self, process: Callable[["KitWorld"], None]) -> None:
        """Run something before the physics of each control step: a machine's logic, a proxy for a liquid."""
        self.processes.append(process)

    def every_tick(self, process: Callable[["KitWorld"], None]) -> None:
        """Run something after each physics step, to notice what is over within a control step: a bounce."""
        self.tickers.append(process)

    def measure(self, name: str, read: Callable[["KitWorld"], float]) -> str:
        """One more quantity for rules to name."""
        self.measures[name] = read
        return name

    def sensor(self, name: str, about: str, read: Callable[["KitWorld"], Vector]) -> None:
        """One more reading in `proprio`."""
        self.sensors[name] = about, read

    def pass_through(self, thing: Thing, other: Thing) -> None:
        """Two things never collide, as a door and the frame that it is hinged to."""
        self.spec.add_exclude(bodyname1=thing.body.name, bodyname2=other.body.name)

    def enrol(self, thing: Thing) -> None:
        if thing.name in (*self.things, "robot", *(arm.thing for arm in self.robot.arms)):
            raise ValueError(f"two things are named {thing.name!r}; give one of them another `name`")
        self.things[thing.name], thing.body.name = thing, f"thing: {thing.name}"

    def material(self, look: Look) -> str:
        if look not in self._materials:
            self._materials[look] = name = f"look {len(self._materials)}"
            made = self.spec.add_material(name=name, rgba=(*look.colour, look.opacity), emission=look.glow)
            made.specular, made.shininess = look.gloss, 0.2 + look.gloss / 2
            if (pixels := look.pixels()) is not None:
                texture = f"texture: {look.pattern}{look.text} {look.aspect}"
                if not self.spec.texture(texture):
                    self.add_texture(texture, pixels)
                made.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = texture
                made.texuniform, made.texrepeat = not look.text, (1, 1) if look.text else (2 / look.size,) * 2
        return self._materials[look]

    def compile(self) -> Any:
        if not self.robot_place:
            self.place_robot()
        self.add_texture("backdrop", np.full((6, 1, 3), (205, 212, 220), np.uint8), mujoco.mjtTexture.mjTEXTURE_SKYBOX)
        for thing in self.things.values():
            solids = [geom for geom in thing.body.geoms if geom.density]
            if thing.mass and solids:
                density = thing.mass / sum(self._volume(geom) for geom in solids)
                for geom in solids:
                    geom.mass = density * self._volume(geom)
        return self.spec.compile()

    def add_texture(self, name: str, pixels: Array, kind: Any = mujoco.mjtTexture.mjTEXTURE_2D) -> None:
        texture = self.spec.add_texture(name=name, type=kind, width=pixels.shape[1], height=pixels.shape[0], nchannel=3)
        texture.data = pixels.tobytes()

    def _volume(self, geom: Any) -> float:
        """Roughly: it only shares a thing's mass among its shapes."""
        a, b, c = geom.size
        if geom.meshname:
            return float(np.ptp(np.reshape(self.spec.mesh(geom.meshname).uservert, (-1, 3)), axis=0).prod() * 0.6)
        kind = mujoco.mjtGeom
        round_ones = {kind.mjGEOM_CYLINDER: 6.3 * a * a * b, kind.mjGEOM_CAPSULE: a * a * (6.3 * b + 4.2 * a)}
        return round_ones.get(geom.type, a * b * c * (8 if geom.type == kind.mjGEOM_BOX else 4.2))

    @staticmethod
    def _frame(at: Vector, heading: float, on: Region | None, gap: float) -> tuple[Array, float]:
        height = (at[2] if len(at) > 2 else 0.0) + gap + (on.low[2] if on else 0.0)
        frame = geometry.pose((at[0], at[1], height), geometry.turn(Z, heading))
        frame = on.thing.start @ frame if on else frame
        return frame, float(np.arctan2(frame[1, 0], frame[0, 0]))
