"""Runs `efe check` on the tasks that the last commits touched, and on a sample of the rest that moves each commit."""

import itertools
import runpy
import subprocess
import sys
import time
from pathlib import Path

from efe import catalogue

MOST_CHANGED, OTHERS, SECONDS = 12, 4, 360


def touched(task: catalogue.Entry, changed: set[Path]) -> bool:
    """Its own module changed, or a file of its suite that is no other family's module."""
    folders = (task.suite.folder, task.suite.sealed)
    others = {other.module for other in task.suite.tasks} - {task.module}
    return any(path.is_relative_to(folder) and path.stem not in others for path in changed for folder in folders)


if __name__ == "__main__":
    runpy.run_path("tests/libero_assets.py")["provide"]()
    sample = runpy.run_path("tests/sample.py")
    changed, tasks = sample["changed"](), sample["shuffled"](catalogue.everything())
    first = [task for task in tasks if touched(task, changed)][:MOST_CHANGED]
    chosen = first + [task for task in tasks if task not in first and not task.suite.optional][:OTHERS]
    status, checked, deadline = 0, [], time.monotonic() + SECONDS
    for pair in itertools.batched(chosen, 2, strict=False):
        if time.monotonic() < deadline:
            status |= subprocess.call([sys.executable, "-m", "efe", "check", *(task.id for task in pair)])
            checked += pair
    print(f"Checked {len(checked)} of {len(tasks)} tasks. `efe check` checks them all.")
    # The tests skip an optional suite until it has been built, which checking one of its tasks has just done.
    if optional := {task.suite.name for task in checked if task.suite.optional}:
        files = ["tests/test_inside.py", "tests/test_catalogue.py"]
        status |= subprocess.call([sys.executable, "-m", "pytest", *files, "-k", " or ".join(sorted(optional))])
    sys.exit(status)
