"""What of the host a sandbox can see: its system programs, and named folders, with all answers masked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache as memoised
from pathlib import Path

from efe import cache
from efe.catalogue import PACKAGES, suites

_SYSTEM = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share")
_SETTINGS = ("/etc/alternatives", "/etc/ld.so.cache", "/etc/fonts", "/etc/terminfo")
_PYTHON_PACKAGES = [f"{lib}/{python}*/*-packages" for lib in ("lib", "lib64") for python in ("python", "pypy")]


@dataclass(frozen=True)
class Mount:
    source: Path
    target: Path
    writable: bool = False
    masked: Sequence[Path] = ()  # Host folders that must not show if they lie inside the source.

    def arguments(self, view: Path | None = None) -> list[str]:
        """`view` is another place at which bubblewrap will find the source."""
        source = self.source.resolve()
        words = ["--bind" if self.writable else "--ro-bind", str(view or source), str(self.target)]
        return words + [word for inside in self.masks() for word in ("--tmpfs", inside, "--remount-ro", inside)]

    def masks(self) -> list[str]:
        """The folders to cover, as the sandbox names them."""
        source = self.source.resolve()
        hidden = _outermost(path for path in self.masked if path.is_dir() and source in path.parents)
        return [str(self.target / path.relative_to(source)) for path in hidden]


def answers(*more: Path) -> list[Path]:
    """Where this machine keeps what no agent may read: our source and its history, the cache, users' suites."""
    ours = [PACKAGES / name for name in ("efe", "efe_sim", "efe_sealed")] + [PACKAGES.parent / ".git", cache.root()]
    theirs = [path for suite in suites().values() for path in (suite.folder, suite.sealed, suite.folder / "tests")]
    return [path.resolve() for path in [*ours, *theirs, *more]]


@memoised
def system(usr: Path = Path("/usr")) -> list[str]:
    """Bubblewrap's arguments for the host's programs and libraries, without /usr/local or any Python package."""
    packages = [path.resolve() for pattern in _PYTHON_PACKAGES for path in usr.glob(pattern)]
    masked = answers(*packages, PACKAGES, Path.home())
    words = []
    for name in _SYSTEM:
        if (usr / name).is_dir():
            words += Mount(usr / name, Path("/usr", name), masked=masked).arguments()
        if (top := Path("/", name)).is_symlink():
            words += ["--symlink", str(top.readlink()), str(top)]
        elif top.is_dir():
            words += Mount(top, top, masked=masked).arguments()
    return words + [word for path in _SETTINGS for word in ("--ro-bind-try", path, path)]


def _outermost(paths: Iterable[Path]) -> list[Path]:
    found = set(paths)
    return sorted(path for path in found if not found.intersection(path.parents))
