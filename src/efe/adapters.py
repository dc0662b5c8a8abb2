"""Harbor's adapters for harnesses: which can sit the exam, and how each is pointed at the gateway."""

import asyncio
import os
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

from harbor.agents.factory import AgentFactory
from harbor.agents.installed.base import BaseInstalledAgent
from harbor.cli.utils import parse_kwargs
from harbor.models.agent.name import AgentName
from harbor.models.model_api_format import ModelApiFormat
from harbor.models.trial.config import AgentConfig
from pydantic import ValidationError

from efe import catalogue
from efe.errors import UsageError, unknown
from efe.gateway.providers import CHAT, GEMINI, MESSAGES, RESPONSES
from efe.gateway.server import ADDRESS
from efe.sandbox import roles, scratch

if TYPE_CHECKING:
    from efe.agent import Agent

# For each API: its name in Harbor, the provider that a harness takes the gateway for, and the end of its base URL.
_APIS = {
    RESPONSES: (ModelApiFormat.OPENAI_RESPONSES, "openai", "/v1"),
    CHAT: (ModelApiFormat.OPENAI_CHAT_COMPLETIONS, "openai", "/v1"),
    MESSAGES: (ModelApiFormat.ANTHROPIC_MESSAGES, "anthropic", ""),
    GEMINI: (ModelApiFormat.GOOGLE_GENERATE_CONTENT, "gemini", ""),
}
_OURS = {"base_url", "skip_install", "disable_web_search", "web_search"}


def get(name: str, others: list[str]) -> Any:
    """The adapter's class. `others` are the names of agents that are not Harbor's."""
    if name not in AgentName.values():
        raise unknown("agent", name, dict.fromkeys([*others, *sorted(AgentName.values())]))
    try:
        adapter = AgentFactory.get_agent_class(AgentName(name))
    except (ValueError, ImportError) as error:
        raise UsageError(f"Harbor cannot load {name}: {error}") from None
    if not issubclass(adapter, BaseInstalledAgent):
        raise UsageError(f"{name} runs on the host, outside the sandbox, so it cannot sit the exam")
    if not adapter.capabilities.base_url:
        raise UsageError(f"{name} calls only its maker's service, so it cannot go through the gateway")
    return adapter


def options(adapter: Any, settings: dict[str, str]) -> dict[str, Any]:
    """As Harbor's own command line reads them."""
    valid = sorted(set(adapter.options_model.model_fields) - _OURS)
    for option in settings:
        if option not in valid:
            raise UsageError(f"{adapter.name()} has no option {option!r}; choose from {', '.join(valid)}")
    return parse_kwargs([f"{option}={value}" for option, value in settings.items()])


def config(agent: Agent, token: str) -> AgentConfig:
    """In the provider's own API if the harness speaks it; otherwise in one that the gateway translates."""
    assert agent.provider
    spoken = get(agent.harness, []).MODEL_CONNECTION.supported_api_formats
    apis = [api for api in (*agent.provider.apis, CHAT, *_APIS) if _APIS[api][0] in spoken]
    api_format, family, ending = _APIS[apis[0]]
    key = f"{family.upper()}_API_KEY"
    chosen = {"reasoning_effort": agent.effort, "version": agent.version}
    kwargs = agent.options | {name: value for name, value in chosen.items() if value}
    if agent.harness == "opencode":
        # It calls a provider named `openai` by the Responses API, and sends no picture to a model it does not know.
        family = "gateway" if family == "openai" else family
        sighted = {agent.provider.model: {"modalities": {"input": ["text", "image"], "output": ["text"]}}}
        kwargs.setdefault("opencode_config", {"provider": {family: {"models": sighted}}})
    return AgentConfig(
        name=agent.harness,
        model_name=f"{family}/{agent.provider.model}",
        base_url=ADDRESS + ending,
        model_api_format=api_format,
        model_api_key_name=key if family == "gateway" else None,
        kwargs=kwargs | {"skip_install": True, "disable_web_search": True},
        env={key: token},
    )


def checked(agent: Agent) -> BaseInstalledAgent:
    """The adapter as a trial will make it, if it accepts the agent's options."""
    try:
        with patch.dict(os.environ, clear=True):  # A trial sees none of the user's variables either.
            adapter = AgentFactory.create_agent_from_config(config(agent, "none"), scratch.new())
    except (ValueError, OSError) as error:
        cause = error if isinstance(error, ValidationError) else error.__cause__
        if isinstance(cause, ValidationError):
            first = cause.errors()[0]
            raise UsageError(f"{agent.harness}'s {(*first['loc'], 'option')[0]} is wrong: {first['msg']}") from None
        raise UsageError(f"{agent.harness} refuses these options: {' '.join(str(error).split())}") from None
    assert isinstance(adapter, BaseInstalledAgent)
    return adapter


def version_in_folder(agent: Agent) -> str:
    """What a harness that the user installed says it is, when it is run in a sandbox."""
    adapter = checked(agent)
    if not (command := adapter.get_version_command()):
        raise UsageError(f"{agent.harness} cannot tell its version; name it with --ak version=VERSION")

    async def ask() -> str:
        box = roles.sandbox(roles.Role.AGENT, next(iter(catalogue.suites().values())), *agent.own_mounts())
        box.env |= agent.variables(box.env["PATH"])
        async with box:
            output = await box.capture(["timeout", "120", "bash", "-c", command])
        if output.code or not output.stdout.strip():
            raise UsageError(f"{agent.harness} does not run from {agent.folder}: {output.last_line}")
        return adapter.parse_version(output.stdout)

    return asyncio.run(ask())
