import importlib
import io
import re
from dataclasses import replace

import pytest

from efe_sealed import reference, staging
from efe_sim.episode import Episode
from efe_sim.session import Session

TASKS = [
    "land.heavy",
    "figure-eight.jet",
    "lap.dusty",
    "sliding-park.polished",
    "hold-attitude.shifted",
    "jump-to-mark.worn",
    "trace-path.payload",
    "carry-flexible.soft",
]


def episodes(name):
    """On the nominal plant and on the hidden one."""
    importlib.import_module("efe_sealed.suites.engineering")  # It puts the nominal controllers on the path.
    hidden = reference.private(staging.test_of(f"engineering/{name}"))
    return Episode.of(replace(hidden, plant=None), io.BytesIO()), Episode.of(hidden, io.BytesIO())


@pytest.mark.parametrize("name", TASKS)
def test_the_nominal_controller_passes_only_the_nominal_plant_and_no_text_tells_them_apart(name):
    nominal, hidden = pair = episodes(name)
    assert Session(nominal).spec() == Session(hidden).spec()
    assert (nominal.rule, nominal.goal.files) == (hidden.rule, hidden.goal.files)
    run = importlib.import_module(
        re.findall(r"from (\w+) import run", hidden.goal.files["nominal/controller.py"])[0]
    ).run
    for episode in pair:
        reference.drive(episode, lambda robot, world: run(robot))
    assert (nominal.success, hidden.success) == (True, False)


def test_asking_again_gives_the_same_noise_and_a_step_gives_new():
    episode, _ = episodes("lap.dusty")
    first, again = episode.world.proprio(), episode.world.proprio()
    episode.wait(1)
    assert first == again and 0 < abs(first["mocap"][2] - episode.world.proprio()["mocap"][2]) < 0.01


def test_driving_into_the_bay_without_a_skid_fails():
    def script(robot, world):
        parking = importlib.import_module("parking")
        parking.run(robot, type("Creeping", (importlib.import_module("car").Car,), {"send": creep})(robot))

    def creep(car, steering, speed):
        car.status = car.robot.act([steering, speed or 1e-6])

    nominal, _ = episodes("sliding-park.polished")
    reference.drive(nominal, script)
    assert nominal.judge.failed_stage() == "skid"
