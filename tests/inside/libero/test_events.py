"""Each change in mid-episode comes, is undone by a reset, and matters."""

import numpy as np
import pytest

from efe_client.robot import Robot
from efe_sealed import reference, staging
from efe_sealed.upstream import solved
from efe_sim.episode import Episode
from efe_sim.render.store import MOUNTED_STORE, Store
from efe_sim.session import Session


def until_the_change(name, unchanged):
    """The episode, just after the change, and what `unchanged(episode)` gave one step before it."""
    episode, actions = solved(f"libero/{name}")
    episode.reset()
    for action in actions.tolist():
        snapshot = episode.world.save()
        episode.world.step(action)
        if episode.world.happened:
            episode.world.restore(snapshot)
            before = unchanged(episode)
            episode.world.step(action)
            return episode, before
    pytest.fail("nothing changed")


@pytest.mark.parametrize("name", ["object-moves.milk", "target-moves.plate", "obstacle.bowl"])
def test_the_solution_of_the_unchanged_scene_fails(name):
    episode = Episode.of(staging.test_of(f"libero/{name}"))
    event, episode.world.event = episode.world.event, None
    reference.drive(episode)
    assert episode.success
    actions = episode.trajectory()
    episode.reset()
    episode.world.event = event
    episode.apply(actions.tolist())
    episode.wait(10)
    assert episode.world.happened and not episode.success
    episode.reset()
    assert not episode.world.happened and episode.world.fingerprint() == episode.start_hash


def test_a_distractor_is_out_of_sight_until_it_stands_beside_its_like():
    episode, before = until_the_change("distractor.butter", lambda episode: episode.world.poses())
    world = episode.world
    old, new = world.bodies["butter"], world.bodies["new butter"]
    assert before[new, 2] < -0.5
    assert 0.1 <= np.linalg.norm(world.poses()[new, :3] - world.poses()[old, :3]) < 0.3
    assert not any("new butter" in pair for pair in world.contacts())


def look(episode):
    return Robot(Session(episode, Store(MOUNTED_STORE)).handle).observe(["front"], True, (160, 120)).cameras["front"]


def test_the_light_dims():
    episode, before = until_the_change("light-changes.mugs", look)
    assert 0.15 < look(episode).rgb.mean() / before.rgb.mean() < 0.5


def test_a_moved_camera_is_still_calibrated():
    episode, before = until_the_change("cameras-move.bowl", look)
    after = look(episode)
    assert np.abs(after.world_to_camera - before.world_to_camera).max() > 0.2
    for picture in (before, after):
        v, u = np.nonzero(picture.depth > 0)
        assert np.median(picture.point(u, v)[:, 2]) == pytest.approx(episode.world.ground, abs=0.003)
