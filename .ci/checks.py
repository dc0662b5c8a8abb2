"""Runs `efe check` on the tasks that the last commits touched, and on a sample of the rest that moves each commit."""

import os
import random
import runpy
import subprocess
import sys
from pathlib import Path

from efe import catalogue

MOST_CHANGED, OTHERS = 12, 4


def git(*words: str) -> str:
    return subprocess.run(["git", *words], capture_output=True, text=True).stdout


def touched(task: catalogue.Entry, changed: set[Path]) -> bool:
    """Its own module changed, or a file of its suite that is no other family's module."""
    folders = (task.suite.folder, task.suite.sealed)
    others = {other.module for other in task.suite.tasks} - {task.module}
    return any(path.is_relative_to(folder) and path.stem not in others for path in changed for folder in folders)


if __name__ == "__main__":
    runpy.run_path("tests/libero_assets.py")["provide"]()
    base = os.environ.get("CI_BASE", "HEAD~1")
    changed = {Path(name).resolve() for name in git("diff", "--name-only", "-z", base).split("\0") if name}
    tasks = list(catalogue.everything())
    random.Random(git("rev-parse", "HEAD")).shuffle(tasks)
    first = [task.id for task in tasks if touched(task, changed)]
    if len(first) > MOST_CHANGED:
        print(f"{len(first)} tasks changed; checking {MOST_CHANGED}. `efe check` checks them all.")
    first = first[:MOST_CHANGED]
    rest = [task.id for task in tasks if task.id not in first and not task.suite.optional][:OTHERS]
    status = subprocess.call([sys.executable, "-m", "efe", "check", *first, *rest])
    # The tests skip an optional suite until it has been built, which checking one of its tasks has just done.
    if optional := {task.suite.name for task in tasks if task.id in first and task.suite.optional}:
        files = ["tests/test_inside.py", "tests/test_catalogue.py"]
        status |= subprocess.call([sys.executable, "-m", "pytest", *files, "-k", " or ".join(sorted(optional))])
    sys.exit(status)
