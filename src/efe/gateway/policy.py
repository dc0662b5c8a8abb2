"""Which requests are plain model calls. Anything that would have the provider fetch or search is not."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from efe.gateway.providers import CHAT, GEMINI, MESSAGES, RESPONSES

MAX_VALUES = 2_000_000  # In one request; no model's context holds as many.
_PATH = re.compile(
    r"(?:/v1|/v1beta)*(?P<path>/(?:(?P<api>responses|messages|chat/completions)"
    r"(?:(?<=responses)/compact|(?<=messages)/count_tokens)?"
    r"|models/(?P<model>.+):(?:generateContent|streamGenerateContent|countTokens)))"
)
# Tools that fetch nothing and run no code on the provider's side.
_LOCAL_TOOL = re.compile(
    r"function|custom|namespace|local_shell|shell|apply_patch|tool_search|clock|computer(_use_preview)?"
    r"|(bash|text_editor|computer|computer_toolset|memory|wait|tool_search_tool_regex|tool_search_tool_bm25)_\d{8}"
)
_LOCAL_GEMINI_TOOLS = {"functionDeclarations", "function_declarations", "computerUse", "computer_use"}
_PROVIDER_SIDE = (
    *("web_search_options", "search_parameters", "enable_search", "plugins", "mcp_servers", "container", "prompt"),
    *("background", "conversation", "cachedContent", "cached_content", "models", "fallbacks", "preset"),
)
_ADDRESSES = ("image_url", "file_url", "video_url", "audio_url", "file_data", "url", "file_id", "fileUri", "file_uri")
# The harness's own data, in which any name may stand.
_OPAQUE = (
    *("parameters", "parametersJsonSchema", "parameters_json_schema", "input_schema", "output_schema", "schema"),
    *("responseSchema", "response_schema", "responseJsonSchema", "response_json_schema", "input_examples"),
    *("arguments", "args", "response", "metadata", "client_metadata"),
)
_EFFORTS = {
    RESPONSES: ("reasoning", "effort"),
    CHAT: ("reasoning_effort",),
    MESSAGES: ("output_config", "effort"),
    GEMINI: ("generationConfig", "thinkingConfig", "thinkingLevel"),
}


class RefusedError(Exception):
    """The request is not forwarded; the message says why."""


@dataclass(frozen=True)
class Asked:
    api: str
    path: str  # After the provider's base URL.
    model: str
    body: dict[str, Any]

    @property
    def streamed(self) -> bool:
        return ":stream" in self.path if self.api == GEMINI else bool(self.body.get("stream"))

    @property
    def effort(self) -> str:
        """The level of reasoning that it names, if any."""
        value: Any = self.body
        for name in _EFFORTS[self.api]:
            value = value.get(name) if isinstance(value, dict) else None
        return value.lower() if isinstance(value, str) and re.fullmatch(r"[A-Za-z]{1,16}", value) else ""

    @property
    def only_counts(self) -> bool:
        return self.path.endswith(("/count_tokens", ":countTokens"))


def parse(method: str, path: str, body: bytes) -> Asked:
    if method != "POST" or not (found := _PATH.fullmatch(path)):
        valid = ", ".join(f"/v1/{api}" for api in (RESPONSES, CHAT, MESSAGES))
        raise RefusedError(f"only model calls are forwarded: POST to {valid} or /v1beta/models/MODEL:{GEMINI}")
    if len(body) > MAX_VALUES and body.count(b",") + body.count(b"[") > MAX_VALUES:
        raise RefusedError(f"the body has over {MAX_VALUES:,} values")
    try:
        request = json.loads(body, object_pairs_hook=_without_repeats)
    except ValueError, RecursionError:
        raise RefusedError("the body is not JSON") from None
    if not isinstance(request, dict):
        raise RefusedError("the body is not a JSON object")
    return Asked(found["api"] or GEMINI, found["path"], str(found["model"] or request.get("model")), request)


def check(asked: Asked, models: Collection[str]) -> None:
    _check_model(asked.model, models)
    for name in _PROVIDER_SIDE:
        if asked.body.get(name) not in (None, False, []):
            raise RefusedError(f"`{name}` is not allowed in this exam")
    pending: list[Any] = [asked.body]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            _check_object(value, asked.api, models)
            is_call = value.get("type") == "tool_use" and asked.api == MESSAGES and value is not asked.body
            skipped = (*_OPAQUE, "input") if is_call else _OPAQUE
            pending += [item for name, item in value.items() if not isinstance(item, str) and name not in skipped]


def _check_object(value: dict[str, Any], api: str, models: Collection[str]) -> None:
    if isinstance(model := value.get("model"), str):
        _check_model(model.removeprefix("models/") if api == GEMINI else model, models)
    tools = value.get("definition") if value.get("type") == "tool_definition" else value.get("tools")
    for tool in tools if isinstance(tools, list) else [tools] * bool(tools):
        if kind := _hosted(tool, api):
            raise RefusedError(f"the tool {kind[:80]!r} runs on the provider's side, which this exam does not allow")
    for name in value.keys() & _ADDRESSES:
        address = value[name]
        if isinstance(address, str) and not address.startswith("data:") and (name != "file_data" or ":" in address):
            raise RefusedError("files and pictures must be sent as data, not by URL or ID")


def _check_model(model: str, models: Collection[str]) -> None:
    if model not in models:
        raise RefusedError(f"this trial may call only {', '.join(models)}, not {model[:80]!r}")


def _hosted(tool: Any, api: str) -> str:
    """The tool's kind, unless the harness itself carries it out."""
    if not isinstance(tool, dict):
        return "malformed"
    if api == GEMINI:
        return ", ".join(tool.keys() - _LOCAL_GEMINI_TOOLS)
    kind = str(tool.get("type") or ("custom" if "input_schema" in tool else ", ".join(tool) or "malformed"))
    hosted_shell = kind == "shell" and tool.get("environment") not in (None, {"type": "local"})
    return kind if hosted_shell or not _LOCAL_TOOL.fullmatch(kind) else ""


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """The provider might read the other of two equal keys."""
    result = dict(pairs)
    if len(result) != len(pairs):
        raise RefusedError("the body repeats a key")
    return result
