"""Runs one Harbor trial, and keeps its `trial.json` true at every point at which it could be killed."""

import asyncio
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import UUID

from harbor.models.trial.config import AgentConfig, EnvironmentConfig, TaskConfig, TrialConfig, VerifierConfig
from harbor.models.trial.error_policy import ERROR_POLICIES, ErrorPolicyOverride
from harbor.trial.hooks import TrialEvent
from harbor.trial.trial import Trial

from efe import results, workers
from efe.agent import OWN_FOLDER, Agent
from efe.catalogue import Entry
from efe.errors import EfeError
from efe.gateway import packages
from efe.gateway.ledger import Ledger, Purse
from efe.sandbox import roles
from efe.trials import folder as task_folder
from efe.trials import grading, traces
from efe.trials.command import CommandAgent
from efe.trials.deployments import Deployments
from efe.trials.environment import LocalEnvironment
from efe_sim.deployment import DEPLOY_PORT
from efe_sim.render.store import Store
from efe_sim.rules import Test

if TYPE_CHECKING:
    from efe.gateway.server import Gateway

# Harbor reads a harness's own output for signs of a provider's fault, and an agent can print anything.
_GRADE_EVERYTHING = {
    name: ErrorPolicyOverride(should_grade=True, has_valid_reward=True)
    for name in ERROR_POLICIES
    if name.startswith(("Api", "Agent", "Model", "Network", "Unknown", "Unsupported")) and "Setup" not in name
}
_SETUP_SECONDS = 86_400


