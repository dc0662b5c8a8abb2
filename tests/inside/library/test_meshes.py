"""What cameras draw, against the models' own meshes. Distances are libigl's, which knows nothing of the simplifier."""

import igl
import numpy as np
import pytest

from efe_sim.kit import Scene
from efe_sim.kit.world import KitWorld
from efe_sim.mujoco import export
from efe_sim.render import shapes
from efe_sim.render.store import MOUNTED_STORE, Store
from efe_sim.robots import ROBOTS

SAMPLES = 2000
REPEATS = ("panda-flange", "panda-pair", "gen3", "tidybot-panda")  # Their meshes are others'.
REPEATS += ("leap-fixed", "shadow-fixed", "shadow-pair")


def world_of(name):
    scene = Scene(ROBOTS[name])
    scene.camera("front", "", (2, 0, 1), (0, 0, 0))
    return KitWorld(scene)


def distances(triangles, other):
    """To `other`: from points spread evenly over the triangles, and from their corners."""
    draw, (a, b, c) = np.random.default_rng(0), np.moveaxis(triangles, 1, 0)
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1)
    chosen = triangles[draw.choice(len(areas), SAMPLES, p=areas / areas.sum())]
    spread = (chosen * draw.dirichlet([1, 1, 1], SAMPLES)[..., None]).sum(axis=1)
    points = np.vstack([spread, np.unique(triangles.reshape(-1, 3), axis=0)])
    corners = other.reshape(-1, 3)
    return np.sqrt(igl.point_mesh_squared_distance(points, corners, np.arange(len(corners)).reshape(-1, 3))[0])


@pytest.mark.parametrize("name", [name for name in ROBOTS if name not in REPEATS])
def test_drawn_meshes_keep_to_the_bounds_in_the_docs(name):
    model = ROBOTS[name].spec().compile()
    exporter, worst = export._Exporter(model, Store(MOUNTED_STORE)), []
    for mesh in set(model.geom_dataid[(model.geom_group < 3) & (model.geom_dataid >= 0)].tolist()):
        faces = model.mesh_face[model.mesh_faceadr[mesh] :][: model.mesh_facenum[mesh]]
        true = model.mesh_vert[model.mesh_vertadr[mesh] + faces].astype(float)
        light = exporter.meshes[exporter._model_mesh(mesh)]
        drawn = light.vertices[light.faces, :3].astype(float)
        added, lost = distances(drawn, true), distances(true, drawn)
        worst.append([np.quantile([added[:SAMPLES], lost[:SAMPLES]], 0.99, axis=1).max(), added.max(), lost.max()])
    print(name, (np.max(worst, axis=0) * 1000).round(2), "mm")
    assert (np.max(worst, axis=0) < [0.0015, 0.005, 0.01]).all()


def test_physics_keeps_its_meshes_and_a_second_use_comes_from_the_store(tmp_path, monkeypatch):
    world, store = world_of("shadow"), Store(tmp_path)
    before = world.fingerprint()
    first = store.save(scene := world.scene(store))
    assert world.fingerprint() == before
    assert sum(len(mesh.faces) for mesh in scene.meshes.values()) < world.model.nmeshface / 3

    monkeypatch.setattr(shapes, "simplify", None)
    assert store.save(world_of("shadow").scene(store)) == first
    with pytest.raises(TypeError):
        world.scene(Store(None))
