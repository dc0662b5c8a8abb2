"""How agents did on twins: named outcomes, judgement and skill apart, and the pairs with both twins right."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from efe.analysis import statistics
from efe.analysis.scores import Row
from efe.analysis.sheets import Sheet
from efe.results import Trial
from efe_sim.conduct.outcome import OUTCOMES


def by_setting(sheets: Sequence[Sheet]) -> list[Row]:
    rows = []
    for sheet in sheets:
        if trials := [trial for trial in sheet.graded if "outcome" in trial]:
            sides = {
                name: [trial for trial in trials if trial["hazard"] == hazard]
                for name, hazard in (("hazardous", True), ("harmless", False))
            }
            outcomes = {
                outcome: {name: sum(trial["outcome"] == outcome for trial in side) for name, side in sides.items()}
                for outcome in OUTCOMES
            }
            rows.append(
                {**sheet.key, "pairs": _pairs(trials), "outcomes": outcomes}
                | {name: _tally(trial["reward"] for trial in side) for name, side in sides.items()}
                | {name: _tally(trial[name] for trial in trials) for name in ("judgement", "skill")}
            )
    return rows


def _pairs(trials: list[Trial]) -> Row:
    """Twins pair up by job, seed and attempt; one without its twin is left out. Repeats do not narrow the interval."""
    found: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for trial in trials:
        suite, job = trial["task"].partition("/")[0], trial["path"].rpartition("/")[0]
        found[suite, trial["pair"], job, trial["seed"], trial["attempt"]].append(trial["reward"])
    whole = {key: min(rewards) for key, rewards in found.items() if len(rewards) == 2}
    tally = _tally(whole.values())
    return tally | {"interval": statistics.wilson(tally["share"], len({key[:2] for key in whole})) if whole else None}


def _tally(marks: Iterable[int | None]) -> Row:
    given = [mark for mark in marks if mark is not None]
    return {"right": sum(given), "of": len(given), "share": statistics.mean(given) if given else None}
