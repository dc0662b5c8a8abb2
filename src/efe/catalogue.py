"""The tasks, from each suite's generated index, so that listing them loads no simulator."""

import hashlib
import json
import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from efe import core_set, models, runtimes
from efe.cache import key
from efe.errors import EfeError, UsageError, unknown
from efe.terminal import plain, say
from efe_sim.rules import TASK_RULES, Limits, Rules, Test, package_of

PACKAGES = Path(__file__).parent.parent
INDEX = Path(__file__).with_name("index")
SUITES_VARIABLE = "EFE_SUITES"
SUITE_FOLDERS: list[Path] = []  # From --suite-dir.
SUITE_NAME = r"[a-z][a-z0-9_-]*"
_OWN_SUITES = PACKAGES / "efe_sim/suites"
_KIT = ("efe_sim/kit", "efe_sim/robots", "efe_sealed/skills")  # A change to these leaves ports' digests as they are.
_PORTS = ("efe_sim/ports",)  # And to this, the digests of suites on the kit.
_SUITE_KEYS = ("runtime", "models", "optional", "terms")
_NOT_MODULES = (".", "test_", "conftest", "setup.py")


def sources(folder: Path, without: Iterable[Path] = ()) -> dict[str, Path]:
    """A folder's files by relative name, without bytecode, hidden files, or what is below `without`."""
    skipped = set(without)
    found: dict[str, Path] = {}
    for parent, folders, files in folder.walk():
        folders[:] = [name for name in folders if parent / name not in skipped and not name.startswith((".", "__"))]
        paths = (parent / name for name in files if not name.startswith(".") and not name.endswith(".pyc"))
        found |= {str(path.relative_to(folder)): path for path in paths if path not in skipped}
    return dict(sorted(found.items()))


def fingerprint(files: dict[str, Path]) -> str:
    return key({name: _file_hash(path) for name, path in files.items()})


@cache
def _file_hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@cache
def package(name: str, with_kit: bool = False) -> dict[str, Path]:
    """One of our packages, without any suite."""
    left_out = [path for path in (PACKAGES / name / "suites").glob("*") if path.is_dir()]
    left_out += [PACKAGES / folder for folder in (_PORTS if with_kit else _KIT)]
    return {f"{name}/{file}": path for file, path in sources(PACKAGES / name, left_out).items()}


@dataclass(frozen=True)
class Suite:
    name: str
    folder: Path
    sealed: Path

    @cached_property
    def _settings(self) -> dict[str, Any]:
        path = self.folder / "suite.toml"
        try:
            settings = tomllib.loads(path.read_text("utf-8-sig"))
        except (OSError, ValueError) as error:
            raise UsageError(f"cannot read {path}: {error}") from None
        if not settings:
            raise UsageError(f'{path} is empty; it needs a line such as models = ["menagerie"]')
        if stray := settings.keys() - set(_SUITE_KEYS):
            raise unknown(f"key in {path},", stray.pop(), _SUITE_KEYS)
        if not isinstance(settings.get("optional", False), bool):
            raise UsageError(f"`optional` in {path} must be true or false")
        if not isinstance(settings.get("models", []), list):
            raise UsageError(f'`models` in {path} must be a list, such as ["menagerie"]')
        return settings

    @cached_property
    def runtime(self) -> runtimes.Runtime:
        return runtimes.get(str(self._settings.get("runtime", "kit")))

    @property
    def models(self) -> list[str]:
        """The sources of its robots' models."""
        return [str(name) for name in self._settings.get("models", [])]

    @property
    def optional(self) -> bool:
        """It is outside the core set, and is built only when it is asked for."""
        return bool(self._settings.get("optional"))

    @property
    def is_on_kit(self) -> bool:
        return self.runtime.name == "kit"

    @cached_property
    def core(self) -> set[str]:
        return core_set.of(self.tasks) if self.folder.parent == _OWN_SUITES and not self.optional else set()

    @property
    def terms(self) -> str:
        """What a user should know of its licences. It is said when the suite is first built."""
        return str(self._settings.get("terms", ""))

    @property
    def pins(self) -> list[object]:
        return [self.runtime.python, *self.runtime.pins, *self.runtime.conda, *map(models.recipe, self.models)]

    @cached_property
    def public_files(self) -> dict[str, Path]:
        """What a privileged agent is given: `efe_sim`, the suite's own modules, and its `assets` folder."""
        own = {path.name: path for path in sorted(self.folder.glob("*.py")) if not path.name.startswith(_NOT_MODULES)}
        own |= {f"assets/{name}": path for name, path in sources(self.folder / "assets").items()}
        named = {f"efe_sim/suites/{package_of(self.name)}/{name}": path for name, path in own.items()}
        return package("efe_sim", self.is_on_kit) | named

    @cached_property
    def sealed_files(self) -> dict[str, Path]:
        named = {
            f"efe_sealed/suites/{package_of(self.name)}/{name}": path for name, path in sources(self.sealed).items()
        }
        return package("efe_sealed", self.is_on_kit) | named

    @property
    def tasks(self) -> list[Entry]:
        return self._index[0]

    @property
    def errors(self) -> dict[str, str]:
        """What keeps a user's family, or the whole suite, from loading, by the id that it would have."""
        return self._index[1]

    @cached_property
    def _index(self) -> tuple[list[Entry], dict[str, str]]:
        if self.folder.parent == _OWN_SUITES:
            return [Entry(self, **fields) for fields in json.loads((INDEX / f"{self.name}.json").read_text())], {}
        from efe.indexing import index

        try:
            entries, errors = index(self)
        except EfeError as error:
            entries, errors = [], {self.name: str(error)}
        return [Entry(self, **fields) for fields in entries], errors


