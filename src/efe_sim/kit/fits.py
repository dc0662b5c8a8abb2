"""Threads, press fits and snap fits, by which a plug on one thing is held in a socket on another.

They are proxies. A plug reaches a socket's seat by contact alone. Once it is caught there, a constraint ties it to a
small unseen carriage that moves as the real joint would let it. All their state is MuJoCo's, so snapshots have it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import mujoco
import numpy as np

from efe_sim.conditions import amount
from efe_sim.kit import geometry
from efe_sim.kit.geometry import Vector, X, Y, Z, degrees
from efe_sim.kit.things import Thing
from efe_sim.world import Array, Reading

if TYPE_CHECKING:
    from efe_sim.kit.world import KitWorld

_ASKEW = degrees(7)  # The most that a plug may lean and still be caught.
_NEAR = 0.0006  # And how far from the seat it may be, along the axis.
SNUG = degrees(2)  # From its stop, within which a thread is tight.
_FIRM = (0.9999, 0.9999, 0.001, 0.5, 2)
_FIXED = 1e5  # Friction for a joint that only a process moves.
_HINGE, _SLIDE = mujoco.mjtJoint.mjJNT_HINGE, mujoco.mjtJoint.mjJNT_SLIDE


def _frame(at: Vector, z: Vector) -> Array:
    return geometry.pose(at, geometry.facing(z, Y if abs(geometry.unit(z)[1]) < 0.9 else X))


class Plug:
    """The point of a thing that meets a socket's seat. `back` leads from there out of the socket, and is its z."""

    def __init__(self, thing: Thing, at: Vector = (0, 0, 0), back: Vector = Z) -> None:
        self.thing, self.frame = thing, _frame(at, back)
        self.site = f"plug {len(thing.scene.spec.sites)}"
        thing.body.add_site(name=self.site, pos=at, quat=geometry.quaternion(self.frame), group=4)


