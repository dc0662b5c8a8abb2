"""The harnesses that efe installs into the cache, each from its makers' own package."""

import os
import platform
import re
import shutil
import tarfile
from collections.abc import Callable
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from efe import cache, runtimes, toolbox
from efe.errors import UsageError
from efe.terminal import working

FOLDER = Path("/opt/harness")  # In the sandbox.
_CPU = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
_CODEX = f"vendor/{platform.machine()}-unknown-linux-musl"
_MINI_SWE_AGENT = f"""\
#!{FOLDER}/python/bin/python -I
import os, sys
sys.path.insert(0, "{FOLDER}/site")
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
from minisweagent.run.mini import app
app()
"""


@dataclass(frozen=True)
class Harness:
    name: str
    version: str
    install: Callable[[str, Path], None]  # Makes this folder hold this version.
    programs: tuple[str, ...] = ("bin",)  # Folders in it that go on the PATH.

    def entry(self, version: str) -> str:
        return f"harnesses/{self.name}-{version}"

    def folder(self, version: str) -> Path:
        if not re.fullmatch(r"\d+\.\d+\.\d+[\w.-]*", version):
            raise UsageError(f"{self.name}'s version must be exact, such as {self.version}")

        def build(folder: Path) -> None:
            with working(f"Installing {self.name} {version} (once)"):
                self.install(version, folder / "package")

        return cache.built(self.entry(version), build) / "package"


def _codex(version: str, folder: Path) -> None:
    _unpack(f"@openai/codex@{version}-linux-{_CPU}", folder)


def _claude_code(version: str, folder: Path) -> None:
    _unpack(f"@anthropic-ai/claude-code-linux-{_CPU}@{version}", folder)


def _gemini_cli(version: str, folder: Path) -> None:
    _unpack(f"@google/gemini-cli@{version}", folder)
    toolbox.install(["nodejs=26"], folder / "node", FOLDER / "node")
    _program(folder / "bin/gemini", f'#!/bin/sh\nexec {FOLDER}/node/bin/node {FOLDER}/bundle/gemini.js "$@"\n')


def _mini_swe_agent(version: str, folder: Path) -> None:
    """With the extras that Harbor installs it with, and a Python of its own, since a port's sandbox has an older."""
    toolbox.install([f"python={toolbox.PYTHON}"], folder / "python", FOLDER / "python")
    wanted = [f"mini-swe-agent=={version}", f"litellm[mcp]=={metadata.version('litellm')}", "orjson", "fastapi"]
    runtimes.install(wanted, folder / "site", dependencies=True)
    toolbox.compile_python(folder, FOLDER, toolbox.folder())
    _program(folder / "bin/mini-swe-agent", _MINI_SWE_AGENT)


HARNESSES = {
    harness.name: harness
    for harness in (
        Harness("codex", "0.182.0", _codex, (f"{_CODEX}/bin", f"{_CODEX}/codex-path")),
        Harness("claude-code", "2.1.361", _claude_code, (".",)),
        Harness("gemini-cli", "0.72.0", _gemini_cli),
        Harness("mini-swe-agent", "3.1.0", _mini_swe_agent),
    )
}


def _program(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


def _unpack(package: str, folder: Path) -> None:
    """An npm package's files all lie in one folder, `package`."""
    packed = _npm("pack", "--loglevel=error", package, cwd=folder.parent)
    with tarfile.open(archive := folder.parent / packed.split()[-1]) as tar:
        tar.extractall(folder.parent, filter="data")
    archive.unlink()


def _npm(*words: str, cwd: Path) -> str:
    """The user's own npm, with its registry setting; or conda-forge's if there is none."""
    path = os.environ.get("PATH", os.defpath)
    if not shutil.which("npm"):
        path = f"{cache.built('node-26', lambda folder: toolbox.install(['nodejs=26'], folder))}/bin:{path}"
    env = {**os.environ, "PATH": path, "npm_config_update_notifier": "false", "npm_config_cache": str(cwd / "npm")}
    printed = cache.run(f"fetch {words[-1]}", ["npm", *words], env, cwd)
    shutil.rmtree(cwd / "npm", ignore_errors=True)
    return printed
