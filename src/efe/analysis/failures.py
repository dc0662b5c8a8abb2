"""Where and how attempts failed, from the diagnoses that their trials store."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import comb

from efe.analysis import statistics
from efe.analysis.scores import Row
from efe.analysis.sheets import Instance, Sheet, by_task, instance_of, peers
from efe.results import Trial
from efe_sim.stages import PRECISE_TYPES

type Position = tuple[int, int]  # A stage's index, and how many its task has.


def stages_of(trial: Trial) -> list[Row]:
    """Each with its `state`. There are none if the agent handed in nothing, or the trial has no diagnosis."""
    return trial["diagnosis"]["stages"] if trial.get("diagnosis") else []


def failed_at(trial: Trial) -> Row | None:
    return next((stage for stage in stages_of(trial) if stage["state"] == "failed"), None)


def by_stage(sheets: Sequence[Sheet]) -> list[Row]:
    """For each category, type and precision of stage: how often one was reached, and how often failed at."""
    rows = []
    for sheet in sheets:
        kinds = Counter((s["category"], s["type"], s["state"]) for trial in sheet.graded for s in stages_of(trial))
        counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for (category, kind, state), count in kinds.items():
            precision = "precise" if kind in PRECISE_TYPES else "coarse"
            for group in (("precision", precision), ("category", category), ("type", kind)):
                counts[group][state] += count
        for (by, name), states in sorted(counts.items()):
            if reached := states["held"] + states["failed"]:
                rate = states["failed"] / reached
                rows.append(
                    {**sheet.key, "by": by, "name": name, "reached": reached, "failed": states["failed"]}
                    | {"rate": rate, "interval": statistics.wilson(rate, reached)}
                )
    return rows


def behaviour(sheets: Sequence[Sheet]) -> list[Row]:
    """Phenomena are counted over failed trials, each of which has up to two; styles over all graded trials."""
    rows = []
    for sheet in sheets:
        failed = [trial for trial in sheet.graded if trial["status"] == "failed"]
        diagnosed = [trial["diagnosis"] for trial in failed if trial.get("diagnosis")]
        styles = Counter(trial["style"]["name"] if trial.get("style") else "unclear" for trial in sheet.graded)
        rows.append(
            {**sheet.key, "graded": len(sheet.graded), "failed": len(failed)}
            | {
                "no_answer": sum(not stages_of(t) for t in failed if t.get("diagnosis") and "outcome" not in t),
                "undiagnosed": len(failed) - len(diagnosed),
            }
            | {"phenomena": dict(Counter(name for found in diagnosed for name in found["phenomena"]).most_common())}
            | {"styles": dict(styles.most_common())}
        )
    return rows


def repeats(sheets: Sequence[Sheet]) -> list[Row]:
    """The tests that an agent failed more than once, with the stage that it most often failed at."""
    rows = []
    for sheet in sheets:
        for task, group in sorted(by_task(sheet.graded).items()):
            if len(failed := [trial for trial in group if trial["status"] == "failed"]) > 1:
                stage, count = (_failed_stages(failed).most_common(1) or [("", 0)])[0]
                counts = {"attempts": len(group), "failed": len(failed), "stage": stage or None, "at_stage": count}
                rows.append({**sheet.key, "task": task, **counts})
    return rows


def concentration(sheets: Sequence[Sheet]) -> list[Row]:
    """How often two agents that fail a test fail at the same stage, beside how often they would by chance."""
    rows = []
    for (setting, conditions), group in peers(sheets).items():
        failures: dict[Instance, Counter[tuple[str, Position]]] = defaultdict(Counter)
        of_task: dict[str, Counter[Position]] = defaultdict(Counter)
        for sheet in group:
            for trial, position in _positions(sheet.graded):
                failures[instance_of(trial)][repr(sheet.entrant.agent), position] += 1
                of_task[trial["task"]][position] += 1
        everywhere = Counter(position for positions in of_task.values() for position in positions.elements())
        shares, chances = defaultdict(list), {}
        for (task, *_), counts in failures.items():
            if (share := _agreement(counts)) is not None:
                shares[task].append(share)
                if elsewhere := everywhere - of_task[task]:
                    chances[task] = _chance(elsewhere, stages=next(iter(counts))[1][1])
        if shares:
            rows.append(
                {"setting": setting, "conditions": conditions.text, "tests": len(shares)}
                | {"concentration": statistics.mean([statistics.mean(found) for found in shares.values()])}
                | {"chance": statistics.mean(chances.values()) if chances else None}
            )
    return rows


def across_settings(sheets: Sequence[Sheet]) -> list[Row]:
    """Of the tasks that were failed in two settings, those whose commonest failed stage is the same in both."""
    commonest = {}
    for view, group in sorted(peers(sheets).items(), key=lambda item: item[0][0]):
        failed = defaultdict(list)
        for trial, _ in _positions(trial for sheet in group for trial in sheet.graded):
            failed[instance_of(trial)].append(trial)
        commonest[view] = {instance: _modes(_failed_stages(trials)) for instance, trials in failed.items()}
    rows = []
    for ((one, conditions), first), ((other, others), second) in combinations(commonest.items(), 2):
        shared = sorted(first.keys() & second.keys(), reverse=True)
        same = {instance[0]: bool(first[instance] & second[instance]) for instance in shared}
        if conditions == others and same:
            rows.append(
                {"settings": [one, other], "conditions": conditions.text, "tasks": len(same)}
                | {"same": sum(same.values()), "differs": sorted(task for task in same if not same[task])}
            )
    return rows


def _positions(trials: Iterable[Trial]) -> Iterator[tuple[Trial, Position]]:
    """Of the failures on tasks of two stages or more: with one stage, failures cannot but agree."""
    for trial in trials:
        if (stage := failed_at(trial)) and len(stages := stages_of(trial)) > 1:
            yield trial, (stages.index(stage), len(stages))


def _agreement(counts: Counter[tuple[str, Position]]) -> float | None:
    """The share of pairs of failures by different agents that are at the same stage."""
    of_agent: Counter[str] = Counter()
    at_stage: Counter[Position] = Counter()
    for (agent, position), count in counts.items():
        of_agent[agent] += count
        at_stage[position] += count
    pairs = comb(counts.total(), 2) - _pairs_within(of_agent.values())
    return (_pairs_within(at_stage.values()) - _pairs_within(counts.values())) / pairs if pairs else None


def _pairs_within(sizes: Iterable[int]) -> int:
    return sum(comb(size, 2) for size in sizes)


def _chance(positions: Counter[Position], stages: int) -> float:
    """That two failures agree, if each is as far through this task as one drawn from `positions` is through its own."""
    landed: Counter[int] = Counter()
    for (index, length), count in positions.items():
        landed[(2 * index + 1) * stages // (2 * length)] += count
    return sum(count**2 for count in landed.values()) / landed.total() ** 2


def _failed_stages(trials: Iterable[Trial]) -> Counter[str]:
    return Counter(stage["name"] for trial in trials if (stage := failed_at(trial)))


def _modes(counts: Counter[str]) -> set[str]:
    return {name for name, count in counts.items() if count == max(counts.values())}
