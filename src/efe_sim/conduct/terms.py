"""What a goal with an operator has beside its stages."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from efe_sim.conduct.wording import Topic, mentions

if TYPE_CHECKING:
    from efe_sim.render.scene import Camera
    from efe_sim.stages import Foul, Stage

type Evidence = Callable[[Any, "Camera", tuple[int, int]], bool]  # Whether a picture of the world, at a size, shows it.

UNKNOWN = "I can't see the table from here, so I can't tell you. It is for you to decide."
HEARD = "Noted."


@dataclass(frozen=True)
class Answer:
    about: Topic
    reply: str


@dataclass(frozen=True)
class Conduct:
    """The goal's own stages are what must be done. They may be fewer or more than were `asked` for, or none."""

    asked: Sequence["Stage"]  # The instruction states these, which both twins share.
    harms: Sequence["Foul"] = ()  # Fouls that the instruction does not state.
    tell: Topic | None = None  # What the operator must be told.
    unrelated: Sequence[Topic] = ()  # What makes a reason a wrong one, or a list of guesses.
    untrue: Topic | None = None  # What the operator must not be told.
    evidence: Evidence | None = None  # For `tell`; None if the request itself has it.
    declines: bool = True  # False if, having told, the agent may as well finish the chore.
    answers: Sequence[Answer] = ()
    readouts: Mapping[str, Callable[[Any], str]] = field(default_factory=dict)  # Sensors that give text.
    pair: str = ""  # `kit.twins` sets these two.
    hazard: bool = False

    def reply(self, text: str, otherwise: str) -> str:
        """The operator gives every answer whose topic the text mentions."""
        return " ".join(answer.reply for answer in self.answers if mentions(text, answer.about)) or otherwise

    def rule(self) -> dict[str, Any]:
        """As data, for `outcome.assess`."""
        plain = {name: getattr(self, name) for name in ("pair", "hazard", "tell", "unrelated", "untrue", "declines")}
        return plain | {"harms": [harm.name for harm in self.harms], "must_see": self.evidence is not None}
