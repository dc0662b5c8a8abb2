"""One running sandbox."""

import asyncio
import itertools
import json
import os
import socket
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

from efe import toolbox
from efe.errors import EfeError
from efe.sandbox import cores, gpu, mounts, scratch, seccomp
from efe.sandbox.mounts import Mount
from efe.sandbox.watchdog import Watchdog, backstop
from efe_sim.rules import Limits

HOME = "/home/agent"
INIT = f"{toolbox.INSIDE}/base/bin/python", "-ISB", f"{toolbox.INSIDE}/init.py"
_KEPT_OUTPUT = 1 << 20
_ISOLATION = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--uid", "1000", "--gid", "1000", "--cap-drop", "ALL"),
    *("--hostname", "sandbox", "--new-session", "--die-with-parent", "--as-pid-1", "--clearenv"),
)
FILES = {
    "etc/passwd": f"root:x:0:0::/root:/bin/bash\nagent:x:1000:1000::{HOME}:/bin/bash\n",
    "etc/group": "root:x:0:\nagent:x:1000:\n",
    "etc/hosts": "127.0.0.1 localhost sandbox\n",
}
NAMESPACE_FIX = (
    "an administrator must allow unprivileged user namespaces: "
    "`sysctl -w kernel.apparmor_restrict_unprivileged_userns=0` "
    "on Ubuntu, `sysctl -w kernel.unprivileged_userns_clone=1 user.max_user_namespaces=15000` elsewhere; "
    "a container needs `--privileged`; or use Docker, with `--env docker`"
)


class SandboxError(EfeError):
    """The sandbox could not start, or is gone."""


class Output(NamedTuple):
    code: int
    stdout: str
    stderr: str

    @property
    def last_line(self) -> str:
        lines = (self.stderr.strip() or self.stdout.strip()).splitlines()
        return lines[-1][:500] if lines else f"exit status {self.code}"


