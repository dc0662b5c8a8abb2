"""Who sits the exam: what identifies an agent, and what its sandbox needs."""

import hashlib
import os
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from efe import __version__, cache, harnesses
from efe.catalogue import PACKAGES, Entry, sources
from efe.errors import UsageError
from efe.gateway import providers
from efe.gateway.ledger import Budget
from efe.gateway.providers import Provider
from efe.harnesses import HARNESSES
from efe.results import JOB_FILE
from efe.sandbox import mounts
from efe.sandbox.mounts import Mount

BUILT_IN = ("oracle", "nop", "sensor", "obey", "decline")
OWN_FOLDER = Path("/agent")
_NO_BUDGET = Budget()


@dataclass(frozen=True)
class Agent:
    harness: str
    version: str = __version__
    model: str | None = None
    effort: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    command: str | None = None  # A user's own harness.
    setup: str | None = None
    folder: Path | None = None
    env: dict[str, str] = field(default_factory=dict, repr=False)
    providers: tuple[Provider, ...] = ()  # The model's, and then those of the models that it may also call.
    budget: Budget = _NO_BUDGET
    interactive: bool = False  # The command has the user's own standard input and output.
    workspace: Path | None = None
    host: dict[str, str] = field(default_factory=lambda: dict(os.environ), repr=False)  # Never for a sandbox.

    @property
    def provider(self) -> Provider | None:
        return next(iter(self.providers), None)

    @property
    def identity(self) -> dict[str, Any]:
        """Results of agents that differ in any of this are never pooled. Variables may be secret, so are hashed."""
        own: dict[str, Any] = {"command": self.command, "setup": self.setup, "env": self.env and cache.key(self.env)}
        own |= asdict(self.budget) | {"allow_model": [f"{p.name}/{p.model}" for p in self.providers[1:]]}
        options = self.options | {name: value for name, value in own.items() if value}
        return {
            "harness": self.harness,
            "version": self.version,
            "model": self.model,
            "effort": self.effort,
            "options": options,
        }

    @property
    def label(self) -> str:
        versioned = self.harness if self.harness in BUILT_IN or self.command else f"{self.harness}@{self.version}"
        options = self.identity["options"]
        return " ".join(filter(None, [versioned, self.model, self.effort, options and f"#{cache.key(options)[:6]}"]))

    @property
    def slug(self) -> str:
        return re.sub(r"[^\w.]+", "-", self.label).strip("-")

    def can_sit(self, task: Entry) -> bool:
        if self.command:
            return True
        needs = {"oracle": task.has_reference, "sensor": task.sensor_solution, "obey": task.pair, "decline": task.pair}
        return bool(needs.get(self.harness, True))

    def mounts(self, task: Entry, job: Path) -> list[Mount]:
        """Installs the harness if need be."""
        given = self.own_mounts(job, task.suite.folder, task.suite.sealed)
        if self._fetched:
            given.append(Mount(HARNESSES[self.harness].folder(self.version), harnesses.FOLDER))
        if not self.command and self.harness == "sensor" and task.sensor_solution:
            given.append(Mount(task.sensor_solution.parent, OWN_FOLDER))
        return given

    def own_mounts(self, *hidden: Path) -> list[Mount]:
        """The user's folders."""
        masked = mounts.answers(*hidden, Path("jobs"))
        given = [Mount(self.folder, OWN_FOLDER, masked=masked)] if self.folder else []
        if self.workspace:
            given.append(Mount(self.workspace, Path("/app"), writable=True, masked=masked))
        return given

    def variables(self, path: str) -> dict[str, str]:
        """What it adds to the sandbox's environment, whose PATH is given."""
        fetched = [harnesses.FOLDER / p for p in HARNESSES[self.harness].programs] if self._fetched else []
        own = [OWN_FOLDER / p for p in (".", "bin", "node_modules/.bin") if self.folder and (self.folder / p).is_dir()]
        folders = [*fetched, *own, path] if self.installed else [path, *own]
        named = {"EFE_MODEL": self.provider and self.provider.model, "EFE_EFFORT": self.effort}
        told = {name: value for name, value in named.items() if value and self.command}
        return {"PATH": ":".join(map(str, folders))} | told | self.env

    @property
    def installed(self) -> bool:
        """Whether one of Harbor's adapters runs it."""
        return not self.command and self.harness not in BUILT_IN

    @property
    def _fetched(self) -> bool:
        return self.installed and not self.folder


