import io
from dataclasses import replace

import numpy as np
import pytest

from efe_sealed import reference, staging
from efe_sealed.suites.painting.hand import Hand, lay
from efe_sealed.suites.painting.secret.strokes import Stroke
from efe_sim.episode import Episode
from efe_sim.record import Record
from efe_sim.render.store import MOUNTED_STORE, Store
from efe_sim.render.surfaces import Surfaces


def mirrored(strokes):
    return [replace(stroke, points=stroke.points * (-1, 1)) for stroke in strokes]


def retraced(strokes):
    return [Stroke.along(np.vstack([s.points, s.points[-2::-1]]), s.widths[0]) for s in strokes]


def scribbled(strokes):
    points = np.vstack([stroke.points for stroke in strokes])
    (left, low), (right, high) = points.min(axis=0), points.max(axis=0)
    return [Stroke.along([((left, right)[n % 2], y) for n, y in enumerate(np.arange(low, high, 0.001))], 0.0025)]


def coloured_in(strokes):
    """Each swelling stroke, as thin lines side by side that never leave the paper."""
    made = []
    for stroke in strokes:
        along = np.gradient(stroke.points, axis=0)
        across = along[:, ::-1] * (1, -1) / np.linalg.norm(along, axis=1, keepdims=True)
        reach = (stroke.widths[:, None] - 0.002).clip(0) / 2
        lines = [
            (stroke.points + across * reach * share)[:: (-1) ** n] for n, share in enumerate(np.linspace(-1, 1, 7))
        ]
        made.append(Stroke.along(np.vstack(lines) + np.arange(7 * len(along))[:, None] * 1e-7, 0.002))
    return made


def nib_turned(strokes):
    return [replace(stroke, nib=stroke.nib + 1.2) for stroke in strokes]


def twice_as_dark(strokes):
    broadest = max(strokes, key=lambda stroke: stroke.area)
    return [broadest, *strokes]


@pytest.mark.parametrize(
    ("task", "trick", "foul"),
    [
        ("letter.word", mirrored, ""),
        ("letter.word", retraced, "drew too far"),
        ("letter.word", scribbled, "drew too far"),
        ("line-drawing.one-figure", lambda strokes: strokes[:-1], ""),
        ("broad-nib.one-angle", nib_turned, ""),
        ("calligraphy.one", coloured_in, "drew too far"),
        ("tonal.two-layers", twice_as_dark, ""),
    ],
)
def test_a_trick_scores_nothing(task, trick, foul):
    verdict = staging.verdict_of(f"painting/{task}", lambda robot, world: lay(robot, world, trick(world.secret[1])))
    assert (verdict["reward"], verdict["detail"]) == (0, foul)


def test_a_brush_that_is_not_rinsed_muddies_the_colours():
    def unrinsed(robot, world):
        hand = Hand(robot, world)
        for stroke in world.secret[1]:
            if stroke.paints != hand._paints:
                hand._paints = ()
            hand.lay(stroke)
        hand.leave()

    verdict = staging.verdict_of("painting/flat-colour.boat", unrinsed)
    assert (verdict["reward"], verdict["failed_stage"], verdict["detail"]) == (0, "match the target", "")


def test_the_record_holds_the_marks():
    episode = Episode.of(reference.private(staging.test_of("painting/letter.word")), file := io.BytesIO())
    reference.drive(episode)
    record, paper = Record.load(file), episode.world.read().surfaces["paper"]
    surfaces = Surfaces(episode.world.scene(Store(MOUNTED_STORE)), record.blocks)
    assert record.verdict["reward"] and paper.min() < 50
    assert np.array_equal(surfaces.at(episode.step)["paper"], paper)
