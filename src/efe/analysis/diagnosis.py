"""Where and how an episode failed, from its record alone. docs/results.md states the rules."""

from dataclasses import replace
from typing import Any

import numpy as np

from efe.analysis import efforts, mistakes
from efe.analysis.efforts import Effort
from efe.analysis.mistakes import Mistake
from efe.analysis.motion import Motion, is_robot, stretches
from efe_sim.record import Record

_CLOCKS = {"horizon": "simulated time", "time_up": "the agent's time"}
_CURVE_POINTS = 41


def diagnose(record: Record) -> dict[str, Any]:
    """Of an episode that has ended. One that was solved gets only its progress and its stages."""
    found, rule, unmet = _blank(), record.header["rule"], record.judge.unmet()
    if not rule["stages"]:  # There was nothing to do but to stop.
        return found
    if record.blocks:
        every = efforts.of(record)
        motion = every[0].motion
        curve = np.mean([effort.progress for effort in every], axis=0)
        found["progress"] = curve[np.linspace(0, motion.rows - 1, _CURVE_POINTS).round().astype(int)].round(3).tolist()
        if not record.judge.success and record.verdict.get("skill", 0) is not None:  # Else it chose not to.
            effort, mistake = _failure(record, motion, every, [every[index] for index in unmet])
            found |= {"stage": effort.name, "phenomena": list(mistake.phenomena), "sentence": _sentence(mistake.words)}
            found["time"] = round(motion.time(mistake.row), 3)
    else:
        found |= {"stage": rule["stages"][0]["name"], "phenomena": [mistakes.NOT_ATTEMPTED], "time": 0.0}
        found["sentence"] = "The robot was never moved."
    for index, stage in enumerate(rule["stages"]):
        held = record.judge.success or index not in unmet or stage["name"] in record.verdict["stages"]
        state = "failed" if stage["name"] == found["stage"] else "held" if held else "unreached"
        found["stages"].append({name: stage[name] for name in ("name", "type", "category")} | {"state": state})
    return found


def unanswered(why: str) -> dict[str, Any]:
    """With no answer there is no stage to fail at."""
    return _blank() | {"sentence": _sentence(f"nothing that could be run was handed in: {why}")}


def _blank() -> dict[str, Any]:
    return {"stage": None, "phenomena": [], "sentence": "", "time": None, "progress": [], "stages": []}


def _failure(record: Record, motion: Motion, every: list[Effort], unmet: list[Effort]) -> tuple[Effort, Mistake]:
    """At the stage where something irreversible happened; else at the earliest error that was never put right."""
    assert record.end
    reason, last = record.end["reason"], motion.rows - 1
    effort, mistake = _earliest(unmet) if unmet else _too_brief(record, every)
    tilt = motion.tilt("robot")
    if tilt is not None and tilt[-1] > mistakes.FALLEN:
        row, effort = stretches(tilt > mistakes.FALLEN)[-1][0], _in_hand(every, unmet) or effort
        fouled = (mistakes.BROKEN_RULE,) * (reason == "broken_rule")
        words = f"the robot tipped over {motion.at(row)}{effort.short(row)}"
        return effort, Mistake(row, (mistakes.LOST_BALANCE, *fouled), words)
    if reason == "broken_rule":
        foul = next(foul for foul in record.header["rule"]["fouls"] if foul["name"] == record.end["detail"])
        effort = next((one for one in unmet if one.thing in foul["names"]), None) or _in_hand(every, unmet) or effort
        return effort, _fouled(motion, effort, foul)
    if reason == "unstable":
        effort = _in_hand(every, unmet) or effort
        words = f"the physics blew up {motion.at(last)}{effort.short(max(last - 1, 0))}"
        return effort, Mistake(last, (mistakes.COLLISION,), words)
    recently = motion.stop - motion.steps(2)
    if reason in _CLOCKS and not mistake.is_accident and motion.travel(motion.robot, recently, motion.stop) > 0.005:
        if mistake.row >= recently or effort.touch[motion.stop]:
            words = f"{_CLOCKS[reason]} ran out {motion.at(motion.stop)}{effort.short(motion.stop)}"
            return effort, Mistake(motion.stop, (mistakes.TIMING,), words)
        return effort, replace(mistake, phenomena=tuple(dict.fromkeys((*mistake.phenomena, mistakes.TIMING)))[:2])
    return effort, mistake