class Socket:
    """`at` is the middle of the seat, in the host's frame: a solid disc of `radius` that stops a plug until it is
    caught, and then sinks with it by `travel`. `out` is its z. `play` is how far off the axis a plug is still caught.

    The hole itself is the host's to draw (see `holes`), with room for the travel and 3 mm more.
    """

    unit = "m"  # Of what is `left`.

    def __init__(
        self, host: Thing, name: str, at: Vector, plugs: Sequence[Plug], travel: float, out: Vector, radius: float
    ) -> None:
        self.host, self.name, self.plugs, self.travel, self.play = host, name, plugs, travel, 0.0015
        self.frame, self._scene = _frame(at, out), host.scene
        spec, turn = host.scene.spec, geometry.quaternion(self.frame)
        host.body.add_site(name=f"{name}/seat", pos=at, quat=turn, group=4)
        self._carriage = body = host.body.add_body(name=f"{name}/carriage", pos=at, quat=turn)
        body.add_site(name=f"{name}/hold", group=4)
        disc = body.add_geom(type=mujoco.mjtGeom.mjGEOM_CYLINDER, size=(radius, 0.0015, 0), mass=0.002, group=3)
        disc.pos, disc.solref, disc.solimp = (0, 0, -0.0017), (0.004, 1), (0.99, 0.999, 0.0005, 0.5, 2)
        disc.friction[0] = 0.1
        spec.add_exclude(bodyname1=host.body.name, bodyname2=body.name)
        self._ties = [
            self._tie(plug.site, mujoco.mjtEq.mjEQ_WELD, mujoco.mjtObj.mjOBJ_SITE, f"{name}/hold", plug.site)
            for plug in plugs
        ]
        for tie in self._ties:
            tie.data[10], tie.solref = 1, (0.008, 1)
        host.scene.every_step(self._step)

    def held(self, world: "KitWorld") -> Plug | None:
        """The plug that is caught in it."""
        first = world.model.equality(f"{self.name}/{self.plugs[0].site}").id
        active = world.data.eq_active[first : first + len(self.plugs)].tolist()
        return self.plugs[active.index(True)] if True in active else None

    def left(self, world: "KitWorld") -> float:
        """How far a plug still has to go."""
        return self.travel - float(self._state(world, "sink").qpos[0])

    def mate(self, plug: Plug, share: float = 1.0, heading: float = 0.0) -> Array:
        """The pose of a plug's thing in the host's frame: this share of the way in, turned about the socket's z."""
        sunk = geometry.pose((0, 0, -share * self.travel), geometry.turn(Z, heading))
        return self.frame @ sunk @ np.linalg.inv(plug.frame)

    def begin_with(self, plug: Plug, share: float = 1.0, heading: float = 0.0) -> None:
        """Start with a plug caught. Its thing is moved to where `mate` says."""
        thing = plug.thing
        thing.start = self.host.start @ self.mate(plug, share, heading)
        thing.body.pos, thing.body.quat = thing.start[:3, 3], geometry.quaternion(thing.start)
        self._ties[self.plugs.index(plug)].active = True
        self._scene.begins |= {f"{self.name}/sink": share * self.travel, f"{self.name}/phase": heading}

    def _step(self, world: "KitWorld") -> None:
        raise NotImplementedError

    def _seated(self, world: "KitWorld", depth: float = 0.0) -> Plug | None:
        """A plug that is on the axis, `depth` below where the seat starts."""
        seat = world.data.site(f"{self.name}/seat")
        axes = seat.xmat.reshape(3, 3)
        for plug in self.plugs:
            tip = world.data.site(plug.site)
            x, y, z = (tip.xpos - seat.xpos) @ axes
            if z < _NEAR - depth and math.hypot(x, y) < self.play and z > -depth - 0.003:
                return plug if tip.xmat[2::3] @ axes[:, 2] > math.cos(_ASKEW) else None
        return None

    def _catch(self, world: "KitWorld", plug: Plug) -> None:
        axes = world.data.site(f"{self.name}/seat").xmat.reshape(3, 3)
        x, y, _ = world.data.site(plug.site).xmat[::3] @ axes
        self._put(world, "phase", math.atan2(y, x))
        self._switch(world, plug.site, True)

    def _joint(self, name: str, kind: Any, friction: float, armature: float, body: Any = None) -> Any:
        """All but the phase count positive into the socket."""
        joint = (body or self._carriage).add_joint(name=f"{self.name}/{name}", type=kind, armature=armature)
        joint.axis, joint.frictionloss = (0, 0, 1 if name == "phase" else -1), friction
        joint.solref_limit = joint.solref_friction = (0.004, 1)
        joint.solimp_limit = joint.solimp_friction = _FIRM
        return joint

    def _tie(self, name: str, kind: Any, of: Any, first: str, second: str = "") -> Any:
        tie = self._scene.spec.add_equality(name=f"{self.name}/{name}", type=kind, objtype=of, name1=first)
        tie.name2, tie.active, tie.solref, tie.solimp = second, False, (0.004, 1), _FIRM
        return tie

    def _lock(self, joint: str, to: str = "") -> Any:
        kinds = mujoco.mjtEq.mjEQ_JOINT, mujoco.mjtObj.mjOBJ_JOINT
        return self._tie("lock", *kinds, f"{self.name}/{joint}", to and f"{self.name}/{to}")

    def _state(self, world: "KitWorld", joint: str) -> Any:
        return world.data.joint(f"{self.name}/{joint}")

    def _put(self, world: "KitWorld", joint: str, position: float) -> None:
        state = self._state(world, joint)
        state.qpos[0], state.qvel[0] = position, 0

    def _switch(self, world: "KitWorld", tie: str, on: bool) -> None:
        world.data.eq_active[world.model.equality(f"{self.name}/{tie}").id] = on


class Thread(Socket):
    """A right-hand thread. It catches a plug that rests on its seat and is being turned clockwise, lets it in by
    `pitch` a turn and by nothing else, and stops after `turns`. Turned back past its start, it lets go.

    It takes `torque` (N m) to turn, and `tight` more to loosen from its stop. If `driven` is given instead, it turns
    only while that holds: a key is in the screw's head.
    """

    unit = "rad"

    def __init__(
        self,
        host: Thing,
        name: str,
        at: Vector,
        plugs: Sequence[Plug],
        pitch: float,
        turns: float,
        out: Vector = Z,
        radius: float = 0.004,
        torque: float = 0.03,
        driven: Callable[["KitWorld", Plug], bool] | None = None,
        tight: float = 0.0,
    ) -> None:
        super().__init__(host, name, at, plugs, pitch * turns, out, radius)
        self.pitch, self.angle, self._driven = pitch, turns * math.tau, driven
        self._joint("sink", _SLIDE, _FIXED, 1)
        self._joint("phase", _HINGE, _FIXED, 0.01)
        self._joint("turn", _HINGE, torque, 2e-4).range = -0.5, self.angle
        self._braked = bool(driven or tight)
        if self._braked:
            drum = host.body.add_body(pos=at, quat=self._carriage.quat, mass=1e-3, inertia=(1e-8,) * 3)
            self._joint("brake", _HINGE, _FIXED if driven else tight, 0.002, drum)
            self._lock("turn", "brake")

    def left(self, world: "KitWorld") -> float:
        return self.angle - float(self._state(world, "turn").qpos[0])

    def begin_with(self, plug: Plug, share: float = 1.0, heading: float = 0.0) -> None:
        super().begin_with(plug, share, heading)
        angle = share * self.angle
        self._scene.begins |= {f"{self.name}/turn": angle, f"{self.name}/phase": heading + angle}
        if self._braked:
            self._scene.begins[f"{self.name}/brake"] = angle

    def _step(self, world: "KitWorld") -> None:
        plug = self.held(world)
        if not plug and (plug := self._seated(world)):
            spins = world.data.cvel[[world.bodies[plug.thing.name], world.bodies[self.host.name]], :3]
            if (spins[1] - spins[0]) @ world.data.site(plug.site).xmat[2::3] < 0.02:
                return
            self._catch(world, plug)
        if not plug:
            return
        angle = self.angle - self.left(world)
        if angle < -0.1:
            self._switch(world, plug.site, False)
            self._put(world, "turn", angle := 0)
        self._put(world, "sink", angle / math.tau * self.pitch)
        if self._braked:
            free = self._driven(world, plug) if self._driven else angle < self.angle - SNUG
            self._switch(world, "lock", not free)
            self._put(world, "brake", angle)


