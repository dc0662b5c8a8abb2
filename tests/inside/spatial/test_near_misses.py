"""The reference carries out a plan that is a little wrong."""

import pytest

from efe_sealed import reference, staging
from efe_sim import task
from efe_sim.kit import degrees, geometry


def turned(pose, angle):
    return pose @ geometry.pose(quat=geometry.turn(geometry.Z, degrees(angle)))


def pillars_swapped(plan):
    (far, behind), (near, ahead), *rest = plan
    return [(near, behind), (far, ahead), *rest]


WRONG = {
    "lay-pattern.three": ("lay the first bar", lambda plan: [(plan[0][0], turned(plan[0][1], 16)), *plan[1:]]),
    "build-tower.one-storey": ("set the first piece", pillars_swapped),
    "open-to-extent.lid": ("set the box's lid", lambda plan: [(lid, to - degrees(5)) for lid, to in plan]),
    "align-edges.carton": ("line the carton up", lambda plan: (plan[0], turned(plan[1], 180))),
    "place-relation.two": ("place the first can", lambda plan: [(plan[0][0], plan[1][1]), (plan[1][0], plan[0][1])]),
    "turn-object.letters": ("turn the cube", lambda plan: (plan[0], turned(plan[1], 90))),
    "tilt-frames.two": ("set the", lambda plan: [(frame, 0) for frame, _ in plan]),
    "find-viewpoint.one-room": ("stand on the spot", lambda plan: (*plan[:2], plan[2] + degrees(5))),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_near_miss_fails_at_its_stage(name):
    (stage, spoil), test = WRONG[name], staging.test_of(f"spatial/{name}")

    def script(robot, world):
        world.secret = spoil(world.secret)
        reference.find(test.task, test.module)(robot, world)

    verdict = staging.verdict_of(test.task, script)
    assert not verdict["reward"] and verdict["end_reason"] == "finished" and verdict["failed_stage"].startswith(stage)


@pytest.mark.parametrize("name", WRONG)
def test_the_rule_reads_the_same_whatever_the_secret(name, monkeypatch):
    test, texts, goals = staging.test_of(f"spatial/{name}"), set(), set()
    for stream in "ab":
        monkeypatch.setattr("efe_sealed.secret._STREAM", stream)
        world, goal = task.load(test.task, test.module).build(0)
        texts.add((goal.text, *(stage.name + stage.condition.text for stage in goal.stages), world.state().tobytes()))
        goals.add(repr(world.secret))
    assert (len(texts), len(goals)) == (1, 2)
