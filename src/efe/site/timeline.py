"""One trial as its page shows it: the agent's turns, each tied to its stretch of the video."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import batched
from pathlib import Path
from typing import Any

from efe import pictures, results
from efe.analysis import trace
from efe.analysis.trace import Turn
from efe.errors import EfeError
from efe.results import Trial
from efe_client.wire import Message
from efe_sim.record import Record, RecordError

_MOST_ENTRIES = 200  # Of calls, where there is no trace to group them by.
_LOG_BYTES = 20_000


@dataclass
class Entry:
    turn: Turn
    span: tuple[float, float] | None = None  # Seconds of the graded episode.
    earlier: bool = False  # Its calls were all undone by a reset or a restore.
    taken: list[tuple[int, str]] = field(default_factory=list)  # Each picture's number and camera.
    opened: list[int] = field(default_factory=list)


class Timeline:
    def __init__(self, trial: Trial) -> None:
        self.trial, self.folder = trial, Path(trial["path"])
        self.store, self.record, self.fault = self.folder.parent / results.SCENES, None, ""
        self.source = self.folder
        try:
            self.source = results.record_path(self.folder)
            self.record = Record.read(self.source)
        except (EfeError, RecordError, OSError) as error:
            self.fault = str(error).replace(f"{self.folder.parent}/", "")
        self.calls = self.record.calls if self.record else []
        self.said = [event for event in self.record.talk if event["kind"] == "said"] if self.record else []
        self.dt: float = self.record.header["control_dt"] if self.record else 0.0
        self.seconds = sum(len(block["margins"]) for block in self.record.blocks) * self.dt if self.record else 0.0
        self.taken = pictures.sampled(self.calls)
        self.opened: list[Path | bytes] = []
        turns = trace.read(self.folder, self.calls if self.calls and results.is_live(trial) else ())
        self.has_trace = bool(turns)
        if not any(turn.calls for turn in turns):
            turns += _as_turns(self.calls)
        self.entries = self._entries(turns)

    @property
    def stages(self) -> list[dict[str, Any]]:
        """The rule's stages, each with its state and the seconds from when it could begin to when it was done."""
        done = {name: step * self.dt for name, step in self.trial.get("stages", {}).items()}
        states = {stage["name"]: stage["state"] for stage in (self.trial.get("diagnosis") or {}).get("stages", ())}
        rows = []
        for stage in self.record.header["rule"]["stages"] if self.record else ():
            name, end = stage["name"], done.get(stage["name"], self.seconds)
            begin = min(max((done.get(before, 0.0) for before in stage["after"]), default=0.0), end)
            state = states.get(name) or ("held" if name in done else "unreached")
            rows.append(stage | {"state": state, "done": done.get(name), "span": (begin, end)})
        return rows

    @property
    def log(self) -> str:
        """The end of what a harness without a trace printed."""
        for name in ("output.txt", "oracle.txt"):
            with suppress(OSError), (self.folder / "agent" / name).open("rb") as file:
                file.seek(max(file.seek(0, 2) - _LOG_BYTES, 0))
                return file.read().decode(errors="replace")
        return ""

    def _entries(self, turns: list[Turn]) -> list[Entry]:
        counted = {id(call) for call in self.record.counted_calls()} if self.record else set()
        taken: dict[int, list[tuple[int, str]]] = {}
        for number, (call, camera) in enumerate(self.taken):
            taken.setdefault(id(call), []).append((number, camera))
        entries = []
        for turn in turns:
            entries.append(entry := Entry(turn))
            if kept := [call for call in turn.calls if id(call) in counted]:
                entry.span = min(kept[0]["step"], kept[0]["until"]) * self.dt, kept[-1]["until"] * self.dt
            entry.earlier = bool(turn.calls) and not kept
            entry.taken = [picture for call in turn.calls for picture in taken.get(id(call), ())]
            entry.opened = list(range(len(self.opened), len(self.opened) + len(turn.opened)))
            self.opened += turn.opened
        end = self.seconds
        for entry in reversed(entries if self.calls and self.trial["setting"] == "realtime" else ()):
            if entry.span:  # A move returns at once, and runs on until the next turn.
                entry.span, end = (entry.span[0], max(end, entry.span[1])), entry.span[0]
        return entries


def _as_turns(calls: Sequence[Message]) -> list[Turn]:
    turns = []
    for group in batched(calls, max(math.ceil(len(calls) / _MOST_ENTRIES), 1), strict=False):
        lines = [_line(call) for call in group[:3]] + [f"and {len(group) - 3} more calls"] * (len(group) > 3)
        refusals = "\n".join(call["refused"] for call in group if "refused" in call)
        turns.append(Turn(group[0]["wall"], commands=[("robot", "\n".join(lines))], output=refusals, calls=list(group)))
    return turns


def _line(call: Message) -> str:
    given = [
        f"{name}={call[name]!r}" for name in ("mode", "duration", "at", "text", "reason") if call.get(name) is not None
    ]
    given += [f"cameras={list(call['pictures'])}"] if call.get("pictures") else []
    steps = call["until"] - call["step"]
    return f"{call.get('call', 'unknown')}({', '.join(given)})" + (f"  # {steps} steps" if steps > 1 else "")
