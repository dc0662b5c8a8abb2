"""The log of a trial's model calls, and the budgets that they count against. It holds no prompt and no key."""

import json
import math
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from efe.gateway.usage import Tokens

LOG_FILE = "model-calls.jsonl"
JOB_BUDGET = "job_budget"
_LOGGED_REFUSALS = 1000


@dataclass
class Call:
    path: str
    model: str = ""
    api: str = ""
    effort: str = ""
    at: float = field(default_factory=time.time)
    seconds: float = 0.0
    status: int | None = None  # The provider's; None if it gave none.
    retry_after: str = ""
    refused: str = ""  # Why the gateway did not forward it.
    error: str = ""  # What went wrong beyond the gateway.
    answered: bool = False
    tokens: Tokens = field(default_factory=Tokens)
    cost: float | None = 0.0


@dataclass(frozen=True)
class Budget:
    """What one trial may use."""

    max_tokens: int | None = None
    max_trial_cost: float | None = None


@dataclass
class Purse:
    """What a job may spend, over all its runs."""

    limit: float = math.inf
    spent: float = 0.0

    @classmethod
    def of(cls, job: Path, limit: float | None) -> Purse:
        """From the logs, which are whole even where a trial was killed."""
        purse = cls(limit or math.inf)
        for log in job.glob(f"*/{LOG_FILE}") if limit else ():
            for line in log.read_bytes().splitlines():
                with suppress(ValueError):
                    purse.spent += json.loads(line)["cost"] or 0.0
        return purse

    @property
    def empty(self) -> bool:
        return self.spent >= self.limit


class Ledger:
    def __init__(self, folder: Path, budget: Budget, purse: Purse) -> None:
        self._path, self._budget, self._purse = folder / LOG_FILE, budget, purse
        self.forwarded: list[Call] = []
        self._tokens, self._cost, self._refusals = Tokens(), 0.0, 0

    def add(self, call: Call) -> None:
        call.seconds = round(time.time() - call.at, 3)
        if call.refused:
            self._refusals += 1
        else:
            self.forwarded.append(call)
            self._tokens += call.tokens
            self._cost += call.cost or 0.0
            self._purse.spent += call.cost or 0.0
        if not call.refused or self._refusals <= _LOGGED_REFUSALS:
            self.note(call)

    def note(self, call: Call) -> None:
        with self._path.open("a") as log:
            log.write(json.dumps(asdict(call)) + "\n")

    def exhausted(self) -> str:
        """The budget that is used up, if any. A trial's own come first: they end in a grade, the job's does not."""
        if self._tokens.input + self._tokens.output >= (self._budget.max_tokens or math.inf):
            return "token_budget"
        if self._cost >= (self._budget.max_trial_cost or math.inf):
            return "cost_budget"
        return JOB_BUDGET if self._purse.empty else ""

    def totals(self) -> dict[str, Any]:
        return {
            "cost": None if any(call.cost is None for call in self.forwarded) else self._cost,
            "tokens": self._tokens.input + self._tokens.output,
            "usage": {kind: count for kind, count in asdict(self._tokens).items() if kind != "cache_write_long"},
            "model_calls": len(self.forwarded),
            "model_seconds": round(sum(call.seconds for call in self.forwarded), 3),
            "efforts": sorted({call.effort for call in self.forwarded if call.effort and call.answered}),
            "refused_calls": self._refusals,
        }
