"""The reference carries out a plan that is a little wrong."""

from functools import partial

import pytest

from efe_sealed import reference, staging
from efe_sealed.suites.lab import uncap_tube
from efe_sealed.suites.lab.sensor.moves import UP, move
from efe_sim.kit import degrees
from efe_sim.kit.geometry import apply


def short_measure(secret):
    dye, water, orders, capacity = secret
    return dye, water, [(well, volume - 30, share) for well, volume, share in orders], capacity


WRONG = {
    "load-centrifuge.pair": (lambda plan: [(tube, bucket - 1) for tube, bucket in plan], "", "balance the rotor"),
    "pipette.24-well": (short_measure, "", "fill well"),
    "set-mixer.scales": (
        lambda dials: [*dials[:2], (dials[2][0], dials[2][1] + degrees(10), dials[2][2])],
        "started it with a wrong setting",
        "set every dial",
    ),
    "weigh-beads.alike": (lambda beads: beads[1:], "", "reach the target"),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_near_miss_fails_at_its_stage(name):
    (spoil, foul, stage), test = WRONG[name], staging.test_of(f"lab/{name}")

    def script(robot, world):
        world.secret = spoil(world.secret)
        reference.find(test.task, test.module)(robot, world)

    verdict = staging.verdict_of(test.task, script)
    assert (verdict["reward"], verdict["detail"]) == (0, foul) and verdict["failed_stage"].startswith(stage)


def test_an_open_tube_that_is_still_held_fails():
    verdict = staging.verdict_of("lab/uncap-tube.keyed", partial(uncap_tube.solve, racked=False))
    assert (verdict["reward"], verdict["failed_stage"]) == (0, "rack the tube")


@pytest.mark.parametrize(("height", "foul"), [(0.002, "spilled"), (0.015, "")])
def test_a_pipette_draws_only_from_under_the_surface_and_spills_above_the_plate(height, foul):
    def script(robot, world):
        plate = world["plate"]
        well = apply(plate.start, plate.middle(*world.secret[0])) + 0.2 * UP
        for up, plunger in (0.03, 0), (height, 0), (height, 0.01), (0.03, 0.01), (0.03, 0):
            move(robot, well + up * UP, plunger)

    verdict = staging.verdict_of("lab/pipette.24-well", script)
    assert (verdict["detail"], "draw liquid" in verdict["stages"]) == (foul, bool(foul))
