"""Runs each file of tests/inside/SUITE in that suite's runtime, where the simulator can be imported."""

import subprocess
import sys
from pathlib import Path

import pytest
from conftest import clean_environment, skip_unless_built

INSIDE = Path(__file__).with_name("inside")


@pytest.mark.parametrize("file", sorted(str(path.relative_to(INSIDE)) for path in INSIDE.glob("*/test_*.py")))
def test_in_runtime(file):
    skip_unless_built(suite := file.partition("/")[0])
    command = [sys.executable, "-m", "efe.dev", "in", suite, "python", "-Bm", "pytest", "-qp", "no:cacheprovider", file]
    env = clean_environment(EFE_SUITES=str(INSIDE))
    done = subprocess.run(command, cwd=INSIDE, env=env, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