def choose(
    name: str | None,
    model: str | None,
    effort: str | None,
    options: Sequence[str],
    command: str | None,
    setup: str | None,
    folder: Path | None,
    env: Sequence[str],
    dry_run: bool = False,
    more_models: Sequence[str] = (),
    budget: Budget = _NO_BUDGET,
) -> Agent:
    """An agent from the command line's words, with everything checked that can be before a trial starts."""
    variables, settings = _pairs("--agent-env", env), _pairs("--ak", options)
    folder = folder and shareable("--agent-dir", folder)
    if not model and (more_models or budget != _NO_BUDGET):
        raise UsageError("--allow-model, --max-tokens and --max-trial-cost go with -m")
    if not command and name is None:
        raise UsageError(f"name an agent with -a ({', '.join([*HARNESSES, *BUILT_IN])}), or your own with --agent-cmd")
    if command and (name in (*BUILT_IN, *HARNESSES) or settings):
        raise UsageError("with --agent-cmd, -a can only give your harness a name of its own, and --ak does not apply")
    if setup and not command:
        raise UsageError("--agent-setup goes with --agent-cmd")
    if name in BUILT_IN:
        if model or effort or settings or folder:
            raise UsageError(f"{name} uses no model, so takes no -m, --effort, --ak or --agent-dir")
        return Agent(name, env=variables)

    chosen = _providers([model, *sorted(set(more_models) - {model})] if model else [], dry_run)
    files = {"files": _contents(folder)} if command and folder else {}
    agent = Agent(name or "custom", "", model, effort, files, command, setup, folder, variables, chosen, budget)
    return agent if command else _in_harness(agent, settings)


def _contents(folder: Path) -> str:
    """A hash of a harness's own files, which stands for its version. Jobs kept beside it are no part of it."""
    hashes = {}
    for name, path in sources(folder, [found.parent for found in folder.rglob(JOB_FILE)]).items():
        if path.is_file():
            with path.open("rb") as file:
                hashes[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return cache.key(hashes)


def _providers(models: list[str], keyless: bool) -> tuple[Provider, ...]:
    chosen = tuple(providers.resolve(model, os.environ, keyless) for model in models)
    if len({provider.model for provider in chosen}) < len(chosen):
        raise UsageError("--allow-model names the same model at two providers, which a call could not tell apart")
    return chosen


def _in_harness(agent: Agent, settings: dict[str, str]) -> Agent:
    name = agent.harness
    if name in HARNESSES and not agent.model:  # Before Harbor's slow import.
        raise UsageError(f"{name} needs a model: add -m PROVIDER/MODEL")
    from efe import adapters

    adapter = adapters.get(name, [*HARNESSES, *BUILT_IN])
    if not agent.model or not (agent.folder or name in HARNESSES):
        raise UsageError(f"efe does not install {name}: give your own copy with --agent-dir, and a model with -m")
    version = settings.pop("version", "" if agent.folder else HARNESSES[name].version)
    effort = settings.pop("reasoning_effort", agent.effort)
    agent = replace(agent, version=version, effort=effort, options=adapters.options(adapter, settings))
    adapters.checked(agent)
    return replace(agent, version=version or adapters.version_in_folder(agent))


def shareable(option: str, folder: Path) -> Path:
    """A user's folder that an agent is to see."""
    folder = folder.resolve()
    if not folder.is_dir():
        raise UsageError(f"{option} {folder} is not a folder")
    if any(secret == folder or secret in folder.parents for secret in mounts.answers()) or folder == PACKAGES:
        raise UsageError(f"{option} {folder} holds the exam's answers; choose another folder")
    return folder


def _pairs(option: str, words: Sequence[str]) -> dict[str, str]:
    if any(not re.match(r"[\w.-]+=", word) for word in words):
        raise UsageError(f"{option} takes KEY=VALUE")
    return dict(word.split("=", 1) for word in words)
