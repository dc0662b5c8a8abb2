"""`efe new`, `rehearse` and `test`: for those who write a suite."""

import asyncio
import json
import re
import shutil
import tempfile
from argparse import Namespace
from pathlib import Path
from string import Template
from typing import Any

from efe import catalogue
from efe.cli.output import emit
from efe.errors import UsageError, unknown
from efe.terminal import plain, say

_TEMPLATE = Path(__file__).parent.parent / "template"


def new(arguments: Namespace) -> int:
    folder = arguments.folder
    name = folder.resolve().name
    if not re.fullmatch(catalogue.SUITE_NAME, name):
        raise UsageError(f"{name!r} cannot name a suite: begin with a letter, and use a-z, digits, - and _")
    if name in catalogue.suites():
        raise UsageError(f"there is a suite named {name} already, in {catalogue.suites()[name].folder}")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} exists and is not an empty folder; choose another name")
    values = {"name": name, "package": "efe_suite_" + name.replace("-", "_")}
    written = []
    for source in sorted(_TEMPLATE.rglob("*.in")):
        written.append(target := folder / source.relative_to(_TEMPLATE).with_suffix(""))
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(Template(source.read_text()).substitute(values))
    data = {"suite": name, "files": list(map(str, written))}
    emit(arguments, data, lambda: "\n".join(f"Wrote {path}" for path in written), "check", name, "--suite-dir", folder)
    return 0


def rehearse(arguments: Namespace) -> int:
    from efe import workers

    task, found = catalogue.one(arguments.task), []
    if not task.has_reference:
        raise UsageError(f"{task.id} has no reference; write `solve` in {task.suite.sealed / task.module}.py")
    arguments.output.mkdir(parents=True, exist_ok=True)
    for seed in arguments.seeds:
        with tempfile.TemporaryDirectory() as out:
            job = json.dumps([task.test(seed=seed).dumps(), seed == arguments.seeds[0]])
            result = asyncio.run(workers.work(task.suite, "rehearse", job, Path(out))) | {"seed": seed, "picture": None}
            for drawn in sorted(Path(out).glob("*.png")):  # The task's own pictures, and last the film strip.
                picture = arguments.output / drawn.name.replace("rehearsal", f"{task.id.partition('/')[2]}-{seed}", 1)
                result["picture"] = str(shutil.copyfile(drawn, picture))
        say(_outcome(result))
        found.append(result)
    passed = sum(result["reward"] for result in found)
    emit(arguments, found, lambda: f"{passed} of {len(found)} pass.", "check", task.id)
    return int(passed < len(found))


def _outcome(result: dict[str, Any]) -> str:
    why = result["error"] or f"{result['end_reason']} {result['detail']}"
    how = f"passes in {result['steps']} steps" if result["reward"] else f"fails at {result['failed_stage']!r}: {why}"
    return plain(f"seed {result['seed']} {how}" + (f"; see {result['picture']}" if result["picture"] else ""))


def test(arguments: Namespace) -> int:
    from efe.dev import run_in

    if (name := arguments.suite.rstrip("/")) not in catalogue.suites():
        raise unknown("suite", name, catalogue.suites())
    if not (folder := (suite := catalogue.suites()[name]).folder / "tests").is_dir():
        raise UsageError(f"there is no folder {folder}")
    command = ["python", "-Bm", "pytest", "-qp", "no:cacheprovider", "-Wignore:Attaching a spec", *arguments.command]
    passed = not asyncio.run(run_in(suite, folder, command, output=2))
    emit(arguments, {"suite": name, "ok": passed}, lambda: "passed" if passed else "FAILED", "check", name)
    return int(not passed)
