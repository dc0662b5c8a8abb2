"""A sandbox in a Docker container, for a Linux host that forbids user namespaces. It is run like any other."""

import asyncio
import csv
import io
import os
import socket
import struct
from pathlib import Path

from efe import cache, toolbox
from efe.errors import EfeError, unknown
from efe.sandbox import gpu, seccomp
from efe.sandbox.box import FILES, HOME, INIT, Sandbox, SandboxError, tail
from efe.sandbox.mounts import Mount

ENVIRONMENT_VARIABLE, IMAGE_VARIABLE = "EFE_ENV", "EFE_DOCKER_IMAGE"
_FOLDERS = ("logs", "solution", "tests", "installed-agent", "task", "record", "run", "agent")  # The rest is read-only.
_ISOLATION = "--rm", "--network=none", "--cap-drop=ALL", "--security-opt=no-new-privileges", "--read-only"
_LINK = Path("/run/link")


def environment() -> str:
    if (name := os.environ.get(ENVIRONMENT_VARIABLE) or "local") not in ("local", "docker"):
        raise unknown(ENVIRONMENT_VARIABLE, name, ("local", "docker"))
    return name


def isolation() -> str:
    return environment() + " with GPU" * gpu.is_wanted()


def kind() -> type[Sandbox]:
    return Container if environment() == "docker" else Sandbox


def image() -> str:
    """It gives the system's programs. Python and Mesa come from the toolbox."""
    return os.environ.get(IMAGE_VARIABLE) or "debian:bookworm-slim"


class Container(Sandbox):
    async def _launch(self) -> None:
        words = await asyncio.to_thread(self._docker)
        loop, place = asyncio.get_running_loop(), self.root / _LINK.relative_to("/")
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET | socket.SOCK_NONBLOCK) as door, self._file() as log:
            door.bind(str(place))
            door.listen()
            rules = [seccomp.program().hex()] if self._limits else []
            self._process = await asyncio.create_subprocess_exec(
                *(*words, *INIT, str(_LINK), *rules),
                stdin=asyncio.subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
            calling, ending = asyncio.create_task(loop.sock_accept(door)), asyncio.create_task(self._process.wait())
            try:
                await asyncio.wait([calling, ending], return_when=asyncio.FIRST_COMPLETED)
                if not calling.done():
                    raise SandboxError(f"cannot start a container ({' '.join(tail(log).split())[-400:]})")
            finally:
                calling.cancel()
                ending.cancel()
                place.unlink()
        link = calling.result()[0]
        link.setblocking(True)
        self.pid = struct.unpack("3i", link.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0]
        await self._greet(link)

    def _reader(self) -> list[str]:
        folders = [_bind(folder, folder, writable=False) for folder in self.metered]
        return ["docker", "run", *_ISOLATION, "--cap-add=DAC_READ_SEARCH", *folders, image()]

    def _docker(self) -> list[str]:
        try:
            cache.run("reach Docker", ["docker", "version"])
        except FileNotFoundError:
            raise EfeError("--env docker needs the `docker` command") from None
        user, group = os.getuid(), os.getgid()
        self.write(Path("/etc/passwd"), f"agent:x:{user}:{group}::{HOME}:/bin/bash\n")
        self.write(Path("/etc/group"), f"agent:x:{group}:\n")
        for name in _FOLDERS:
            (self.root / name).mkdir(exist_ok=True)
        (shared := self._folder / "shm").mkdir()
        own = [path for path in self.root.iterdir() if path.name not in ("etc", "var")]
        own += [self.root / name for name in ("var/tmp", *FILES)]
        given = [Mount(self._toolbox, toolbox.INSIDE / "base"), *self.mounts]
        binds = {Path("/", path.relative_to(self.root)): (path, True) for path in own} | {
            Path("/dev/shm"): (shared, True)
        }
        masks = []
        for mount in given:
            (self.root / mount.target.relative_to("/")).mkdir(parents=True, exist_ok=True)  # Docker's would be root's.
            binds[mount.target] = mount.source.resolve(), mount.writable
            masks += [f"--tmpfs={inside}:ro" for inside in mount.masks()]
        words = ["docker", "run", *_ISOLATION, f"--user={user}:{group}", "--hostname=sandbox", "--log-driver=none"]
        words += [
            "--entrypoint=",
            *masks,
            *(_bind(path, target, writable) for target, (path, writable) in binds.items()),
        ]
        words += ["--gpus=all", "--env=NVIDIA_DRIVER_CAPABILITIES=all"] * self._has_gpu
        if self._limits:
            words += [f"--pids-limit={2 * self._limits.processes}", "--oom-score-adj=1000"]
        return [*words, image()]


def _bind(source: Path, target: Path, writable: bool) -> str:
    """Docker reads the value as a row of CSV."""
    csv.writer(row := io.StringIO()).writerow(
        ["type=bind", f"src={source}", f"dst={target}", f"ro={int(not writable)}"]
    )
    return f"--mount={row.getvalue().strip()}"
