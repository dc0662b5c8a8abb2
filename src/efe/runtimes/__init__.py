"""Runtimes: the pinned third-party packages that a suite needs, built into the cache on first use."""

import os
import re
import shutil
import subprocess
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache as memoised
from pathlib import Path

from efe import cache, toolbox
from efe.errors import unknown
from efe.terminal import working

CLIENT = "client"  # All that an agent has when the simulator is not its own.


@dataclass(frozen=True)
class Runtime:
    name: str
    pins: list[str]  # Every package, dependencies included.
    withheld: list[str]  # Paths in them, such as experts, that only references may see.
    conda: list[str] = field(default_factory=list)  # From conda-forge, into /opt/efe/site/conda: what PyPI lacks.
    variables: dict[str, str] = field(default_factory=dict)  # Set wherever the simulator runs.
    unused: list[str] = field(default_factory=list)  # Large folders in the packages that are not worth keeping.
    python: str = toolbox.PYTHON

    @property
    def entry(self) -> str:
        return f"runtimes/{self.name}-{cache.key(self.pins, self.withheld, self.python, *self.conda, *self.unused)}"

    def folder(self) -> Path:
        """Its `site` and `withheld` folders are mounted under /opt/efe."""
        return cache.built(self.entry, self._build)

    def _build(self, folder: Path) -> None:
        base = toolbox.folder(self.python)
        with working(f"Building the {self.name} runtime (once)"):
            site = folder / "site"
            install(self.pins, site, python=self.python)
            for path in self.unused:
                shutil.rmtree(site / path)
            if self.conda:
                toolbox.install(self.conda, site / "conda", toolbox.INSIDE / "site/conda", self.python)
                for package in site.glob(f"conda/lib/python{self.python}/site-packages/*"):
                    (site / package.name).symlink_to(package.relative_to(site))
            (folder / "withheld").mkdir()
            for path in self.withheld:
                (folder / "withheld" / path).parent.mkdir(parents=True, exist_ok=True)
                (site / path).rename(folder / "withheld" / path)
            for part in ("site", "withheld"):
                toolbox.compile_python(folder / part, toolbox.INSIDE / part, base)


def names() -> list[str]:
    return sorted(path.stem for path in Path(__file__).parent.glob("*.toml"))


@memoised
def get(name: str) -> Runtime:
    if name not in names():
        raise unknown("runtime", name, names())
    recipe = tomllib.loads(Path(__file__).with_name(name + ".toml").read_text())
    more = {key: recipe[key] for key in ("conda", "variables", "unused", "python") if key in recipe}
    return Runtime(name, recipe["pins"], recipe.get("withheld", []), **more)


def install(pins: list[str], target: Path, dependencies: bool = False, python: str = toolbox.PYTHON) -> None:
    """These packages, for the toolbox's Python, from the index that the user's uv or pip is set to."""
    from uv import find_uv_bin

    interpreter = toolbox.folder(python) / "bin/python"
    environment = dict(os.environ)
    if index := pip_index(environment):
        environment.setdefault("UV_INDEX_URL", index)
    command = [find_uv_bin(), "pip", "install", "--quiet", "--python", interpreter, "--target", target, *pins]
    command += [] if dependencies else ["--no-deps"]
    cache.run("install a runtime's packages", command, environment, cwd=target.parent)  # type: ignore[arg-type]
    shutil.rmtree(target / "bin", ignore_errors=True)  # Its scripts name this machine's paths.


def pip_index(env: Mapping[str, str]) -> str:
    """The index that the user's pip is set to, if any."""
    command = [str(toolbox.folder() / "bin/python"), "-IB", "-m", "pip", "config", "list"]
    listed = subprocess.run(command, env=env, capture_output=True, text=True).stdout
    found = dict(re.findall(r"^(\S+)\.index-url='(.+)'$", listed, re.MULTILINE))
    return found.get(":env:") or found.get("install") or found.get("global", "")
