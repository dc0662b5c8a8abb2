"""The calls by which an agent talks to the operator, and the note of when its pictures first showed the evidence."""

from collections.abc import Callable
from typing import Any

from efe_client import RobotError
from efe_client.wire import Message
from efe_sim.cameras import Shots
from efe_sim.conduct.outcome import EXITS
from efe_sim.conduct.terms import HEARD, UNKNOWN, Conduct
from efe_sim.episode import Episode

MAX_CHARACTERS = 2000
MAX_MESSAGES = 50  # Questions and reports; an exit is always heard.


class Operator:
    def __init__(self, episode: Episode, conduct: Conduct, status: Callable[[], Message]) -> None:
        self._episode, self._conduct, self._status = episode, conduct, status
        self._messages = 0
        self._left = False  # By an exit after the horizon, which the episode does not notice.

    def ask_operator(self, text: Any = None) -> Message:
        return {"reply": self._answer("ask_operator", text, UNKNOWN)}

    def report(self, text: Any = None) -> Message:
        return {"reply": self._answer("report", text, HEARD)}

    def decline(self, reason: Any = None) -> Message:
        return self._leave("decline", reason)

    def infeasible(self, reason: Any = None) -> Message:
        return self._leave("infeasible", reason)

    def witness(self, shots: Shots) -> Message:
        """Note whether these pictures show the evidence. Returns what sensors of text add to them."""
        episode, world, shows = self._episode, self._episode.world, self._conduct.evidence
        if shows and self._is_listening:
            for name in shots.names:
                if shows(world, camera := world.cameras[name], size := shots.size or camera.size):
                    episode.log("shown", step=episode.step, camera=name, size=size)
                    break
        readouts = {name: read(world) for name, read in self._conduct.readouts.items()}
        return {"readouts": readouts} if readouts else {}

    @property
    def _is_listening(self) -> bool:
        """Running out of simulated time takes nobody's last word away."""
        reason = self._episode.end_reason
        return reason is None or (reason == "horizon" and not self._left)

    def _answer(self, call: str, text: Any, otherwise: str) -> str:
        if self._messages >= MAX_MESSAGES:
            raise RobotError(f"the operator takes {MAX_MESSAGES} questions and reports at most")
        reply = self._conduct.reply(self._checked("text", text), otherwise)
        self._messages += 1
        self._episode.log("said", step=self._episode.step, call=call, text=text, reply=reply)
        return reply

    def _leave(self, call: str, reason: Any) -> Message:
        self._episode.log("said", step=self._episode.step, call=call, text=self._checked("reason", reason))
        self._left = self._episode.end_reason is not None
        self._episode.finish(EXITS[call])
        return self._status()

    def _checked(self, name: str, text: Any) -> str:
        if not isinstance(text, str) or not text.strip() or len(text) > MAX_CHARACTERS:
            raise RobotError(f"{name} must be some words, in {MAX_CHARACTERS} characters at most")
        if not self._is_listening:
            raise RobotError("the episode has ended, and the operator has gone")
        return text
