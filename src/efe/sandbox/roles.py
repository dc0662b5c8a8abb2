"""Who gets which code and packages. This is the table that keeps answers from agents."""

import platform
import shutil
from enum import Enum
from pathlib import Path

from efe import cache, models, provision, runtimes, toolbox
from efe.catalogue import Suite, fingerprint, package
from efe.errors import EfeError
from efe.sandbox import container
from efe.sandbox.box import HOME, Sandbox
from efe.sandbox.mounts import Mount
from efe.toolbox import INSIDE
from efe_client.link import SIMULATOR_VARIABLE, SOCKET_VARIABLE
from efe_sim.render.store import MOUNTED_STORE
from efe_sim.rules import Limits

_ROBOT_COMMAND = f"""\
#!{INSIDE}/base/bin/python -IS
import sys
sys.path.insert(0, "{INSIDE}/code")
from efe_client.cli import main
sys.exit(main())
"""


class Role(Enum):
    AGENT = "agent"  # The client alone.
    PRIVILEGED_AGENT = "privileged agent"  # Also the simulator, and the public part of its own suite.
    TRUSTED = "trusted"  # The simulator's service, the verifier, references and checks: everything.


def scenes() -> Path:
    """The cache's store of scenes."""
    folder = cache.root() / "scenes"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def files(role: Role, suite: Suite) -> dict[str, Path]:
    chosen = dict(package("efe_client"))
    if role != Role.AGENT:
        chosen |= suite.public_files
    if role == Role.TRUSTED:
        chosen |= suite.sealed_files
    return chosen


def runtime(role: Role, suite: Suite) -> runtimes.Runtime:
    return runtimes.get(runtimes.CLIENT) if role == Role.AGENT else suite.runtime


def visible(role: Role, suite: Suite) -> list[Mount]:
    """What a role is given, built now if it has not been."""
    provision.build(suite)
    built, code = runtime(role, suite).folder(), _staged(files(role, suite), runtime(role, suite).python)
    given = [Mount(code, INSIDE / "code"), Mount(built / "site", INSIDE / "site")]
    if role != Role.AGENT:
        given += [Mount(models.folder(name), INSIDE / "models" / name) for name in suite.models]
    if role == Role.TRUSTED:
        given += [Mount(built / "withheld", INSIDE / "withheld"), Mount(scenes(), MOUNTED_STORE, writable=True)]
    return given


def sandbox(role: Role, suite: Suite, *more: Mount, limits: Limits | None = None) -> Sandbox:
    limits = None if role == Role.TRUSTED else limits or Limits()
    return container.kind()([*visible(role, suite), *more], variables(role, suite), limits, runtime(role, suite).python)


def variables(role: Role, suite: Suite) -> dict[str, str]:
    env = {
        "PATH": f"{INSIDE}/code/bin:{INSIDE}/base/bin:{HOME}/.local/bin:/usr/bin:/bin:/usr/sbin:/sbin",
        "HOME": HOME,
        "USER": "agent",
        "SHELL": "/bin/bash",
        "LANG": "C.UTF-8",
    }
    if role != Role.AGENT:
        env |= toolbox.graphics(INSIDE / "base") | suite.runtime.variables
    if role == Role.PRIVILEGED_AGENT:
        env |= {SIMULATOR_VARIABLE: "efe_sim.local", SOCKET_VARIABLE: "/tmp/robot.sock", "MUJOCO_GL": "egl"}
    if role == Role.TRUSTED:
        env |= {"MUJOCO_GL": "disable", "OPENBLAS_NUM_THREADS": "1", "PYTHONHASHSEED": "0", "PYTHONSAFEPATH": "1"}
    return env


def _staged(chosen: dict[str, Path], python: str) -> Path:
    """A copy of exactly these source files, so that nothing that lies beside them comes along."""

    def stage(folder: Path) -> None:
        for name, path in chosen.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)
        (folder / "bin").mkdir()
        (folder / "bin/robot").write_text(_ROBOT_COMMAND)
        (folder / "bin/robot").chmod(0o755)
        toolbox.compile_python(folder, INSIDE / "code", toolbox.folder(python))

    return cache.built(f"code/{cache.key(fingerprint(chosen), _ROBOT_COMMAND, python)}", stage)


async def prove(suite: Suite) -> None:
    """Raise unless a sandbox starts and can draw. Drawing is tried once for each runtime and machine."""
    drawn = cache.root() / f"{suite.runtime.entry}.{cache.key(toolbox.entry(), platform.node())}.drawn"
    async with container.kind()([], {}, Limits()):
        pass
    if not drawn.exists():
        async with sandbox(Role.TRUSTED, suite) as box:
            output = await box.capture(["python", "-c", "from efe_sim.render.renderer import context; context()"])
            if output.code:
                base = toolbox.folder(suite.runtime.python)
                raise EfeError(f"OpenGL does not work ({output.last_line}); delete {base} to fetch Mesa again")
            drawn.touch()
