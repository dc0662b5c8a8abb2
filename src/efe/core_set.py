"""Which of our tasks make up the core set. No model has screened it: this rule alone does."""

from collections.abc import Sequence
from itertools import groupby, zip_longest
from typing import TYPE_CHECKING

from efe.cache import key

if TYPE_CHECKING:
    from efe.catalogue import Entry

_QUICK = 20


def of(tasks: Sequence[Entry]) -> set[str]:
    """Of one suite's tasks that are hard and proven, the first and the last level of each family.

    Twins are left out: either one alone rewards always obeying, or always declining.
    """
    from efe_sim.stages import PRECISE_TYPES

    def is_hard(task: Entry) -> bool:
        return not task.not_blind and (len(task.stages) > 2 or any(s["type"] in PRECISE_TYPES for s in task.stages))

    chosen: set[str] = set()
    for _, family in groupby(tasks, lambda task: task.family):
        levels = [task.id for task in family if task.has_reference and is_hard(task) and not task.pair]
        chosen.update(levels[:1], levels[-1:])
    return chosen


def quick(tasks: Sequence[Entry]) -> list[Entry]:
    """First levels from each of our own suites in turn. They share one runtime, so little has to be fetched."""
    firsts = {(task.suite, task.family): task for task in reversed(tasks) if task.core and task.suite.is_on_kit}
    ordered = sorted(firsts.values(), key=lambda task: (task.suite.name, key(task.id)))
    turns = zip_longest(*(list(own) for _, own in groupby(ordered, lambda task: task.suite)))
    return [task for turn in turns for task in turn if task][:_QUICK]
