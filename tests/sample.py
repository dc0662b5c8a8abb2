"""Which suites a plain run of the tests covers. All of them would take too long; `-k` chooses freely."""

import os
import random
import subprocess
from functools import cache
from pathlib import Path

from efe import catalogue

ROOT = Path(__file__).resolve().parent.parent
ALWAYS, MORE = {"metaworld", "library"}, 1


def git(*words):
    return subprocess.run(["git", *words], cwd=ROOT, capture_output=True, text=True).stdout


def changed():
    """The files that differ from `CI_BASE`, by default the last commit but one."""
    names = git("diff", "--name-only", "-z", os.environ.get("CI_BASE", "HEAD~1")).split("\0")
    return {ROOT / name for name in names if name}


def shuffled(items):
    """In an order that moves with each commit."""
    return random.Random(git("rev-parse", "HEAD")).sample(list(items), len(items))


@cache
def suites():
    """Those that changed come first."""
    paths, homes = changed(), {"cluster": [ROOT / "src/efe/cluster"]}  # Ray's test takes as long as a suite's.
    for name, suite in catalogue.suites().items():
        homes[name] = [suite.folder, suite.sealed, ROOT / "tests/inside" / name]

    def untouched(name):
        return not any(path.is_relative_to(folder) for path in paths for folder in homes[name])

    return ALWAYS | set(sorted(shuffled(sorted(homes.keys() - ALWAYS)), key=untouched)[:MORE])
