"""What every sandbox is made from, fetched from conda-forge without root: bubblewrap, a Python, and Mesa."""

import asyncio
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from efe import cache
from efe.errors import EfeError
from efe.terminal import working

INSIDE = Path("/opt/efe")
PYTHON = "3.14"  # A port's runtime may name an older one, and then has a toolbox of its own.
PACKAGES = "pip", "bubblewrap=0.11", "meshoptimizer=1.0.1", "mesa-llvmpipe=26.2", "libegl", "libgl", "libopengl"


def entry(python: str = PYTHON) -> str:
    return f"toolbox-{python}-{cache.key(PACKAGES)}"


def folder(python: str = PYTHON) -> Path:
    return cache.built(entry(python), lambda base: _build(base, python))


def graphics(base: Path) -> dict[str, str]:
    """The variables that make OpenGL draw with this toolbox's Mesa, on the CPU."""
    return {
        "__EGL_VENDOR_LIBRARY_DIRS": str(base / "share/glvnd/egl_vendor.d"),
        "EGL_PLATFORM": "surfaceless",
    }


def compile_python(source: Path, inside: Path, base: Path) -> None:
    """Bytecode for a folder that sandboxes get read-only. It names the folder as they see it. `base` has Python."""
    script = (
        "import compileall, py_compile, re, sys;"
        "compileall.compile_dir(sys.argv[1], ddir=sys.argv[2], force=True, quiet=2, workers=0,"
        " rx=re.compile(re.escape(sys.argv[1]) + '.*/(tests?|idlelib|lib2to3)/'),"
        " invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)"
    )
    cache.run("compile Python files", [base / "bin/python", "-IB", "-c", script, source, inside])


def install(packages: Sequence[str], prefix: Path, inside: Path | None = None, python: str = "") -> None:
    """Install conda-forge packages into a prefix that will be used at `inside`.

    With a `python` version they will run on that toolbox's Python, so only native libraries are added to those named.
    """
    import rattler

    def is_native(record: rattler.RepoDataRecord) -> bool:
        names = [record.name.normalized, *(need.split()[0] for need in record.depends)]
        return not {"python", "libpython", "cpython"} & set(names)

    async def fetch() -> None:
        gateway = rattler.Gateway(cache_dir=prefix / "downloads")
        machine = rattler.VirtualPackage.detect()
        wanted = [*packages, *([f"python={python}"] if python else [])]
        records = await rattler.solve(["conda-forge"], wanted, gateway=gateway, virtual_packages=machine)
        if python:
            named = {package.split()[0] for package in packages}
            records = [record for record in records if record.name.normalized in named or is_native(record)]
        await rattler.install(
            records, prefix, cache_dir=prefix / "downloads", alternative_target_prefix=inside, show_progress=False
        )

    try:
        with ThreadPoolExecutor() as thread:  # The caller may have an event loop of its own.
            thread.submit(asyncio.run, fetch()).result()
    except Exception as error:  # rattler's errors have no common base.
        raise EfeError(f"could not fetch {', '.join(packages)} from conda-forge: {error}") from None
    for leftover in ("downloads", "conda-meta"):
        shutil.rmtree(prefix / leftover)


def _build(base: Path, python: str) -> None:
    with working(f"Fetching bubblewrap, Python {python} and Mesa for the sandboxes (once, about 130 MB)"):
        install([f"python={python}", *PACKAGES], base, INSIDE / "base")
        library = Path(f"lib/python{python}")
        (base / library / "site-packages/efe.pth").write_text(f"{INSIDE}/code\n{INSIDE}/site\n")
        compile_python(base / library, INSIDE / "base" / library, base)