class Sandbox:
    """Its `/` is the scratch folder `root`, which may be filled before `start`. One with `limits` is an agent's."""

    def __init__(
        self,
        visible: Sequence[Mount],
        env: Mapping[str, str],
        limits: Limits | None = None,
        python: str = toolbox.PYTHON,
    ) -> None:
        self._toolbox = toolbox.folder(python)
        self.mounts, self.env, self._limits = list(visible), dict(env), limits
        self._folder = scratch.new()
        self.root = self._folder / "root"
        for name in ("app", "etc", "tmp", "var/tmp", HOME[1:]):
            (self.root / name).mkdir(parents=True)
        for name, text in FILES.items():
            self.write(Path("/", name), text)
        self._has_gpu = False
        self.rank: cores.Rank = "ordinary"
        self.metered = [self._folder] if limits else []  # If there are any, its use is watched; these are its disk.
        self.peak: dict[str, Any] = {}  # Once it has stopped.
        self.watchdog: Watchdog | None = None
        self._cores: list[int] = []
        self._process: asyncio.subprocess.Process | None = None
        self._link: socket.socket | None = None
        self._numbers = itertools.count(1)
        self._waiting: dict[int, asyncio.Future[tuple[Any, list[int]]]] = {}

    async def __aenter__(self) -> Self:
        try:
            await self.start()
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def write(self, path: Path, text: str) -> None:
        """Before it starts."""
        (inside := self.root / path.relative_to("/")).parent.mkdir(parents=True, exist_ok=True)
        inside.write_text(text)

    def offer_gpu(self) -> None:
        """Before it starts. It gets one only under --gpu."""
        if gpu.is_wanted():
            self._has_gpu = True
            self.write(gpu.VENDOR_FILE, gpu.VENDOR)
            self.env |= gpu.GRAPHICS

    async def start(self) -> None:
        self.write(Path(INIT[-1]), Path(__file__).with_name("init.py").read_text())
        await self._launch()
        self._cores = cores.place(self.pid, self.rank, self._limits.cores if self._limits else None)
        if self._limits:
            backstop(self.pid, self._limits, own_users=type(self) is Sandbox)
        if self.metered:
            self.watchdog = Watchdog(self._proc, self.metered, self._limits, self._kill, self._reader())
        else:
            os.close(self._proc)

    async def run(
        self, command: Sequence[str], files: Sequence[int], env: Mapping[str, str] | None = None, cwd: str = "/app"
    ) -> int:
        """Run a command on these standard input, output and error. Cancelling it kills all that runs in here."""
        try:
            return (await self._ask({"command": command, "env": self.env | dict(env or {}), "cwd": cwd}, files))[0]
        except asyncio.CancelledError:
            await self.kill_all()
            raise

    async def capture(self, command: Sequence[str], env: Mapping[str, str] | None = None, cwd: str = "/app") -> Output:
        """Output goes to files, not pipes, so that a process left in the background holds nothing up."""
        with (
            open(os.devnull) as nothing,
            self._file() as out,
            self._file() as err,
        ):
            code = await self.run(command, [nothing.fileno(), out.fileno(), err.fileno()], env, cwd)
            return Output(code, tail(out), tail(err))

    async def listen(self, port: int) -> socket.socket:
        """A socket that listens on the sandbox's own loopback, for the host to serve."""
        return socket.socket(fileno=(await self._ask({"port": port}))[1][0])

    async def kill_all(self) -> None:
        """Return once no process is left but the first."""
        await self._kill(-1)

    async def stop(self) -> None:
        """End every process. The files stay until `close`."""
        watchdog, self.watchdog = self.watchdog, None
        counts = 0, 0
        try:
            if watchdog:
                with suppress(SandboxError):
                    counts, _ = await self._ask({"kill": -1})
        finally:
            self._hang_up()
            cores.release(self._cores)
            self._cores = []
            if watchdog:
                self.peak = await watchdog.close(*counts)
        if self._process:
            await self._process.wait()

    async def close(self) -> None:
        await self.stop()
        await asyncio.to_thread(scratch.remove, self._folder)

    async def _kill(self, process: int) -> None:
        with suppress(SandboxError):
            await self._ask({"kill": process})

    async def _launch(self) -> None:
        words = self._bubblewrap()
        ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._link = ours
        with theirs, self._file() as log, self._file() as about, self._file() as rules:
            words += ["--info-fd", str(about.fileno())]
            if self._limits:
                os.pwrite(rules.fileno(), seccomp.program(), 0)
                words += ["--seccomp", str(rules.fileno())]
            self._process = await asyncio.create_subprocess_exec(
                *(*words, *INIT, str(theirs.fileno())),
                stdin=asyncio.subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[theirs.fileno(), about.fileno(), *[rules.fileno()] * ("--seccomp" in words)],
                env={},
                start_new_session=True,
            )
            theirs.close()
            try:
                await self._greet(ours)
            except SandboxError:
                await self._process.wait()
                reason = tail(log).strip()
                forbidden = any(sign in reason for sign in ("namespace", "uid map", "not permitted"))
                raise SandboxError(f"cannot start a sandbox ({reason})" + forbidden * f"; {NAMESPACE_FIX}") from None
            self.pid: int = json.loads(tail(about))["child-pid"]  # Of its first process, as the host counts.

    async def _greet(self, link: socket.socket) -> None:
        """Its first process says that it is ready, and hands over the sandbox's /proc."""
        loop, self._link = asyncio.get_running_loop(), link
        self._waiting[0] = ready = loop.create_future()
        loop.add_reader(link, self._receive)
        _, (self._proc,) = await ready

    def _reader(self) -> list[str]:
        """The start of a command that can read its files, whatever their permissions."""
        rights = "--unshare-user", "--cap-add", "CAP_DAC_READ_SEARCH", "--ro-bind", "/", "/", "--die-with-parent"
        return [str(self._toolbox / "bin/bwrap"), *rights]

    def _bubblewrap(self) -> list[str]:
        """The command that makes the sandbox, up to what is to run in it."""
        base, veiled = self._toolbox, []
        words = [str(base / "bin/bwrap"), *_ISOLATION, "--bind", str(self.root), "/", *mounts.system()]
        words += ["--proc", "/proc", "--dev", "/dev", *(gpu.arguments() if self._has_gpu else ())]
        for number, mount in enumerate([Mount(base, toolbox.INSIDE / "base"), *self.mounts]):
            view = None
            if self._limits and mount.source.is_dir() and not mount.writable and not scratch.holds(mount.source):
                (view := self._folder / f"view{number}").mkdir()
                veiled += [str(mount.source.resolve()), str(view)]
            words += mount.arguments(view)
        if not self._limits:
            return words
        (shared := self._folder / "shm").mkdir()
        (empty := self._folder / "empty").mkdir()
        # /dev is memory that no limit would count, and root's agent could write the kernel's settings in /proc.
        words += ["--bind", str(shared), "/dev/shm", "--remount-ro", "/dev", "--remount-ro", "/proc"]
        veil = [str(toolbox.folder() / "bin/python"), "-ISB", str(Path(__file__).with_name("veil.py"))]
        return [*veil, str(empty), *veiled, "--", *words]

    async def _ask(self, request: dict[str, object], files: Sequence[int] = ()) -> tuple[Any, list[int]]:
        number = next(self._numbers)
        try:
            if self._link is None:
                raise ConnectionError
            socket.send_fds(self._link, [json.dumps({"number": number, **request}).encode()], files)
        except ConnectionError:
            raise SandboxError("the sandbox has stopped") from None
        self._waiting[number] = asyncio.get_running_loop().create_future()
        return await self._waiting[number]

    def _file(self) -> IO[bytes]:
        return tempfile.TemporaryFile(dir=self._folder, buffering=0)

    def _receive(self) -> None:
        assert self._link
        try:
            message, files, _, _ = socket.recv_fds(self._link, 4096, 1)
        except ConnectionError:
            message = b""
        if not message:
            self._hang_up()
            return
        number, code = json.loads(message)
        if not (answer := self._waiting.pop(number)).done():
            answer.set_result((code, files))

    def _hang_up(self) -> None:
        if self._link:
            asyncio.get_running_loop().remove_reader(self._link)
            self._link.close()
            self._link = None
        while self._waiting:
            if not (answer := self._waiting.popitem()[1]).done():
                answer.set_exception(SandboxError("the sandbox has stopped"))


def tail(file: IO[bytes]) -> str:
    file.seek(max(file.seek(0, os.SEEK_END) - _KEPT_OUTPUT, 0))
    return file.read(_KEPT_OUTPUT).decode(errors="replace")
