"""Sets efe up in this folder, from any Python 3 with pip and without root, then does one thing.

python3 start.py demo              sit three tasks with the reference agent; ends in a report and a video
python3 start.py test [ARG...]     run the tests; the arguments go to pytest
python3 start.py setup             only set up; the command is then .venv/bin/efe
"""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOOLS, BIN = HERE / ".tools", HERE / ".venv/bin"
DEMO_TASKS = ["metaworld/pick-place", "metaworld/hammer", "metaworld/door-open"]
FETCH_PYTHON = """
import asyncio, sys, rattler
async def main():
    records = await rattler.solve(["conda-forge"], ["python=3.14"], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, sys.argv[1], show_progress=False)
asyncio.run(main())
"""


def run(*command: str | Path, env: dict[str, str] | None = None) -> None:
    if status := subprocess.call(command, cwd=HERE, env={**os.environ, **(env or {})}):
        sys.exit(status)


def tool(requirement: str, name: str) -> Path:
    """A package, installed by this Python's pip into a folder of its own."""
    folder = TOOLS / name
    if not (folder / "whole").exists():
        run(
            sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--no-user", "--target", folder, requirement
        )
        (folder / "whole").touch()
    return folder


def python() -> str | Path:
    """This Python if efe's dependencies have wheels for it; otherwise conda-forge's 3.14."""
    if sys.version_info[:2] == (3, 14):
        return sys.executable
    run(sys.executable, "-c", FETCH_PYTHON, TOOLS / "python", env={"PYTHONPATH": str(tool("py-rattler", "rattler"))})
    return TOOLS / "python/bin/python"


def set_up() -> None:
    stamp = BIN.parent / ("set-up-" + hashlib.sha256(bytes(HERE) + (HERE / "pyproject.toml").read_bytes()).hexdigest())
    if stamp.exists():
        return
    print("Setting efe up in .venv (once) ...", file=sys.stderr, flush=True)
    uv = tool("uv>=0.14,<0.15", "uv") / "bin/uv"
    setting = subprocess.run([sys.executable, "-m", "pip", "config", "get", "global.index-url"], capture_output=True)
    index = os.environ.get("UV_INDEX_URL") or os.environ.get("PIP_INDEX_URL") or setting.stdout.decode().strip()
    run(uv, "venv", "--quiet", "--clear", "--python", python(), BIN.parent)
    install = ["pip", "install", "--quiet", "--compile-bytecode", "--editable", ".", "--group", "dev"]
    run(uv, *install, "--python", BIN / "python", env={"UV_INDEX_URL": index} if index else {})
    stamp.touch()


def demo() -> None:
    job = HERE / "jobs" / time.strftime("demo-%Y%m%d-%H%M%S")
    run(BIN / "efe", "run", *DEMO_TASKS, "-a", "oracle", "--setting", "standard", "--setting", "privileged", "-o", job)
    run(BIN / "efe", "replay", job / "metaworld.hammer__standard__seed0__1", "--video", job / "hammer.mp4")


if __name__ == "__main__":
    verb = sys.argv[1] if sys.argv[1:] else ""
    if verb not in ("demo", "test", "setup"):
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    set_up()
    if verb == "demo":
        demo()
    elif verb == "test":
        run(BIN / "python", "-m", "pytest", "-n", "auto", "--maxprocesses", "4", *sys.argv[2:])
