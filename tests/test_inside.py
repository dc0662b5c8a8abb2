"""Runs each file of tests/inside/SUITE in that suite's runtime, where the simulator can be imported."""

import subprocess
import sys
from pathlib import Path

import pytest
from conftest import clean_environment

INSIDE = Path(__file__).with_name("inside")
FILES = [
    pytest.param(
        path.parent.name, name := str(path.relative_to(INSIDE)), id=name, marks=pytest.mark.suite(path.parent.name)
    )
    for path in sorted(INSIDE.glob("*/test_*.py"))
]


@pytest.mark.parametrize(("suite", "file"), FILES)
def test_in_runtime(suite, file):
    command = [sys.executable, "-m", "efe.dev", "in", suite, "python", "-Bm", "pytest", "-qp", "no:cacheprovider", file]
    env = clean_environment(EFE_SUITES=str(INSIDE))
    done = subprocess.run(command, cwd=INSIDE, env=env, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
