"""Pictures show the world as it is, and taking them changes nothing."""

from dataclasses import replace

import numpy as np
import pytest

from efe_client.robot import Robot
from efe_sealed import reference
from efe_sim.episode import Episode
from efe_sim.ports.marks import MARKER, Mark
from efe_sim.render.store import MOUNTED_STORE, Store
from efe_sim.rules import Rules, Test
from efe_sim.session import Session

# Which way, in the world, each camera's own description says is up and is right in its picture.
VIEWS = {
    "right": ((0, 0, 1), (0.6, 0.8, 0)),
    "left": ((0, 0, 1), (0.4, -0.9, 0)),
    "top": ((0, 1, 0), (1, 0, 0)),
    "wrist": ((0, 1, 0), (1, 0, 0)),
}


def instance(name, **rules):
    return Test(f"metaworld/{name}", "tasks", 0, replace(Rules.of("standard", 60, 30), **rules))


def connect(episode):
    return Robot(Session(episode, Store(MOUNTED_STORE)).handle)


def marker_pixels(episode, place, camera):
    episode.world.marks[MARKER] = [Mark(place)]
    red, green, blue = connect(episode).observe([camera]).cameras[camera].rgb.astype(int).transpose(2, 0, 1)
    return np.argwhere((red > 2 * green + 40) & (blue > 2 * green + 40)).mean(axis=0)


@pytest.mark.parametrize("camera", VIEWS)
def test_up_is_up_and_left_is_left(camera):
    episode, middle = Episode.of(instance("reach")), np.array([0.1, 0.66, 0.04])
    assert set(episode.world.cameras) == set(VIEWS)
    up, right = (0.03 * np.array(way) for way in VIEWS[camera])
    start, higher, further = (marker_pixels(episode, middle + shift, camera) for shift in (0, up, right))
    assert start[0] - higher[0] > 3 * abs(start[1] - higher[1])
    assert further[1] - start[1] > 3 * abs(start[0] - further[0])


def test_looking_and_other_scenes_change_neither_states_nor_pictures():
    rows = reference.run(instance("pick-place")).trajectory()
    quiet = Episode.of(instance("pick-place"))
    connect(quiet).act(rows, mode="hand_delta")
    alone = connect(quiet).observe(depth=True).cameras

    other, watched = connect(Episode.of(instance("hammer"))), Episode.of(instance("pick-place"))
    robot = connect(watched)
    for chunk in np.array_split(rows, 3):
        robot.observe(depth=True, size=(160, 120))
        robot.ik(robot.fk(np.zeros(7)))
        robot.act(chunk, mode="hand_delta")
        other.observe(["top"])
    assert watched.start_hash == quiet.start_hash
    assert watched.world.save().tobytes() == quiet.world.save().tobytes()
    for name, picture in robot.observe(depth=True).cameras.items():
        assert np.array_equal(picture.rgb, alone[name].rgb) and np.array_equal(picture.depth, alone[name].depth)


def test_hidden_success_shows_in_no_reply():
    rows = reference.run(instance("reach")).trajectory()
    winning, losing = (Episode.of(instance("reach", hide_success=True)) for _ in range(2))
    losing.world.measures[MARKER] = lambda _: [9, 9, 9]
    replies = []
    for episode in (winning, losing):
        session = Session(episode, Store(MOUNTED_STORE))
        calls = [{"call": "act", "mode": "hand_delta", "rows": [*rows, *[[0, 0, 0, 0]] * 9]}, {"call": "finish"}]
        calls.insert(1, {"call": "observe", "cameras": ["top"], "as_files": True})
        replies.append([session.handle(call) | {"time_left": 0} for call in calls])
    assert winning.judge.success and not losing.judge.success
    assert replies[0] == replies[1]


def test_the_arm_casts_a_shadow_on_the_table():
    robot = connect(Episode.of(instance("reach")))
    before = robot.observe(["right"], depth=True).cameras["right"]
    robot.act([0.25, 0.6, 0.1, 1], duration=1)
    after = robot.observe(["right"], depth=True).cameras["right"]
    v, u = np.nonzero((before.depth == after.depth) & (before.rgb[..., 0] > after.rgb[..., 0].astype(int) + 10))
    assert (np.abs(after.point(u, v)[:, 2]) < 0.005).sum() > 300