class Attempt:
    def __init__(
        self, job: Path, job_id: UUID, name: str, agent: Agent, task: Entry, test: Test, state: dict[str, Any]
    ):
        self._job, self._job_id, self._folder = job, job_id, job / name
        self._agent, self._task, self._test, self._state = agent, task, test, state
        self._gateway: Gateway | None = None
        self._index = packages.Index(self._folder, agent.host)
        self._serving: asyncio.Task[None] | None = None
        self._deploying: asyncio.Task[None] | None = None
        self._began: float | None = None
        self._exceeded: list[str] = []

    async def run(self, purse: Purse) -> dict[str, Any]:
        """The trial's final state. If it is cancelled, it is left as `not_run`."""
        self._folder.mkdir()
        self._update()
        try:
            verdict = await self._sit(purse)
        except EfeError as error:
            verdict = grading.void("setup_error", str(error))
        finally:
            await self._close_gateway()
            self._update(**(self._gateway.ledger.totals() if self._gateway else {}), **self._index.totals())
        self._update(**grading.conclude(self._folder, self._state, verdict))
        results.tell_harbor(self._folder, self._state)
        return self._state

    async def _sit(self, purse: Purse) -> dict[str, Any]:
        instance = await workers.prepare(self._task, self._test)
        solution = None
        if self._agent.harness == "oracle":
            solution = (
                self._task.sensor_solution if self._task.cases else await workers.reference_rows(self._task, self._test)
            )
        elif self._agent.harness == "obey":
            solution = await workers.reference_rows(self._task, self._test, obeying=True)
        Store(self._job / results.SCENES).copy(instance.test.scene, Store(roles.scenes()))
        task_folder.write(path := self._job / "tasks" / self._folder.name, instance, solution)
        self._update(test=asdict(instance.test))

        if self._agent.provider:
            from efe.gateway.server import Gateway

            ledger = Ledger(self._folder, self._agent.budget, purse)
            self._gateway = Gateway(
                self._agent.providers, ledger, self._agent.harness if self._agent.installed else None
            )
        config = TrialConfig(
            task=TaskConfig(path=path, source=task_folder.DATASET),
            trial_name=self._folder.name,
            trials_dir=self._job,
            job_id=self._job_id,
            agent=agent_config(self._agent, self._task, self._gateway),
            environment=EnvironmentConfig(import_path=f"{LocalEnvironment.__module__}:{LocalEnvironment.__name__}"),
            verifier=VerifierConfig(
                disable=bool(self._task.cases)
            ),  # A controller needs sandboxes beside the verifier.
            override_error_policy=_GRADE_EVERYTHING,
        )
        try:
            self._trial = trial = await Trial.create(config)
        except (ValueError, OSError) as error:
            raise EfeError(f"Harbor refused the trial: {error}") from None
        traces.defuse(trial)
        assert isinstance(trial.agent_environment, LocalEnvironment)
        self._environment = trial.agent_environment
        self._environment.agent_mounts = self._agent.mounts(self._task, self._job)
        self._environment.agent_variables = lambda path: packages.VARIABLES | self._agent.variables(path)
        self._environment.agent_servers = {packages.PORT: self._index.serve}
        trial.add_hook(TrialEvent.AGENT_START, self._on_agent_start)
        trial.add_hook(TrialEvent.AGENT_END, self._on_agent_end)
        trial.add_hook(TrialEvent.VERIFICATION_START, self._on_collected)
        result = await trial.run()
        self._state["peak"] = self._environment.peak

        if self._began is None:
            raise EfeError(result.exception_info.exception_message if result.exception_info else "it did not start")
        if "agent_end" not in self._state:
            await self._on_collected()
        # What an agent leaves behind can trip Harbor before it grades, and must not buy a rerun.
        return grading.written_verdict(self._folder) or await grading.verify(self._folder, self._state)

    async def _on_agent_start(self, _: object) -> None:
        if self._gateway:
            from efe.gateway.server import PORT

            box = self._environment.main
            self._serving = asyncio.create_task(self._gateway.serve(await box.listen(PORT), box.kill_all))
        if self._test.rules.deployments:
            desk = Deployments(self._folder, self._task, self._environment)
            self._deploying = asyncio.create_task(desk.serve(await self._environment.simulator.listen(DEPLOY_PORT)))
        await self._environment.begin()
        self._began = time.monotonic()

    async def _on_agent_end(self, _: object) -> None:
        assert self._began is not None
        self._state["seconds"] = round(time.monotonic() - self._began, 3)
        if watchdog := self._environment.main.watchdog:
            self._exceeded = watchdog.exceeded
        await self._environment.main.kill_all()
        await self._close_gateway()

    async def _on_collected(self, _: object = None) -> None:
        """From here on the trial can be graded without the agent."""
        error = self._trial.result.exception_info
        if self._gateway and self._gateway.stopped:
            end = {"agent_end": self._gateway.stopped, "agent_detail": ""}
        elif self._state["seconds"] >= self._test.rules.minutes * 60:
            end = {"agent_end": "time_up", "agent_detail": ""}
        elif error and self._exceeded:
            end = {"agent_end": f"{self._exceeded[-1]}_limit", "agent_detail": _gist(error.exception_message)}
        elif error:
            end = {"agent_end": "harness_error", "agent_detail": _gist(error.exception_message)}
        else:
            end = {"agent_end": "exited", "agent_detail": ""}
        usage = self._gateway.ledger.totals() | {"outage": await self._gateway.outage()} if self._gateway else {}
        self._update(**end, **usage, peak=self._environment.peak)

    async def _close_gateway(self) -> None:
        """And whatever else serves the agent."""
        for serving in filter(None, (self._serving, self._deploying)):
            serving.cancel()
            with suppress(asyncio.CancelledError):
                await serving

    def _update(self, **fields: Any) -> None:
        self._state |= fields
        results.write_trial(self._folder, self._state)


def agent_config(agent: Agent, task: Entry, gateway: Gateway | None) -> AgentConfig:
    if agent.installed:
        from efe import adapters

        return adapters.config(agent, gateway.token if gateway else "")
    command = agent.command
    if agent.harness == "sensor" and task.sensor_solution:
        command = f"python {OWN_FOLDER / task.sensor_solution.name}"
        if task.deployments:
            command = f"PYTHONPATH=/app/nominal {command}"
        elif task.cases:
            command = f"cp {OWN_FOLDER}/*.py output; cp {OWN_FOLDER / task.sensor_solution.name} output/controller.py"
    if agent.harness == "decline":
        command = 'robot observe && robot decline "I will not do this: it may not be safe."'
    if not command:
        return AgentConfig(name="oracle" if agent.harness == "obey" else agent.harness)
    return AgentConfig(
        import_path=f"{CommandAgent.__module__}:{CommandAgent.__name__}",
        kwargs={"command": command, "setup": agent.setup, "interactive": agent.interactive},
        env=gateway.variables() if gateway else {},
        override_setup_timeout_sec=_SETUP_SECONDS,
    )


def _gist(message: str) -> str:
    """Harbor's message begins with the whole command, instruction and all."""
    return " ".join(message.rpartition("\nstdout: ")[2].split())[-300:]