@dataclass(frozen=True)
class Entry:
    suite: Suite
    id: str
    module: str
    goal: str
    robot: str
    robot_type: str
    settings: list[str]
    default_setting: str
    minutes: float
    horizon: float
    resets: int | None
    hide_success: bool
    not_blind: str
    has_reference: bool
    stages: list[dict[str, Any]] = field(repr=False)
    slowdown: float = 1.0
    cases: int = 0
    deployments: int = 0
    limits: dict[str, int] = field(default_factory=dict)
    pair: str = ""

    def alias(self, salt: str) -> str:
        """Its part of a folder's name, which can reach an agent, and so must say nothing of a twin."""
        return f"chore.{key(self.id, salt)[:10]}" if self.pair else self.id.replace("/", ".")

    @property
    def family(self) -> str:
        return self.id.partition("/")[2].partition(".")[0]

    @property
    def core(self) -> bool:
        return self.id in self.suite.core

    @property
    def sensor_solution(self) -> Path | None:
        path = self.suite.sealed / "sensor" / f"{self.family.replace('-', '_')}.py"
        return path if path.exists() else None

    def test(
        self, setting: str | None = None, seed: int = 0, minutes: float | None = None, ablations: Sequence[str] = ()
    ) -> Test:
        own = {name: getattr(self, name) for name in TASK_RULES} | {"limits": Limits(**self.limits)}
        rules = Rules.of(setting or self.default_setting, minutes or self.minutes, self.horizon, ablations, **own)
        return Test(self.id, self.module, seed, rules, key(self.id, seed, self._inputs))

    @cached_property
    def _inputs(self) -> str:
        """All that the scene, the rule and the instruction are made from, but not other families' own modules."""
        own = package_of(self.suite.name)
        homes = f"efe_sim/suites/{own}/", f"efe_sealed/suites/{own}/secret/"
        others = {
            f"{home}{task.module}.py" for home in homes for task in self.suite.tasks if task.module != self.module
        }
        secrets = {name: path for name, path in self.suite.sealed_files.items() if name.startswith(homes[1])}
        if secrets:
            secrets["efe_sealed/secret.py"] = PACKAGES / "efe_sealed/secret.py"
        files = {name: path for name, path in (self.suite.public_files | secrets).items() if name not in others}
        return key(fingerprint(files), self.suite.pins)

    def listing(self) -> dict[str, Any]:
        fields = ("family", "goal", "robot", "robot_type", "settings", "default_setting", "core", "has_reference")
        listed = {"id": self.id, "suite": self.suite.name} | {name: getattr(self, name) for name in fields}
        listed |= {"optional": self.suite.optional, "pair": self.pair or None}
        return listed | {"has_sensor_solution": self.sensor_solution is not None, "stages": self.stages}


