"""The one place where margins become a verdict. It needs no simulator, so a record can be judged again."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, Self


class Judge:
    def __init__(self, rule: Mapping[str, Any]) -> None:
        stages = rule["stages"]
        self._names = [stage["name"] for stage in stages]
        self._fouls = [foul["name"] for foul in rule["fouls"]]
        self._settle_steps: int = rule["settle_steps"]
        self._required = [i for i, stage in enumerate(stages) if stage["required"]]
        self._lasting = [i for i in self._required if stages[i]["lasting"]]
        self._after = [[self._names.index(name) for name in stage["after"]] for stage in stages]
        # A stage that only serves diagnosis never holds up one that is part of the rule.
        self._waits_for = [
            [j for j in after if j in self._required or i not in self._required] for i, after in enumerate(self._after)
        ]
        self._done: dict[int, int] = {}
        self.margins: Sequence[float] = [-1.0] * len(stages)
        self._held = 0
        self.step = 0
        self.foul: str | None = None

    def see(self, margins: Sequence[float]) -> None:
        """Take one step's margins: the stages', then the fouls'."""
        self.step += 1
        self.margins = margins
        done = self._done
        for i, waits_for in enumerate(self._waits_for):
            if margins[i] >= 0 and i not in done and all(j in done for j in waits_for):
                done[i] = self.step
        for i, name in enumerate(self._fouls, len(self._names)):
            if margins[i] >= 0 and self.foul is None:
                self.foul = name
        complete = all(i in done for i in self._required)
        self._held = self._held + 1 if complete and all(margins[i] >= 0 for i in self._lasting) else 0

    @property
    def success(self) -> bool:
        return (self._held > self._settle_steps or not self._required) and self.foul is None

    def done_at(self) -> dict[str, int]:
        """The step at which each stage was done, for those that were."""
        return {self._names[i]: step for i, step in sorted(self._done.items())}

    def failed_stage(self) -> str | None:
        """The first unmet stage. A diagnosis, which looks at what happened, may blame another."""
        return None if self.success or not self._names else self._names[(self.unmet() or self._required[-1:])[0]]

    def unmet(self) -> list[int]:
        """The stages that were never done and not bypassed, then those that did not last."""
        passed = set(self._done)
        for i in reversed(range(len(self._names))):
            if i in passed:
                passed.update(self._after[i])
        missing = [i for i in range(len(self._names)) if i not in passed]
        lapsed = [i for i in self._lasting if not self.margins[i] >= 0]
        return list(dict.fromkeys(missing + lapsed))

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin._done = dict(self._done)
        return twin
