"""What a sandbox uses, as the host can see it. `proc` is the sandbox's own /proc, which lists its processes alone."""

import asyncio
import os
import re
import stat
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

ENTRY_BYTES = 4096  # The least that a file or folder counts for, so that inodes are limited too.
_HELD = re.compile(rb"^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)", re.MULTILINE)
_SHARE = re.compile(rb"^(?:Pss_Anon|Pss_Shmem|SwapPss):\s*(\d+)", re.MULTILINE)
_THREADS = re.compile(rb"^Threads:\s*(\d+)", re.MULTILINE)


class Process(NamedTuple):
    memory: int  # Bytes, not counting files that the kernel can read again.
    threads: int
    folder: Path


def processes(proc: Path, most: int) -> list[Process]:
    """Up to `most` of them, without the first, which is ours."""
    found = []
    for folder in _folders(proc)[:most]:
        with suppress(OSError, IndexError):
            status = (folder / "status").read_bytes()
            threads = int(_THREADS.findall(status)[0])
            if threads > 1 and not _HELD.search(status):  # Its main thread has ended; the others have its memory.
                status = (list((folder / "task").iterdir())[-1] / "status").read_bytes()
            found.append(Process(1024 * sum(map(int, _HELD.findall(status))), threads, folder))
    return found


def apportioned(process: Process) -> Process:
    """With pages that it shares, as after a fork, divided among their holders. This is slower to read."""
    try:
        shares = _SHARE.findall((process.folder / "smaps_rollup").read_bytes())
    except PermissionError:
        return process
    except OSError:  # It has ended, or its main thread has.
        return process._replace(memory=process.memory if process.threads > 1 else 0)
    return process._replace(memory=1024 * sum(map(int, shares))) if shares else process


async def disk(proc: Path, folders: Sequence[Path], reader: Sequence[str]) -> int:
    """Bytes in these folders, and in deleted files that are still open. `reader` runs a command that may read all."""
    for prefix in ((), reader):
        finding = await asyncio.create_subprocess_exec(
            *(*prefix, "find", *map(str, folders), "-xdev", "-printf", r"%i %b\n"),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            listed, _ = await finding.communicate()
        finally:
            with suppress(ProcessLookupError):
                finding.kill()
            await finding.wait()
        if not finding.returncode:
            break

    def total() -> int:
        lines = listed.splitlines()
        return _deleted(proc) + sum(max(512 * int(line.split()[1]), ENTRY_BYTES) for line in set(lines))

    return await asyncio.to_thread(total)


def _deleted(proc: Path) -> int:
    sizes = {}
    for folder in _folders(proc):
        with suppress(OSError):
            for link in (folder / "fd").iterdir():
                with suppress(OSError):
                    if stat.S_ISREG((file := link.stat()).st_mode) and not file.st_nlink:
                        sizes[file.st_dev, file.st_ino] = 512 * file.st_blocks
    return sum(sizes.values())


def _folders(proc: Path) -> list[Path]:
    return [proc / name for name in os.listdir(proc) if name.isdecimal() and name != "1"]
