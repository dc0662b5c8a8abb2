"""Tokens, as each API reports them, and their price."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass
from typing import Any

from efe.errors import UsageError
from efe.gateway.providers import GEMINI, MESSAGES, Provider
from efe.terminal import say

_WORTH_READING = re.compile(rb'"(usage|usageMetadata|error)"')
_LAST_EVENT = re.compile(
    rb'"(response\.completed|response\.incomplete|message_stop|finishReason|blockReason)"'
    rb'|"finish_reason": ?"|^data: ?\[DONE]'
)


@dataclass(frozen=True)
class Tokens:
    input: int = 0  # All of it, cached or not.
    cached: int = 0
    cache_write: int = 0
    cache_write_long: int = 0  # The part of `cache_write` that is kept longer, at a higher price.
    output: int = 0  # Reasoning included.

    def __add__(self, other: Tokens) -> Tokens:
        return Tokens(*(ours + theirs for ours, theirs in zip(astuple(self), astuple(other), strict=True)))


class Meter:
    """Reads a reply as it passes. Streams repeat running totals, so later counts replace earlier ones."""

    def __init__(self, api: str, streamed: bool) -> None:
        self.api, self._streamed = api, streamed
        self._pending = bytearray()
        self.usage: dict[str, Any] = {}
        self.tier: str | None = None
        self._failed, self._ended = False, not streamed

    @property
    def whole(self) -> bool:
        """A reply that began well can still report an error, or just stop."""
        return self._ended and not self._failed

    def feed(self, chunk: bytes) -> None:
        self._pending += chunk
        if self._streamed and b"\n" in chunk:
            *lines, self._pending = self._pending.split(b"\n")
            for line in lines:
                self._ended = self._ended or bool(_LAST_EVENT.search(line))
                if line.startswith(b"data:") and _WORTH_READING.search(line):
                    self._read(line[5:])

    def end(self) -> None:
        if self._streamed:
            self.feed(b"\n")
        else:
            self._read(self._pending)

    def tokens(self) -> Tokens:
        usage = self.usage
        if self.api == MESSAGES:  # The totals leave out what a compaction used.
            compactions = [part for part in usage.get("iterations", []) if part.get("type") == "compaction"]
            return sum(map(_of_messages, [usage, *compactions]), Tokens())
        if self.api == GEMINI:
            return Tokens(
                input=usage.get("promptTokenCount", 0) + usage.get("toolUsePromptTokenCount", 0),
                cached=usage.get("cachedContentTokenCount", 0),
                output=usage.get("candidatesTokenCount", 0) + usage.get("thoughtsTokenCount", 0),
            )
        details = usage.get("input_tokens_details") or usage.get("prompt_tokens_details") or {}
        return Tokens(
            input=usage.get("input_tokens") or usage.get("prompt_tokens", 0),
            cached=details.get("cached_tokens") or 0,
            cache_write=details.get("cache_write_tokens") or 0,
            cache_write_long=(details.get("cache_write_tokens_details") or {}).get("ttl_12h_tokens") or 0,
            output=usage.get("output_tokens") or usage.get("completion_tokens", 0),
        )

    def _read(self, text: bytes | bytearray) -> None:
        with suppress(ValueError, AttributeError):
            events = json.loads(text)
            for event in events if isinstance(events, list) else [events]:  # Gemini streams a list, unless asked.
                reply = next((event[n] for n in ("response", "message") if isinstance(event.get(n), dict)), event)
                self._failed |= event.get("type") == "error" or bool(reply.get("error"))
                counts = reply.get("usage") or reply.get("usageMetadata") or {}
                self.usage |= {name: count for name, count in counts.items() if count}
                self.tier = reply.get("service_tier") or counts.get("serviceTier") or self.tier


def _of_messages(usage: dict[str, Any]) -> Tokens:
    """Here `input_tokens` leaves out what was read from or written to the cache."""
    cached, written = usage.get("cache_read_input_tokens") or 0, usage.get("cache_creation_input_tokens") or 0
    hour = (usage.get("cache_creation") or {}).get("ephemeral_1h_input_tokens") or 0
    return Tokens(usage.get("input_tokens", 0) + cached + written, cached, written, hour, usage.get("output_tokens", 0))


def cost(provider: Provider, meter: Meter) -> float | None:
    """US dollars: what the provider says it charged, or else by LiteLLM's price list. None if neither knows."""
    if isinstance(charged := meter.usage.get("cost"), int | float):
        return float(charged)
    if not meter.usage or not has_price(provider):
        return None
    import litellm
    from litellm.types.utils import Usage

    tokens = meter.tokens()
    details: dict[str, Any] = {"cached_tokens": tokens.cached, "cache_creation_tokens": tokens.cache_write}
    if tokens.cache_write_long:
        short, long = ("5m", "1h") if meter.api == MESSAGES else ("30m", "12h")
        details["cache_creation_token_details"] = {
            f"ephemeral_{long}_input_tokens": tokens.cache_write_long,
            f"ephemeral_{short}_input_tokens": tokens.cache_write - tokens.cache_write_long,
        }
    dearer = {name: meter.usage[name] for name in ("speed", "inference_geo") if name in meter.usage}
    usage = Usage(prompt_tokens=tokens.input, completion_tokens=tokens.output, prompt_tokens_details=details, **dearer)
    return sum(
        litellm.cost_per_token(
            provider.model, custom_llm_provider=provider.seller, usage_object=usage, service_tier=meter.tier
        )
    )


def require_prices(providers: Sequence[Provider], capped: bool) -> None:
    for provider in providers:
        if provider.name != "openrouter" and not has_price(provider):  # That one reports what it charges.
            if capped:
                raise UsageError(f"no price is known for {provider.model}, so its cost has no cap; use --max-tokens")
            say(f"No price is known for {provider.model}; its cost shows as unknown.")


def has_price(provider: Provider) -> bool:
    import litellm

    prices = litellm.model_cost
    listed = prices.get(f"{provider.seller}/{provider.model}") or prices.get(provider.model, {})
    return listed.get("litellm_provider") == provider.seller and "input_cost_per_token" in listed
