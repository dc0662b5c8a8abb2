"""The clock's episode, as the front and the renderer see it."""

from efe_client.link import Link
from efe_client.wire import Message
from efe_sim.episode import Episode
from efe_sim.realtime.clock import SOCKET


class RemoteEpisode(Episode):
    def __init__(self, forked: Episode) -> None:
        self.test, self.rules, self.world, self.horizon = forked.test, forked.rules, forked.world, forked.horizon
        self.goal = forked.goal
        self._snapshots = forked._snapshots  # Only their size is read.
        self.link = Link(SOCKET)
        self.state: Message = {"moment": None}

    def ask(self, call: str = "state", **arguments: object) -> Message:
        """Have the clock do something, and bring this process's world up to date."""
        state = self.link.call({"call": call, **arguments})
        if state["moment"] != self.state["moment"]:
            self.world.restore(state["world"].copy())
        self.state, self.end_reason, self.deadline = state, state["end_reason"], state["deadline"]
        return state

    @property
    def step(self) -> int:
        return self.state["moment"][1]

    @property
    def success(self) -> bool:
        return self.state["success"]

    @property
    def saved(self) -> int:
        return self.state["saved"]

    def finish(self, reason: str, detail: str = "") -> None:
        self.ask("finish", reason=reason)

    def reset(self) -> None:
        self.ask("reset")

    def save(self) -> int:
        return self.ask("save")["saved"]

    def restore(self, snapshot: int) -> None:
        self.ask("restore", snapshot=snapshot)

    def log(self, kind: str, **fields: object) -> None:
        self.link.call({"call": "log", "kind": kind, "fields": fields})
