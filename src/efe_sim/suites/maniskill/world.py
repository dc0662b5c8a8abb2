"""An upstream environment as a World: its physics, its things and its snapshots. `control` adds the robot."""

import hashlib
import logging
import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import gymnasium
import mani_skill
import numpy as np
from sapien import physx

from efe_sim.ports.marks import MARKER, Mark, marked
from efe_sim.render.scene import Camera, Scene
from efe_sim.render.store import Store
from efe_sim.suites.maniskill.export import export
from efe_sim.suites.maniskill.robots import flat
from efe_sim.world import Array, Contacts, Reading, Row, UnstableError

type Measure = Callable[[Any], Sequence[float]]  # A quantity, from the World.

SETTLING_STEPS = 10  # Upstream drops some objects onto the table; the frozen start is after they have landed.
_TOUCH = 0.0005  # PhysX reports shapes that are up to 2 cm apart as in contact.
_ORIGIN = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0]

mani_skill.logger.setLevel(logging.ERROR)


def upstream(name: str) -> Any:
    return gymnasium.make(name, control_mode="pd_joint_pos", sim_backend="cpu", render_backend="cpu").unwrapped


def begin(env: Any, seed: int) -> None:
    """Build the scene anew, as upstream's own sampler draws it from the seed."""
    drawn = np.random.default_rng([seed, zlib.crc32(env.spec.id.encode())]).integers(2**31)
    env.reset(seed=int(drawn), options={"reconfigure": True})


def agents(env: Any) -> list[Any]:
    return getattr(env.agent, "agents", [env.agent])


def action(env: Any, row: Row | Array) -> Any:
    """A row of the base mode, as upstream takes it."""
    values, named = np.array(row, np.float32), getattr(env.agent, "agents_dict", None)
    return dict(zip(named, np.split(values, len(named)), strict=True)) if named else values


def state(env: Any) -> Array:
    px = env.scene.px
    values = [part for each in env.scene.sub_scenes[0].get_all_articulations() for part in (each.qpos, each.qvel)]
    for body in px.rigid_dynamic_components:
        if not body.kinematic:
            values += [flat(body.entity_pose), body.linear_velocity, body.angular_velocity]
    return np.concatenate(values, dtype=np.float64)


class SapienWorld:
    """PhysX keeps contact caches that cannot be saved, so a snapshot is the actions so far, and is replayed."""

    cameras: Mapping[str, Camera]

    def __init__(
        self, env: Any, seed: int, things: Mapping[str, str], hands: Sequence[str], measures: Mapping[str, Measure]
    ) -> None:
        """`things` names attributes of the environment, and `hands` is what rules call each robot's hand."""
        self.sim, self.control_dt = env, env.control_timestep
        self._seed, self._things, self._hands, self._measures = seed, things, hands, measures
        self.markers: Collection[str] = [name for name, part in things.items() if part.startswith("goal")]
        self._begin()

    def _begin(self) -> None:
        env = self.sim
        begin(env, self._seed)
        self.robots = [agent.robot._objs[0] for agent in agents(env)]
        self.entities = [each for each in env.scene.sub_scenes[0].entities if _body(each)]
        self.actors = {name: getattr(env, part) for name, part in self._things.items()}
        self.bodies = {name: actor._bodies[0] for name, actor in self.actors.items()}
        self._owners = {body.entity: name for name, body in self.bodies.items()}
        for name, part in (("table", "table-workspace"), ("floor", "ground")):
            self._owners[env.scene.actors[part]._objs[0]] = name
        for robot, hand in zip(self.robots, self._hands, strict=True):
            self._owners |= {link.entity: hand if _is_hand(link) else "arm" for link in robot.links}
        self._actions: list[Row] = []
        self._resting = [value for agent in agents(env) for value in _holding(agent)]
        for _ in range(SETTLING_STEPS):
            env._step_action(action(env, self._resting))

    def step(self, row: Row, watch: Callable[[], None] | None = None) -> None:
        self.sim._after_simulation_step = watch or (lambda: None)
        self.sim._step_action(action(self.sim, row))
        self._actions.append(list(row))
        if not np.isfinite(self.state()).all():
            raise UnstableError("the state is not finite")

    def hold(self) -> Row:
        return self._actions[-1] if self._actions else self._resting

    def read(self) -> Reading:
        quantities: dict[str, Sequence[float]] = {
            name: body.entity_pose.p.tolist() for name, body in self.bodies.items()
        }
        return Reading(quantities | {name: measure(self) for name, measure in self._measures.items()}, self._contacts())

    def _contacts(self) -> Contacts:
        found = set()
        for contact in self.sim.scene.px.get_contacts():
            a, b = sorted(self._owners.get(body.entity, "") for body in contact.bodies)
            if a and a != b and (a, b) not in found and any(point.separation < _TOUCH for point in contact.points):
                found.add((a, b))
        return frozenset(found)

    def penetration(self) -> float:
        points = (point for contact in self.sim.scene.px.get_contacts() for point in contact.points)
        return max((-point.separation for point in points), default=0.0)

    def objects(self) -> dict[str, dict[str, list[float]]]:
        return {
            name: {
                "position": body.entity_pose.p.tolist(),
                "quaternion": body.entity_pose.q.tolist(),
                "velocity": body.linear_velocity.tolist(),
                "angular_velocity": body.angular_velocity.tolist(),
            }
            for name, body in self.bodies.items()
        }

    def state(self) -> Array:
        return state(self.sim)

    def poses(self) -> Array:
        return np.array([_ORIGIN, *(flat(entity.pose) for entity in self.entities)])

    def row_of(self, body: Any) -> int:
        """Its place in `poses`."""
        return self.entities.index(body.entity) + 1

    def scene(self, store: Store) -> Scene:
        rows = {row: (entity, self._owners.get(entity, "")) for row, entity in enumerate(self.entities, 1)}
        # Upstream hides its goal ball from the cameras, and gives its place in the state vector instead.
        marks = [
            (MARKER, Mark((0, 0, 0), self.sim.goal_thresh / 2, body=row)) for row in rows if rows[row][1] == MARKER
        ]
        drawn = {row: owned for row, owned in rows.items() if owned[1] != MARKER}
        fixed = [row for row, (_, thing) in rows.items() if thing in ("table", "floor")]
        return marked(export(drawn, fixed, self.poses(), self.cameras, store), marks)

    def save(self) -> Array:
        return np.array(self._actions, np.float64).ravel()

    def restore(self, snapshot: Array) -> None:
        self._begin()
        for row in snapshot.reshape(-1, len(self._resting)).tolist():
            self.step(row)

    def fingerprint(self) -> str:
        masses = [[body.mass, *body.inertia] for body in self.bodies.values()]
        return hashlib.sha256(np.concatenate([self.state(), self.poses(), masses], axis=None).data).hexdigest()


def _body(entity: Any) -> Any:
    return entity.find_component_by_type(physx.PhysxRigidBaseComponent)


def _is_hand(link: Any) -> bool:
    return any(word in link.entity.name for word in ("hand", "finger", "Jaw", "link_f"))


def _holding(agent: Any) -> list[float]:
    """The action that keeps a robot as it is reset, with a Panda's fingers open."""
    joints, width = agent.robot._objs[0].qpos.tolist(), agent.single_action_space.shape[0]
    return joints if len(joints) == width else [*joints[: width - 1], 1.0]
