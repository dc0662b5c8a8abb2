"""Harbor's environment on bubblewrap: the agent's sandbox and the simulator's, or the verifier's."""

import asyncio
import socket
import time
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml
from harbor.environments.base import BaseEnvironment, ExecResult
from harbor.environments.capabilities import EnvironmentCapabilities

from efe import catalogue
from efe.sandbox import files, roles, scratch
from efe.sandbox.box import Sandbox
from efe.sandbox.mounts import Mount
from efe.sandbox.roles import Role
from efe.trials.folder import ROLE_VARIABLE, SIMULATOR
from efe.trials.simulator import Simulator
from efe_sim.rules import DEADLINE_FILE, GIVEN, RECORD_FILE, TEST_FILE, TRAJECTORY_FILE, Test

KEPT_BYTES = 256 << 20  # Of each of the agent's logs, its answer, and its /app.
_TIDYING_SECONDS = 10
_GIVEN = Path("/logs", GIVEN)  # On the way to /app, which may be a user's own folder.


class LocalEnvironment(BaseEnvironment):
    """Before it starts, whoever runs the trial may set `agent_mounts`, `agent_variables` and `agent_servers`."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.agent_mounts: Sequence[Mount] = ()
        self.agent_variables: Callable[[str], dict[str, str]] = lambda path: {}
        self.agent_servers: dict[int, Callable[[socket.socket], Coroutine[None, None, None]]] = {}  # By port.
        self.peak: dict[str, Any] = {}  # Each sandbox's use of the machine, once it has stopped.
        self._serving: list[asyncio.Task[None]] = []
        self._boxes: dict[str, Sandbox] = {}
        self._simulator: Simulator | None = None
        self._at_deadline: Path | None = None  # A root with the answer as it was when time ran out.
        super().__init__(*args, **kwargs)
        self.test = Test.loads((self.environment_dir / TEST_FILE.name).read_text())
        self._is_verifier = self.task_env_config.env.get(ROLE_VARIABLE) == "verifier"

    @staticmethod
    def type() -> str:
        return "efe-local"

    @property
    def capabilities(self) -> EnvironmentCapabilities:
        loopback = {"network_allowlist": True, "network_allowlist_ipv4_addresses": True}  # Harbor lists the gateway.
        return EnvironmentCapabilities(docker_compose=True, disable_internet=True, **loopback)

    @property
    def main(self) -> Sandbox:
        return self._boxes["main"]

    @property
    def simulator(self) -> Sandbox:
        return self._boxes[SIMULATOR]

    def place_of(self, path: str) -> tuple[Path, str]:
        """One of the agent's paths, as a folder of the host's and a path below it. A user's own folder may be /app."""
        for mount in self.main.mounts:
            if mount.writable and Path(path).is_relative_to(mount.target):
                return mount.source, str(Path(path).relative_to(mount.target))
        return self.main.root, path

    def _validate_definition(self) -> None:
        if not (self.environment_dir / TEST_FILE.name).exists():
            raise FileNotFoundError(f"{self.environment_dir} is not the environment of an efe task")

    async def start(self, force_build: bool) -> None:
        suite = catalogue.suites()[self.test.task.partition("/")[0]]
        services = yaml.safe_load((self.environment_dir / "docker-compose.yaml").read_text())["services"]
        limits = self.test.rules.limits
        if self._is_verifier:
            self._boxes["main"] = roles.sandbox(Role.TRUSTED, suite)
        elif SIMULATOR in services:
            record = self.trial_paths.host_artifact_path(SIMULATOR, str(RECORD_FILE.parent))
            self._simulator = Simulator(suite, self.test, record, self.trial_paths.trial_dir / "simulator.log")
            self._boxes["main"] = roles.sandbox(
                Role.AGENT, suite, self._simulator.socket, *self.agent_mounts, limits=limits
            )
            self._boxes[SIMULATOR] = self._simulator.box
            self.main.rank = "below the clock" if self._simulator.realtime else "ordinary"
        else:
            self._boxes["main"] = roles.sandbox(Role.PRIVILEGED_AGENT, suite, *self.agent_mounts, limits=limits)

        for box in () if self._is_verifier else self._boxes.values():
            box.offer_gpu()
        self.main.env |= self.agent_variables(self.main.env["PATH"])
        for name in ("agent", "verifier", "artifacts"):
            (self.main.root / "logs" / name).mkdir(parents=True)
        if self._simulator:
            await self._simulator.start()
        else:
            self.main.write(TEST_FILE, self.test.dumps())
        if not self._is_verifier:
            files.copy_in(self.environment_dir / GIVEN, self.main.root, str(_GIVEN))
        await self.main.start()
        for port, serve in self.agent_servers.items():
            self._serving.append(asyncio.create_task(serve(await self.main.listen(port))))
        if not self._is_verifier:
            instruction = {"TEXT": (self.environment_dir.parent / "instruction.md").read_text()}
            furnish = (
                f'printf %s "$TEXT" > {_GIVEN}/instruction.md; mv -f {_GIVEN}/* .; rmdir {_GIVEN}; mkdir -p output'
            )
            await self.exec(furnish, env=instruction)

    async def begin(self) -> None:
        """Start the agent's clock, and switch the robot on."""
        if self._simulator:
            await self._simulator.tell("begin")
        else:
            await self.exec(f"echo {time.monotonic() + self.test.rules.minutes * 60} > {DEADLINE_FILE}")

    async def stop(self, delete: bool) -> None:
        boxes, self._boxes = self._boxes, {}
        for name, box in boxes.items():
            await box.stop()
            self.peak["agent" if name == "main" else name] = box.peak
        for task in self._serving:
            task.cancel()
        await asyncio.gather(*self._serving, return_exceptions=True)
        try:
            if "main" in boxes and not self._is_verifier:
                await self._copy_out(boxes["main"], "/app", self.trial_paths.trial_dir / "workspace")
        except OSError as error:
            self.logger.debug(f"The agent's /app was not kept: {error}")
        finally:
            await asyncio.gather(*(each.close() for each in (boxes.get("main"), self._simulator) if each))
            if self._at_deadline:
                await asyncio.to_thread(scratch.remove, self._at_deadline)

    async def stop_service(self, service: str) -> None:
        await self._boxes[service].stop()

    async def exec(
        self,
        command: str,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        timeout_sec: int | None = None,
        user: str | int | None = None,
    ) -> ExecResult:
        """Harbor tidies up in here after the time limit, with programs that the agent may have replaced."""
        timeout_sec = _TIDYING_SECONDS if self._at_deadline else timeout_sec
        try:
            return await self.service_exec(command, cwd=cwd, env=self._merge_env(env), timeout_sec=timeout_sec)
        except asyncio.CancelledError:
            if not self._at_deadline and not self._is_verifier:
                kept, answer = scratch.new(), TRAJECTORY_FILE.parent
                with suppress(OSError):
                    await self._copy_out(self.main, str(answer), kept / answer.relative_to("/"))
                self._at_deadline = kept
            raise

    async def service_exec(
        self,
        command: str,
        *,
        service: str | None = None,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        timeout_sec: int | None = None,
        user: str | int | None = None,
    ) -> ExecResult:
        """A sandbox has one user, so `user` changes nothing."""
        async with asyncio.timeout(timeout_sec):
            output = await self._boxes[service or "main"].capture(["/bin/bash", "-c", command], env, cwd or "/app")
        return ExecResult(stdout=output.stdout, stderr=output.stderr, return_code=output.code)

    async def upload_file(self, source_path: Path | str, target_path: str) -> None:
        files.copy_in(Path(source_path), self.main.root, target_path)

    async def upload_dir(self, source_dir: Path | str, target_dir: str) -> None:
        if Path(source_dir) != self.trial_paths.agent_dir:  # Harbor sends the logs back for a verifier that shares it.
            files.copy_in(Path(source_dir), self.main.root, target_dir)

    async def download_file(self, source_path: str, target_path: Path | str) -> None:
        await self._copy_out(self.main, source_path, Path(target_path))

    async def download_dir(self, source_dir: str, target_dir: Path | str) -> None:
        await self._copy_out(self.main, source_dir, Path(target_dir))

    async def service_is_dir(self, path: str, *, service: str | None = None, user: str | int | None = None) -> bool:
        """Copying treats files and folders alike, and so asks nothing of a sandbox that the agent may have wrecked."""
        return service == SIMULATOR

    async def service_download_dir(
        self, source_dir: str, target_dir: Path | str, *, service: str | None = None
    ) -> None:
        """The simulator writes its record straight into the trial's folder, where it outlives any crash."""

    async def _copy_out(self, box: Sandbox, source: str, target: Path) -> None:
        root, asked = box.root, source
        for mount in box.mounts:
            if mount.writable and Path(source).is_relative_to(mount.target):  # A user's own folder is /app.
                if Path(source) == mount.target:
                    return
                root, source = mount.source, str(Path(source).relative_to(mount.target))
        if self._at_deadline and Path(asked).is_relative_to(TRAJECTORY_FILE.parent):
            root, source = self._at_deadline, asked
        allowance = files.Allowance(2**62 if self._is_verifier else KEPT_BYTES)
        await asyncio.to_thread(files.copy_out, root, source, target, allowance)
