"""Shapes that show a goal to the cameras. They are no part of the simulator's model, so nothing can touch them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from efe_sim.render import shapes
from efe_sim.render.scene import Part, Scene, matrices
from efe_sim.render.store import name_of

MARKER = "magenta marker"
ABOUT_MARKER = f"The {MARKER} is a small ball that cameras see and nothing can touch; its centre counts."
_SHAPES = {
    "ball": partial(shapes.capsule, 24, 0),
    "box": partial(shapes.box, 1),
    "cylinder": partial(shapes.cylinder, 48),
}


@dataclass(frozen=True)
class Mark:
    position: Sequence[float]
    size: float | Sequence[float] = 0.012  # Half of its extent along x, y and z.
    shape: str = "ball"
    colour: Sequence[float] = (1.0, 0.0, 1.0, 1.0)
    quaternion: Sequence[float] = (1.0, 0.0, 0.0, 0.0)
    body: int = 0  # In whose frame it is. On a mocap body, it can move.


def marked(scene: Scene, marks: Iterable[tuple[str, Mark]]) -> Scene:
    """The scene with these marks, each under the name of its thing."""
    meshes, parts = dict(scene.meshes), list(scene.parts)
    for thing, mark in marks:
        mesh = _SHAPES[mark.shape]()
        meshes[name := name_of(mesh.vertices, mesh.faces)] = mesh
        frame = matrices(np.array([[*mark.position, *mark.quaternion]]))[0, :3]
        frame[:, :3] *= mark.size
        colour = [float(value) for value in mark.colour]
        parts.append(Part(name, mark.body, thing, frame.tolist(), colour, (0.5, 0.5, 0.0), casts_shadow=False))
    return replace(scene, meshes=meshes, parts=parts)