def _earliest(unmet: list[Effort]) -> tuple[Effort, Mistake]:
    """Before its prerequisites are done a stage can go wrong only by accident, and only to a thing of its own."""
    found = []
    for effort in unmet:
        waiting = [other for other in effort.before if other in unmet and other.done is None]
        if not waiting:
            found.append((effort, mistakes.find(effort)))
        elif all(other.thing != effort.thing for other in waiting) and (accident := mistakes.accident(effort)):
            found.append((effort, accident))
    return min(found, key=lambda pair: pair[1].row)


def _too_brief(record: Record, every: list[Effort]) -> tuple[Effort, Mistake]:
    """Every stage is met at the end, but has not been for long enough."""
    begun = {
        e: max(e.done or 0, stretches(e.holds)[-1][0] if e.stage["lasting"] and e.holds.any() else 0) for e in every
    }
    effort = max(reversed(every), key=lambda effort: begun[effort])
    motion, row = effort.motion, begun[effort]
    held, needed = (motion.rows - 1 - row) * motion.dt, record.header["rule"]["settle_steps"] * motion.dt
    words = (
        f'"{effort.name}" began to hold {motion.at(row)}, and had lasted {held:.2f} s of the {needed:g} s that it must'
    )
    return effort, Mistake(row, (mistakes.TIMING,), words)


def _in_hand(every: list[Effort], unmet: list[Effort]) -> Effort | None:
    """The first unmet stage of the thing that the robot touched last, if it has touched one since the last was done."""
    latest = max((effort.done or 0 for effort in every), default=0)
    touched = {effort: stretches(effort.touch)[-1][1] for effort in unmet if effort.touch[latest:].any()}
    ready = [effort for effort in touched if not effort.is_mechanism or not set(effort.before) & set(unmet)]
    return max(ready, key=lambda effort: touched[effort], default=None)


def _fouled(motion: Motion, effort: Effort, foul: dict[str, Any]) -> Mistake:
    last = motion.rows - 1
    words = f'the rule "{foul["name"]}" was broken {motion.at(last)}'
    # What flies breaks a rule by itself, once it has been missed.
    is_missed = effort.stage["category"] == "dynamic" and effort.thing in foul["names"]
    cause = mistakes.find(effort) if is_missed else mistakes.accident(effort)
    is_load = any(flags[0] for name, flags in motion.partners(effort.thing).items() if name in foul["names"])
    is_load &= not any(map(is_robot, foul["names"]))
    if not cause and is_load and effort.touch[-motion.steps(1) :].any():  # It rode on the thing, which was mishandled.
        cause = mistakes.knocked(effort, max(last - motion.steps(1), 0), 0) or mistakes.find(effort)
    if cause and (is_load or effort.thing in foul["names"] or cause.row >= last - motion.steps(2)):
        return Mistake(cause.row, (cause.phenomena[0], mistakes.BROKEN_RULE), f"{cause.words}, and {words}")
    words += effort.short(last)
    for thing in (name for name in foul["names"] if not is_robot(name) and effort.thing not in foul["names"]):
        for row, other in motion.hits(thing, last - motion.steps(2), last):
            if is_robot(other) or other == effort.thing:
                words = f"the {other} hit the {thing} {motion.at(row)}, and {words}"
                return Mistake(row, (mistakes.COLLISION, mistakes.BROKEN_RULE), words)
    return Mistake(last, (mistakes.BROKEN_RULE,), words)


def _sentence(words: str) -> str:
    words = f"the stage {words}" if words.startswith('"') else words
    return f"{words[0].upper()}{words[1:].rstrip('.')}."
