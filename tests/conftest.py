import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import libero_assets
import pytest
import sample

from efe import catalogue, provision

SOURCE = Path(__file__).parent.parent / "src"
# No key of the machine's reaches a test. These are what fetching packages needs.
PASSED_ON = (
    "PATH",
    "HOME",
    "LANG",
    "TMPDIR",
    "EFE_CACHE",
    "EFE_DOCKER_IMAGE",
    "DOCKER_",
    libero_assets.VARIABLE,
    "XDG_CACHE_HOME",
    "SSL_CERT",
    "NODE_EXTRA_CA",
    "PIP_",
    "UV_",
)
libero_assets.provide()


def clean_environment(**more):
    kept = {name: value for name, value in os.environ.items() if name.startswith(PASSED_ON)}
    return {**kept, "PYTHONPATH": str(SOURCE), **more}


def edited_source(folder, *edits):
    """The variables that run a copy of the source, with each (file, old, new) edit made."""
    shutil.copytree(SOURCE, folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file, old, new in edits:
        text = (folder / file).read_text()
        assert old in text, f"{file} no longer has {old!r}"
        (folder / file).write_text(text.replace(old, new))
    return {"PYTHONPATH": str(folder)}


@pytest.fixture(autouse=True)
def skip_other_suites(request):
    """For a test that is marked with its suite. An optional suite is never fetched: any command that names it does."""
    if not (mark := request.node.get_closest_marker("suite")):
        return
    (name,) = mark.args
    if (suite := catalogue.suites().get(name)) and suite.optional and not provision.is_built(suite):
        pytest.skip(f"{name} is optional, and has not been built")
    if not request.config.option.keyword and name not in sample.suites():
        pytest.skip(f"{name} is not in this commit's sample; `-k {name}` runs its tests")


class Efe:
    """The product's command line, in a folder of the test's own."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *words, status=0, env=None, **options):
        command = [sys.executable, "-m", "efe", *map(str, words)]
        options.setdefault("input", "")
        environment = clean_environment(**(env or {}))
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True, **options)
        assert status is None or done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, command, *words, **options):
        return json.loads(self(command, "--json", *words, **options).stdout.splitlines()[-1])

    def sit(self, script, *words, task="metaworld/push", setting="standard", **options):
        """Sit a task with a Python script as the agent. Returns the trial, with what the script printed."""
        done = self(
            "try",
            task,
            "--json",
            "--setting",
            setting,
            *words,
            "--",
            "python",
            "-c",
            textwrap.dedent(script),
            **options,
        )
        *printed, last = done.stdout.splitlines()
        return json.loads(last) | {"printed": "\n".join(printed).strip(), "errors": done.stderr}


@pytest.fixture
def efe(tmp_path):
    return Efe(tmp_path)
