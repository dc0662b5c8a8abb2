"""`efe export`: task folders, image recipes and a registry file, for Harbor alone to run under Docker."""

import asyncio
import os
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from efe import __version__, cache, provision, results, toolbox, workers
from efe.catalogue import Entry, Suite
from efe.errors import UsageError
from efe.sandbox import container, roles
from efe.sandbox.roles import Role
from efe.terminal import progress
from efe.trials import folder as task_folder
from efe.trials.folder import DATASET, SIMULATOR
from efe_client.link import SOCKET
from efe_sim.control import CONTROL_SOCKET
from efe_sim.render.store import MOUNTED_STORE, Store
from efe_sim.rules import GIVEN, RECORD_FILE, TEST_FILE, Test

REGISTRY = "registry.json"
_RECIPE = f"""\
ARG BASE
FROM $BASE
COPY base {toolbox.INSIDE}/base
COPY site {toolbox.INSIDE}/site
ARG LAYER
COPY layers/$LAYER {toolbox.INSIDE}
RUN mkdir -p /app/output /home/agent {RECORD_FILE.parent} {Path(SOCKET).parent} {MOUNTED_STORE}
WORKDIR /app
"""
_FURNISH = f"cp -r /{GIVEN}/. /app && touch /tmp/furnished && exec sleep infinity"
_READY = "test -e /tmp/furnished"


def write(folder: Path, tests: Sequence[tuple[Entry, Test]], prefix: str) -> dict[str, list[str]]:
    """Returns the names of the task folders in each of the dataset's versions."""
    folder = folder.resolve()
    if folder.exists() and any(folder.iterdir()) and not (folder / "images/compose.yaml").exists():
        raise UsageError(f"{folder} holds other files and is not an export; choose another folder with -o")
    for suite in dict.fromkeys(task.suite for task, _ in tests):
        provision.build(suite)
    images = _Images(folder / "images", prefix)
    asyncio.run(_write_tasks(folder, tests, images))

    core = [_name(task, test) for task, test in tests if task.core and test.rules.setting == task.default_setting]
    versions = {__version__: core, "all": [_name(task, test) for task, test in tests]}
    about = {__version__: "The core set, each task in its default setting", "all": "Every test"}
    datasets = [
        {
            "name": DATASET,
            "version": version,
            "description": about[version],
            # Harbor takes a relative path from its working folder.
            "tasks": [{"name": name, "path": str(folder / "tasks" / name)} for name in names],
        }
        for version, names in versions.items()
        if names
    ]
    cache.write_json(folder / REGISTRY, datasets)
    return versions


def _name(task: Entry, test: Test) -> str:
    return f"{task.alias(test.digest)}.{test.rules.setting}"


async def _write_tasks(folder: Path, tests: Sequence[tuple[Entry, Test]], images: _Images) -> None:
    cores, done = asyncio.Semaphore(len(os.sched_getaffinity(0))), 0

    async def one(task: Entry, test: Test) -> None:
        nonlocal done
        async with cores:
            instance = await workers.prepare(task, test)
            solution = await workers.reference_rows(task, test) if task.has_reference else None
        Store(folder / results.SCENES).copy(instance.test.scene, Store(roles.scenes()))
        shutil.rmtree(path := folder / "tasks" / _name(task, test), ignore_errors=True)
        # A start hash is compared on one machine only.
        portable = replace(instance, test=replace(instance.test, start_hash=""))
        task_folder.write(path, portable, solution, _services(task.suite, test, images))
        (path / "environment" / GIVEN / "instruction.md").write_text(instance.instruction)
        advance(done := done + 1, task.id)

    with progress("Exporting", len(tests)) as advance:
        await asyncio.gather(*(one(task, test) for task, test in tests))


def _services(suite: Suite, test: Test, images: _Images) -> task_folder.Services:
    """The agent has the network, since Harbor's harnesses call their providers themselves. The others have none."""
    told, robot = f"./{TEST_FILE.name}:{TEST_FILE}:ro", f"robot:{Path(SOCKET).parent}"
    trusted = images.service(Role.TRUSTED, suite) | {"network_mode": "none"}
    verifier = trusted | {"volumes": [told, "./test.sh:/tests/test.sh"]}
    furnished = {"command": ["sh", "-c", _FURNISH], "healthcheck": _health(_READY)}
    if test.rules.setting == "privileged":
        agent = images.service(Role.PRIVILEGED_AGENT, suite) | {"volumes": [told, f"./{GIVEN}:/{GIVEN}:ro"]}
        return task_folder.Services({"main": agent | furnished}, verifier)
    agent = images.service(Role.AGENT, suite) | {"volumes": [f"{robot}:ro", f"./{GIVEN}:/{GIVEN}:ro"], "cpu_shares": 2}
    simulator = trusted | {
        # The service ends when it is sealed, and Harbor then copies the record from a container that must be running.
        "command": ["sh", "-c", "python -m efe_sim.service --unattended && exec sleep infinity"],
        "volumes": [told, robot],
        "healthcheck": _health(f"test -S {CONTROL_SOCKET}"),
    }
    return task_folder.Services({"main": agent | furnished, SIMULATOR: simulator}, verifier)


def _health(command: str) -> dict[str, Any]:
    return {"test": ["CMD-SHELL", command], "interval": "500ms", "retries": 600}


class _Images:
    """A recipe for each runtime. Each role of each suite is a thin layer on it, with what that role may see."""

    def __init__(self, folder: Path, prefix: str) -> None:
        self._folder, self._prefix = folder, prefix
        self._made: dict[str, dict[str, Any]] = {}
        folder.mkdir(parents=True, exist_ok=True)
        self._list()

    def service(self, role: Role, suite: Suite) -> dict[str, Any]:
        runtime = roles.runtime(role, suite)
        given = [mount for mount in roles.visible(role, suite) if not mount.writable]
        name = "agent" if role == Role.AGENT else f"{suite.name}-{role.value.split()[0]}"
        version = cache.key(
            _RECIPE,
            container.image(),
            toolbox.entry(runtime.python),
            [m.source.relative_to(cache.root()) for m in given],
        )
        context, layer = self._folder / Path(runtime.entry).name, f"{name}-{version}"
        if name not in self._made:
            _link(toolbox.folder(runtime.python), context / "base")
            for mount in given:
                inside = mount.target.relative_to(toolbox.INSIDE)
                _link(mount.source, context / inside if inside.name == "site" else context / "layers" / layer / inside)
            (context / "Dockerfile").write_text(_RECIPE)
            build = {"context": f"../images/{context.name}", "args": {"BASE": container.image(), "LAYER": layer}}
            self._made[name] = {"image": f"{self._prefix}{name}:{version}", "build": build}
            self._list()
        made = self._made[name]
        return made | {
            "build": made["build"] | {"context": f"../../{made['build']['context']}"},
            "pull_policy": "missing" if "/" in self._prefix else "never",
            "environment": roles.variables(role, suite),
            "init": True,
            "stop_grace_period": "0s",
        }

    def _list(self) -> None:
        (self._folder / "compose.yaml").write_text(yaml.safe_dump({"services": self._made}))


def _link(source: Path, target: Path) -> None:
    """A copy that takes no room, if it is on the cache's file system."""
    if not target.exists():
        shutil.rmtree(partial := target.with_name(target.name + ".partial"), ignore_errors=True)
        partial.mkdir(parents=True)
        copy = os.link if partial.stat().st_dev == source.stat().st_dev else shutil.copy2
        shutil.copytree(source, partial, symlinks=True, copy_function=copy, dirs_exist_ok=True)
        partial.rename(target)