class PressFit(Socket):
    """A tight hole. Past its seat, a plug slides either way only under `force` (N); pulled back out, it is free."""

    def __init__(
        self,
        host: Thing,
        name: str,
        at: Vector,
        plugs: Sequence[Plug],
        travel: float,
        out: Vector = Z,
        radius: float = 0.004,
        force: float = 8.0,
    ) -> None:
        super().__init__(host, name, at, plugs, travel, out, radius)
        self._joint("sink", _SLIDE, force, 0.2).range = -0.003, travel
        self._joint("phase", _HINGE, 0.03, 2e-4)
        self._empty = self._lock("sink")
        self._empty.active = True

    def begin_with(self, plug: Plug, share: float = 1.0, heading: float = 0.0) -> None:
        super().begin_with(plug, share, heading)
        self._empty.active = False

    def _step(self, world: "KitWorld") -> None:
        if plug := self.held(world):
            if self.left(world) > self.travel + 2 * _NEAR:
                self._switch(world, plug.site, False)
                self._switch(world, "lock", True)
                self._put(world, "sink", 0)
        elif plug := self._seated(world):
            self._catch(world, plug)
            self._switch(world, "lock", False)


class Snap(Socket):
    """A spring catch. Its seat pushes a plug back out with `force` (N) or more, until it has gone all the way in. Then
    it clicks, and holds for good."""

    def __init__(
        self,
        host: Thing,
        name: str,
        at: Vector,
        plugs: Sequence[Plug],
        travel: float,
        out: Vector = Z,
        radius: float = 0.004,
        force: float = 10.0,
    ) -> None:
        super().__init__(host, name, at, plugs, travel, out, radius)
        spring = self._joint("sink", _SLIDE, 0, 0.2)
        spring.range, spring.springref = (0, travel + _NEAR), -2 * travel
        spring.stiffness[0], spring.damping[0] = force / 2 / travel, 100
        self._joint("phase", _HINGE, _FIXED, 0.01)
        self._clicked = self._lock("sink")
        self._clicked.data[0] = travel

    def begin_with(self, plug: Plug, share: float = 1.0, heading: float = 0.0) -> None:
        super().begin_with(plug, 1.0, heading)
        self._clicked.active = True

    def _step(self, world: "KitWorld") -> None:
        if not self.held(world) and (plug := self._seated(world, self.travel)):
            self._catch(world, plug)
            self._switch(world, "lock", True)


@dataclass
class Joined:
    """Each of some sockets, or any `count` of them, holds one of some things, with at most `within` left to go.

    `clause` says so in words, such as "the lid is screwed onto the jar"; the threshold is added to it.
    """

    clause: str
    sockets: Sequence[Socket]
    things: Sequence[Thing]
    within: float = math.inf
    count: int = 0

    def __post_init__(self) -> None:
        first = self.sockets[0]
        self.unit, self.names = first.unit, [thing.name for thing in (*self.things, first.host)]
        rest = f", with at most {amount(self.within, self.unit)} left to {'turn' if self.unit == 'rad' else 'go'}"
        self.text = self.clause + rest * (self.within < math.inf)
        self._left = first.host.scene.measure(f"{self.clause}: left", self._most_left)

    def _most_left(self, world: "KitWorld") -> float:
        """-1 while a socket lacks its plug."""
        lefts = sorted(
            max(socket.left(world), 0.0)
            for socket in self.sockets
            if (plug := socket.held(world)) and any(plug.thing is thing for thing in self.things)
        )
        count = self.count or len(self.sockets)
        return lefts[count - 1] if len(lefts) >= count else -1.0

    def margin(self, now: Reading, start: Reading) -> float:
        (left,) = now.quantities[self._left]
        first = self.sockets[0]
        return self.within - left if left >= 0 else -(first.angle if isinstance(first, Thread) else first.travel)
