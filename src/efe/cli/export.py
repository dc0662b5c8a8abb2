"""`efe export`."""

from argparse import Namespace

from efe import catalogue, export
from efe.cli.output import emit
from efe.errors import UsageError
from efe.terminal import say
from efe.trials.folder import DATASET


def write(arguments: Namespace) -> int:
    a = arguments
    tasks = [task for task in catalogue.select(a.patterns) if a.patterns or not task.suite.optional]
    if skipped := sum(bool(task.cases) for task in tasks):
        say(f"Skipping {skipped} tasks whose answer is a controller: only `efe run` can grade those.")
    tests = [
        (task, task.test(setting, a.seed))
        for task in tasks
        for setting in task.settings
        if not task.cases and setting in (a.setting or task.settings)
    ]
    if not tests:
        raise UsageError("no test is left to export; `efe list --json` shows what each task has")
    versions, registry = export.write(a.output, tests, a.image_prefix), a.output.resolve() / export.REGISTRY
    text = f"{len(tests)} tests are in {a.output}. Run them with Harbor, and then report on its job:\n\n"
    text += f"  HARBOR_TELEMETRY=0 harbor run -d {DATASET}@all --registry-path {registry} -a HARNESS -m MODEL"
    emit(a, {"registry": str(registry), "versions": versions}, lambda: text, "report", "jobs")
    return 0
