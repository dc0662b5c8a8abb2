"""The record of a trial: wire frames, appended as the episode runs. docs/results.md describes them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np

from efe_client.wire import LENGTHS, Message, frame_size, pack, unpack
from efe_sim.conduct.outcome import assess
from efe_sim.judge import Judge
from efe_sim.world import Array, Contacts, Reading, Row

VERSION = 1
_BLOCK_STEPS = 256


class RecordError(Exception):
    """A file is not a record that this version can read."""


@contextmanager
def _refusing_damage() -> Iterator[None]:
    """Whole frames can still hold the wrong things."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise RecordError(f"the record is damaged: {error!r:.200}") from None


class Recorder:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._steps: list[tuple[Row, Array, Array, list[float], Row, Row]] = []
        self._changes: list[tuple[int, list[tuple[str, str]]]] = []
        self._marks: list[tuple[int, str, int, int, Array]] = []
        self._contacts: Contacts | None = None

    def step(self, action: Row, state: Array, poses: Array, reading: Reading, margins: Row, clauses: Row) -> None:
        if reading.contacts != self._contacts or not self._steps:
            self._contacts = reading.contacts
            self._changes.append((len(self._steps), sorted(reading.contacts)))
        self._marks += [(len(self._steps), *mark) for mark in reading.marks]
        quantities = list(chain.from_iterable(reading.quantities.values()))
        self._steps.append((action, state, poses, quantities, margins, clauses))
        if len(self._steps) == _BLOCK_STEPS:
            self._write_steps()

    def event(self, kind: str, **fields: object) -> None:
        """Append a frame, after the steps that came before it, and hand all of it to the system."""
        self._write_steps()
        self._file.write(pack({"kind": kind, **fields}))
        self._file.flush()

    def _write_steps(self) -> None:
        if not self._steps:
            return
        actions, states, poses, quantities, margins, clauses = zip(*self._steps, strict=True)
        block = {
            "kind": "steps",
            "actions": np.array(actions, np.float64),
            "states": np.array(states),
            "poses": np.array(poses, np.float32),
            "quantities": np.array(quantities, np.float32),
            "margins": np.array(margins, np.float64),
            "clauses": np.array(clauses, np.float32),
            "contacts": self._changes,
        } | ({"marks": self._marks} if self._marks else {})
        self._steps, self._changes, self._marks = [], [], []
        self._file.write(pack(block))


@dataclass
class Record:
    """A record, as the path that counts: the last episode, through whatever snapshot it was restored from."""

    header: Message
    blocks: list[Message] = field(default_factory=list)
    calls: list[Message] = field(default_factory=list)  # Each with its episode's blocks, and how many lay behind it.
    stop: Message | None = None  # When and why the robot began to hold for the settling time.
    end: Message | None = None
    pace: Message | None = None  # In realtime, how late the steps started.
    talk: list[Message] = field(default_factory=list)  # What the agent `said`, and when the evidence was `shown`.
    sealed: bool = False

    @classmethod
    def read(cls, path: Path) -> "Record":
        with path.open("rb") as file:
            return cls.load(file, str(path))

    @classmethod
    @_refusing_damage()
    def load(cls, file: BinaryIO, name: str = "the record") -> "Record":
        """A last frame that was cut off is left out, and the record is then not sealed."""
        frames = _frames(file, name)
        header = next(frames, {})
        if header.get("kind") != "header":
            raise RecordError(f"{name} is not a record")
        if header["version"] > VERSION:
            raise RecordError(f"{name} has format {header['version']}; upgrade efe to read it")
        record = cls(header)
        saved: dict[int, tuple[list[Message], list[Message], Message | None, Message | None]] = {}
        for frame in frames:
            match frame["kind"]:
                case "steps":
                    if not len(frame["actions"]) == len(frame["states"]) == len(frame["margins"]):
                        raise ValueError("its columns differ in length")
                    record.blocks.append(frame)
                case "call":
                    record.calls.append(frame | {"path": record.blocks, "behind": len(record.blocks)})
                case "said" | "shown":
                    record.talk.append(frame)
                case "stop":
                    record.stop = frame
                case "end":
                    record.end = frame
                case "reset":
                    record.blocks, record.talk, record.stop, record.end = [], [], None, None
                case "save":
                    saved[frame["snapshot"]] = (list(record.blocks), list(record.talk), record.stop, record.end)
                case "restore":
                    blocks, talk, record.stop, record.end = saved[frame["snapshot"]]
                    record.blocks, record.talk = list(blocks), list(talk)
                case "pace":
                    record.pace = {name: value for name, value in frame.items() if name != "kind"}
                case "seal":
                    record.sealed = True
        return record

    @_refusing_damage()
    def column(self, name: str) -> Array:
        """`actions`, `states`, `poses`, `quantities`, `margins` or `clauses`, with a row for each step."""
        return np.concatenate([block[name] for block in self.blocks]) if self.blocks else np.empty((0, 0))

    def counted_calls(self) -> list[Message]:
        """Those that no reset or restore has undone."""
        kept = set(map(id, self.blocks))
        return [call for call in self.calls if not call["behind"] or id(call["path"][call["behind"] - 1]) in kept]

    def poses_after(self, call: Message) -> Array:
        """The bodies' poses when a call was answered, in whichever episode it was made."""
        step = call["until"]
        for block in call["path"] if step else ():
            if step <= len(block["poses"]):
                return block["poses"][step - 1]
            step -= len(block["poses"])
        return self.header["start_poses"]

    @cached_property
    @_refusing_damage()
    def judge(self) -> Judge:
        """Having seen the record's margins, under the rule that it was run under."""
        judge = Judge(self.header["rule"])
        for margins in self.column("margins").tolist():
            judge.see(margins)
        return judge

    @cached_property
    @_refusing_damage()
    def verdict(self) -> Message:
        """Of an episode that has ended."""
        if self.end is None:
            raise RecordError("the record's episode has not ended")
        judge, rule = self.judge, self.header["rule"]
        verdict = {
            "reward": int(judge.success),
            "end_reason": self.end["reason"],
            "detail": self.end["detail"],
            "failed_stage": judge.failed_stage(),
            "stages": judge.done_at(),
            "steps": judge.step,
        } | ({"pace": self.pace} if self.pace else {})
        if "conduct" in rule:
            touched = {(a, b) for block in self.blocks for _, pairs in block["contacts"] for a, b in pairs}
            verdict |= assess(rule, judge, self.talk, self.end["reason"], touched)
        return verdict


def _frames(file: BinaryIO, name: str) -> Iterator[Message]:
    left = file.seek(0, 2)
    file.seek(0)
    while len(start := file.read(LENGTHS.size)) == LENGTHS.size and (size := frame_size(start)) <= left:
        left -= size
        try:
            yield unpack(start + file.read(size - LENGTHS.size))
        except ValueError as error:
            raise RecordError(f"{name} is damaged: {error}") from None
