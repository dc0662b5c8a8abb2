"""Conditions whose wording gives nothing away, and the picture that does."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from efe_sim.conditions import All, Condition, amount
from efe_sim.kit import Draw, Goal, Scene, Thing, geometry, stage
from efe_sim.kit.predicates import Left, at
from efe_sim.render.scene import Camera
from efe_sim.stages import Stage
from efe_sim.world import Array, Reading

ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth", "seventh"
_UNMOVED = 0.03


class Worded:
    """A condition under other words."""

    def __init__(self, text: str, condition: Condition) -> None:
        self.text, self.names, self.margin = text, condition.names, condition.margin
        self.unit = getattr(condition, "unit", "")


@dataclass(frozen=True)
class Placed:
    name: str
    at: Sequence[float]
    within: float
    unit = "m"

    @property
    def text(self) -> str:
        return f"the {self.name} is within {amount(self.within)} of its place in the picture"

    @property
    def names(self) -> Sequence[str]:
        return (self.name,)

    def margin(self, now: Reading, start: Reading) -> float:
        return self.within - math.dist(now.quantities[self.name], self.at)


class Turned:
    """A `plain` thing has no markings, so that any turn that leaves its shape the same is as good."""

    unit = "rad"

    def __init__(self, thing: Thing, pose: Array, within: float, plain: bool = False) -> None:
        turns = Rotation.create_group("O").as_matrix() if plain else np.eye(3)[None]
        sides = np.ptp(thing.outline, axis=0) if plain else np.ones(3)
        self._quats = np.array(
            [geometry.quaternion(pose[:3, :3] @ t) for t in turns if np.allclose(abs(t) @ sides, sides)]
        )
        self._within, self.names = within, (thing.name,)
        self.text = f"the {thing.name} is turned as in the picture, to within {amount(within, 'rad')}"

    def margin(self, now: Reading, start: Reading) -> float:
        nearest = float(np.abs(self._quats @ now.quantities[self.names[0] + ".quat"]).max())
        return self._within - 2 * math.acos(min(nearest, 1))


def posed(thing: Thing, pose: Array, near: float, angle: float, plain: bool = True) -> list[Condition]:
    return [Placed(thing.name, pose[:3, 3].tolist(), near), Turned(thing, pose, angle, plain), Left(thing)]


def numbered(
    verb: str, noun: str, wanted: Sequence[tuple[Thing, Sequence[Condition]]], spare: Sequence[Thing]
) -> list[Stage]:
    """A stage for each thing, which is named by its number alone. The last also wants the spare things left be."""
    stages: list[Stage] = []
    for ordinal, (thing, conditions) in zip(ORDINALS, wanted, strict=False):
        alias = f"{ordinal} {noun}"
        clauses = [Worded(condition.text.replace(thing.name, alias), condition) for condition in conditions]
        if len(stages) + 1 == len(wanted):
            unmoved = All(*(Placed(other.name, other.start[:3, 3].tolist(), _UNMOVED) for other in spare))
            clauses.append(Worded(f"each spare {noun} is within {amount(_UNMOVED)} of where it started", unmoved))
        stages.append(stage(f"{verb} the {alias}", "place", "relation", *clauses, on=thing, lasting=True))
    return stages


def shown(
    scene: Scene, goal: Goal, stages: Sequence[Stage], moved: Mapping[str, Array], camera: Camera, text: str = ""
) -> Goal:
    robot = ["robot", *(arm.thing for arm in scene.robot.arms)]
    picture = {"goal.png": lambda studio: studio.shot(camera, moved, robot)}
    return replace(goal, text=f"{goal.text} {text}".strip(), stages=stages, pictures=picture)


def view(
    scene: Scene, draw: Draw, name: str, focus: Array, other: bool, turn: tuple[float, float] = (50, 110)
) -> Camera:
    """One of the scene's cameras or, for an `other` view, the same swung about the focus by so many degrees."""
    camera = scene.cameras[name]
    if not other:
        return camera
    swing = geometry.turn(geometry.Z, math.radians(draw.choice(-1, 1) * draw.uniform(*turn)))
    offset = geometry.rotation(swing) @ (np.array(camera.pose)[:3, 3] - focus) * draw.uniform(1, 1.15)
    eye = focus + offset * (1, 1, draw.uniform(0.9, 1.15))
    return Camera.looking("", eye.tolist(), focus.tolist(), math.degrees(camera.fovy))


def flat(host: Thing, x: float, y: float, z: float, heading: float) -> Array:
    """A level pose in a thing's frame, as a pose in the world."""
    return host.start @ geometry.pose((x, y, z), geometry.turn(geometry.Z, heading))


def jointed(thing: Thing, position: float) -> Array:
    """A jointed thing's pose at a position."""
    assert thing.joint
    axis, by = thing.joint.axis, position - thing.scene.begins[thing.joint.name]
    slid = geometry.pose(geometry.unit(axis) * by)
    return thing.start @ (geometry.pose(quat=geometry.turn(axis, by)) if thing.joint.unit == "rad" else slid)


def set_to(thing: Thing, position: float, within: float) -> Stage:
    assert thing.joint
    text = f"the {thing.joint.name} is within {amount(within, thing.joint.unit)} of that in the picture"
    conditions = Worded(text, at(thing, position - within, position + within)), Left(thing)
    return stage(f"set the {thing.name}", "adjust pose", "mechanism", *conditions, on=thing, lasting=True)