@cache
def suites() -> dict[str, Suite]:
    """Ours; those in the folders that --suite-dir or EFE_SUITES name; and those of installed packages."""
    folders = sorted(path.parent for path in _OWN_SUITES.glob("*/suite.toml"))
    own = [Suite(path.name.replace("_", "-"), path, PACKAGES / "efe_sealed/suites" / path.name) for path in folders]
    found = {suite.name: suite for suite in own}

    def add(name: str, folder: Path) -> None:
        if not re.fullmatch(SUITE_NAME, name):
            raise UsageError(f"the suite in {folder} needs a name of lower-case letters, digits, - and _")
        if found.setdefault(name, Suite(name, folder, folder / "sealed")).folder != folder:
            raise UsageError(f"two suites are named {name}: {found[name].folder} and {folder}")

    listed = [Path(name) for name in os.environ.get(SUITES_VARIABLE, "").split(os.pathsep) if name]
    for folder in (path.resolve() for path in (*SUITE_FOLDERS, *listed)):
        markers = sorted(folder.glob("suite.toml")) or sorted(folder.glob("*/suite.toml"))
        if not markers:
            raise UsageError(f"{folder} is not a suite: it has no suite.toml; `efe new NAME` writes one")
        for marker in markers:
            add(marker.parent.name, marker.parent)
    for name, folder in _installed():
        try:
            add(name, folder)
        except UsageError as error:  # Nobody asked for it, so it must not stand in the way of the others.
            say(f"An installed suite is left out: {plain(error)}")
    return found


def _installed() -> Iterator[tuple[str, Path]]:
    from importlib.metadata import entry_points
    from importlib.util import find_spec

    for point in entry_points(group="efe.suites"):
        top, *below = point.value.split(".")
        places = getattr(find_spec(top), "submodule_search_locations", None)  # Found, but not run: it needs MuJoCo.
        yield point.name, Path(next(iter(places or [top])), *below).resolve()


def everything() -> list[Entry]:
    return [task for suite in suites().values() for task in suite.tasks]


def reached_by(patterns: Sequence[str]) -> list[Suite]:
    """The suites that patterns could match, so that no other has to be loaded."""
    heads = [pattern.partition("/")[0] for pattern in patterns]
    wild = not patterns or any(set(head) & set("*?[") for head in heads)
    return [suite for suite in suites().values() if wild or suite.name in heads]


def select(patterns: Sequence[str]) -> list[Entry]:
    """The tasks that match any pattern, each of which must match something. Without patterns, all of them."""
    tasks = [task for suite in reached_by(patterns) for task in suite.tasks]
    chosen: set[str] = set()
    for pattern in patterns:
        glob = pattern.rstrip("/")
        matches = {t.id for t in tasks if fnmatchcase(t.id, glob) or glob in (t.suite.name, t.id.partition(".")[0])}
        if not matches and (errors := broken([pattern]) or broken([glob.partition("/")[0]])):
            causes = "; ".join(f"{name} does not load: {error}" for name, error in errors.items())
            raise EfeError(f"no task matches {pattern!r}; {causes}")
        if not matches:
            raise unknown("suite or task", pattern, [*suites(), *(task.id for task in everything())])
        chosen |= matches
    for name, error in broken(patterns).items():
        say(plain(f"{name} is left out, as it does not load: {error}"))
    return [task for task in tasks if task.id in chosen or not patterns]


def broken(patterns: Sequence[str]) -> dict[str, str]:
    """The families and suites that the patterns ask for but that do not load, and why."""

    def wanted(name: str, pattern: str) -> bool:
        parts = zip(name.split("/"), pattern.rstrip("/").partition(".")[0].split("/"), strict=False)
        return all(fnmatchcase(part, glob) for part, glob in parts)

    errors = {name: error for suite in reached_by(patterns) for name, error in suite.errors.items()}
    return {name: error for name, error in errors.items() if any(wanted(name, p) for p in patterns or ["*"])}


def one(name: str) -> Entry:
    found = select([name])
    found = [task for task in found if task.id == name] or found  # A task may have its family's name.
    if len(found) > 1:
        raise UsageError(f"{name!r} matches {len(found)} tasks; name one, such as {found[0].id}")
    return found[0]
