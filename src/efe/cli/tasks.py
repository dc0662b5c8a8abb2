"""`efe list`, `show` and `check`."""

import os
from argparse import Namespace
from typing import Any

from efe import catalogue
from efe.catalogue import Entry
from efe.cli.output import emit
from efe.errors import UsageError
from efe.terminal import plain, progress, say, table
from efe_sim.rules import Test


def listing(arguments: Namespace) -> int:
    tasks = catalogue.select(arguments.patterns)
    rows = [[task.id, task.robot, ", ".join(task.settings), len(task.stages), task.goal] for task in tasks]
    header = ["task", "robot", "settings", "stages", "goal"]
    emit(arguments, [task.listing() for task in tasks], lambda: table(header, rows), "show", tasks[0].id)
    return 0


def chosen_test(arguments: Namespace, minutes: float | None = None) -> tuple[Entry, Test]:
    task = catalogue.one(arguments.task)
    if arguments.setting not in (None, *task.settings):
        raise UsageError(f"{task.id} has no {arguments.setting} test; choose from {', '.join(task.settings)}")
    require_sensors(arguments.ablations, [arguments.setting or task.default_setting])
    return task, task.test(arguments.setting, arguments.seed, minutes, arguments.ablations)


def require_sensors(ablations: list[str], settings: list[str]) -> None:
    if ablations and "privileged" in settings:
        raise UsageError(f"--{ablations[0]} is for the standard and realtime settings, not the privileged one")


def show(arguments: Namespace) -> int:
    import asyncio

    from efe import pictures, workers
    from efe.sandbox import roles

    task, test = chosen_test(arguments)
    if arguments.picture and arguments.picture.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise UsageError("--picture takes a .png or .jpg file")
    instance = asyncio.run(workers.prepare(task, test))
    if arguments.picture:
        pictures.draw(arguments.picture, "start", roles.scenes(), instance.test.scene, instance.given)
    data = {"id": task.id, "setting": test.rules.setting, "seed": test.seed, "digest": test.digest}
    data |= {"instruction": instance.instruction, "spec": instance.spec}
    emit(arguments, data, instance.instruction.rstrip, "try", task.id, "--setting", test.rules.setting)
    return 0


def check(arguments: Namespace) -> int:
    import asyncio

    from efe import checking, provision

    tasks = [task for task in catalogue.select(arguments.patterns) if arguments.patterns or not task.suite.optional]
    unbuilt = provision.failures(task.suite for task in tasks)
    todo = [(task, seed) for task in tasks if task.suite.name not in unbuilt for seed in arguments.seeds]

    async def check_all() -> list[dict[str, Any]]:
        cores, done = asyncio.Semaphore(len(os.sched_getaffinity(0))), 0

        async def one(task: Entry, seed: int) -> dict[str, Any]:
            nonlocal done
            async with cores:
                result = await checking.check(task, seed)
            advance(done := done + 1, "")
            say(f"[{done}/{len(todo)}] {task.id} seed {seed}: {'ok' if result['ok'] else 'FAILED'}")
            return result

        with progress("Checks", len(todo)) as advance:
            return await asyncio.gather(*(one(task, seed) for task, seed in todo))

    found = asyncio.run(check_all())
    if arguments.cheats:
        from efe import cheats

        for (task, seed), result in zip(todo, found, strict=True):
            gains = cheats.check(task, seed)
            result["checks"] |= {name: not gain for name, gain in gains.items()}
            result["reasons"] |= {name: gain for name, gain in gains.items() if gain}
            result["ok"] = not result["reasons"]
    broken = catalogue.broken(arguments.patterns)
    found += [checking.failed_start(name, f"the task cannot be built: {why}") for name, why in broken.items()]
    found += [checking.failed_start(name, why) for name, why in unbuilt.items()]
    failed = [result for result in found if not result["ok"]]
    lines = [
        plain(f"{result['id']} seed {result['seed']}: `{name}` fails: {reason}")
        + (f"\n  record: {result['records'][name]}" if name in result["records"] else "")
        for result in failed
        for name, reason in result["reasons"].items()
    ]
    lines.append(f"{len(found) - len(failed)} of {len(found)} hold.")
    records = [result["records"][name] for result in failed for name in result["reasons"] if name in result["records"]]
    then = ["replay", records[0], "--video", "check.mp4"] if records else ["run", *arguments.patterns, "-a", "oracle"]
    then = ["check", *arguments.patterns] if failed and not records else then
    emit(arguments, found, lambda: "\n".join(lines), *then)
    return int(bool(failed))
