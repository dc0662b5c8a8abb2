"""`efe doctor`: what this machine has and lacks. It fetches the toolbox, because only trying a sandbox proves one."""

import asyncio
import os
import platform
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from efe import cache, catalogue, pictures, provision, toolbox
from efe.errors import EfeError
from efe.gateway import providers
from efe.harnesses import HARNESSES
from efe.sandbox import container
from efe_sim.rules import Limits

_NEEDED_GB = 2
_LATER = "fetched on first use"


def examine() -> list[dict[str, Any]]:
    """Findings with `name`, `ok`, `needed` and `detail`; the detail of a lack is its fix."""
    found = [_try(check.__name__.strip("_"), check) for check in (_system, _cache, _toolbox, _sandbox, _opengl)]
    more = {f"{name} suite": partial(_suite, suite) for name, suite in catalogue.suites().items()}
    more |= {f"{name} {each.version}": partial(_harness, each.entry(each.version)) for name, each in HARNESSES.items()}
    more |= {f"{name} models": partial(_provider, name) for name in providers.NAMES}
    return found + [_try(name, check) | {"needed": False} for name, check in more.items()]


def _try(name: str, check: Callable[[], str]) -> dict[str, Any]:
    try:
        return {"name": name, "ok": True, "needed": True, "detail": check()}
    except (EfeError, OSError) as error:
        return {"name": name, "ok": False, "needed": True, "detail": str(error)}


def _system() -> str:
    if platform.system() != "Linux" or not Path("/bin/bash").exists():
        raise EfeError("efe needs Linux, with bash")
    return f"Linux {platform.machine()}, {os.cpu_count()} cores"


def _cache() -> str:
    cache.root().mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=cache.root()).close()
    if (free := shutil.disk_usage(cache.root()).free >> 30) < _NEEDED_GB:
        raise EfeError(f"{cache.root()} has {free} GB free and needs {_NEEDED_GB}; EFE_CACHE moves it")
    return f"{cache.root()}, {free} GB free"


def _toolbox() -> str:
    toolbox.folder()
    return ", ".join([f"python={toolbox.PYTHON}", *toolbox.PACKAGES])


def _sandbox() -> str:
    async def start() -> None:
        async with container.kind()([], {}, Limits()):
            pass

    asyncio.run(start())
    return f"Docker, on {container.image()}" if container.environment() == "docker" else "bubblewrap, without root"


def _opengl() -> str:
    with tempfile.TemporaryDirectory() as folder:
        pictures.draw(answer := Path(folder, "driver.txt"), "driver")
        return answer.read_text()


def _suite(suite: catalogue.Suite) -> str:
    if not provision.is_built(suite):
        raise EfeError(provision.last_failure(suite) or ("optional; " * suite.optional + _LATER))
    return ""


def _harness(entry: str) -> str:
    if not (cache.root() / entry).exists():
        raise EfeError(_LATER)
    return ""


def _provider(name: str) -> str:
    return "a key is set" if providers.resolve(f"{name}/MODEL", os.environ).key else "your own endpoint, without a key"
