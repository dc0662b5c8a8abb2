"""Work that the host needs done inside a runtime: `python -m efe_sealed.worker JOB ARGUMENT`, writing to /out."""

import importlib
import io
import json
import pkgutil
import re
import sys
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from efe_client.wire import Message
from efe_sealed import reference, telemetry
from efe_sealed.checks import Checks
from efe_sealed.errors import describe
from efe_sim import task
from efe_sim.episode import Episode
from efe_sim.record import Record
from efe_sim.render.store import MOUNTED_STORE, Store
from efe_sim.rules import GIVEN, SETTINGS, TASK_RULES, Limits, Test, package_of
from efe_sim.session import Session
from efe_sim.studio import given

OUT = Path("/out")
STORE = Store(MOUNTED_STORE)
_TASK_NAME = r"[A-Za-z0-9][A-Za-z0-9-]*(\.[A-Za-z0-9][A-Za-z0-9._-]*)?"


def prepare(argument: str) -> Message:
    """All that the host must know of an instance to write its task folder."""
    episode = Episode.of(Test.loads(argument))
    (OUT / GIVEN).mkdir(exist_ok=True)
    for name, picture in given(episode, STORE).items():
        picture.save(OUT / GIVEN / name)
    for name, text in episode.goal.files.items():
        (OUT / GIVEN / name).parent.mkdir(parents=True, exist_ok=True)
        (OUT / GIVEN / name).write_text(text)
    return {
        "rule": episode.rule,
        "spec": Session(episode).spec() | {"robot": dict(episode.world.sheet)},
        "start_hash": episode.start_hash,
        "scene": STORE.save(episode.world.scene(STORE)),
    }


def solve(argument: str, script: str = "solve") -> Message:
    test = Test.loads(argument)
    file = io.BytesIO() if task.load(test.task, test.module).pair else None
    np.save(OUT / "rows.npy", reference.run(test, file, script).trajectory())
    if file:
        (OUT / "remarks.json").write_text(json.dumps(reference.remarks(Record.load(file))))
    return {}


def obey(argument: str) -> Message:
    return solve(argument, "obey")


def readings(argument: str) -> Message:
    """What the robot's own sensors read before each step of /out/record.efe."""
    record, world = Record.read(OUT / "record.efe"), Episode.of(Test.loads(argument)).world
    np.savez(OUT / "readings.npz", **telemetry.readings(world, record))
    return {"columns": list(world.modes[world.base_mode].columns)}


def debrief(argument: str) -> Message:
    """Write what an agent gets back from the deployment in /out/record.efe to /out/given, and say how it ended."""
    return telemetry.write(Episode.of(Test.loads(argument)).world, Record.read(OUT / "record.efe"), OUT / GIVEN, STORE)


def check(argument: str) -> Message:
    test = Test.loads(argument)
    return Checks(replace(test, scene=prepare(argument)["scene"]), OUT, STORE).first()


def check_again(argument: str) -> Message:
    return Checks(Test.loads(argument), OUT, STORE).second()


def rehearse(argument: str) -> Message:
    from efe_sealed.rehearse import rehearsal

    test, draw = json.loads(argument)
    return rehearsal(Test.loads(test), OUT / "rehearsal.png", draw)


def index(suite: str) -> Message:
    """The catalogue's entries for a suite, and what is wrong with any module that could not give its own."""
    entries: Message = {}
    seen: dict[str, task.Task] = {}
    errors = {}
    for module in pkgutil.iter_modules(importlib.import_module(f"efe_sim.suites.{package_of(suite)}").__path__):
        try:
            found = task.tasks_in(suite, module.name)
            for name in found.keys() & seen.keys():
                if found.pop(name) is not seen[name]:  # Else it was only imported from there.
                    raise ValueError(f"{entries[name]['module']}.py defines {name} too")
            entries |= {name: _entry(name, module.name, item) for name, item in found.items()}
            seen |= found
        except (Exception, SystemExit) as error:
            errors[module.name] = describe(error)
    ordered = sorted(entries, key=lambda name: name.partition(".")[0])  # A family's levels keep their order.
    return {"tasks": [entries[name] for name in ordered], "errors": errors}


def _entry(name: str, module: str, item: task.Task) -> Message:
    if not re.fullmatch(_TASK_NAME, item.name):
        raise ValueError(f"{item.name!r} cannot name a task: use letters, digits and - for a family and a level")
    if not set(item.settings) <= set(SETTINGS) or item.default_setting not in item.settings:
        raise ValueError(f"`settings` must be among {', '.join(SETTINGS)}, and include `default_setting`")
    if not min(item.horizon, item.minutes) > 0:
        raise ValueError("`horizon` and `minutes` must be more than 0")
    world, goal = item.build(0)
    stages = goal.rule(world.control_dt)["stages"]
    return {
        "id": name,
        "module": module,
        "goal": goal.text.partition(". ")[0].removesuffix(".") + ".",
        **{field: getattr(item, field) for field in ("robot", "robot_type", "settings", "default_setting")},
        **{field: getattr(item, field) for field in ("minutes", "horizon", "not_blind")},
        **{field: getattr(item, field) for field in TASK_RULES if field != "deployments" or item.deployments},
        **({} if item.limits == Limits() else {"limits": asdict(item.limits)}),
        **({"pair": item.pair} if item.pair else {}),
        "has_reference": reference.find(name, module) is not None,
        "stages": [{field: stage[field] for field in ("name", "type", "category", "after")} for stage in stages],
    }


if __name__ == "__main__":
    jobs = prepare, solve, obey, readings, debrief, check, check_again, index, rehearse
    job = {job.__name__: job for job in jobs}[sys.argv[1]]
    try:
        (OUT / f"{job.__name__}.json").write_text(json.dumps(job(sys.argv[2])))
    except (Exception, SystemExit) as failure:
        sys.exit(describe(failure))
