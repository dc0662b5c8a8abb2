"""Where a node keeps a trial, as a job of its own, until the driver has taken it."""

import io
import tarfile
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from efe import cache, results
from efe.sandbox import scratch


def ended(job: str) -> list[str]:
    """The names of the trials in the spool that no process is running."""
    names = []
    for folder in of(job).glob("*/"):
        with suppress(Timeout), FileLock(folder / results.LOCK_FILE, timeout=0):
            names.append(folder.name)
    return names


def packed(job: str, name: str) -> bytes:
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        archive.add(of(job) / name, ".")
    return file.getvalue()


def discard(job: str, name: str) -> None:
    scratch.remove(of(job) / name)
    with suppress(OSError):
        of(job).rmdir()


def of(job: str) -> Path:
    return cache.root() / "spool" / job
