"""The report on jobs, as data, text and CSV. It reads no record, steps no physics and builds nothing."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from efe import __version__
from efe.analysis import comparisons, conduct, failures, scores, sheets, tables
from efe.analysis.tables import Report, Table
from efe.results import Job, Trial, flags
from efe.terminal import plain, table

_LISTED = 40  # Rows of a table in the terminal, unless it is one of scores.
_COLUMNS = (
    *("task", "setting", "agent", "entrant", "seed", "attempt", "try", "digest", "status", "reward", "end_reason"),
    *(
        "detail",
        "failed_stage",
        "outcome",
        "judgement",
        "skill",
        "phenomena",
        "diagnosis",
        "style",
        "flags",
        "steps",
        "seconds",
        "cost",
        "tokens",
        "path",
    ),
)


def build(jobs: Sequence[Job], command: str = "", compare: Sequence[str] = ()) -> Report:
    """`command` is the one that makes this report again; `compare` names two sides to take the usual pairs' place."""
    found = sheets.sort(jobs)
    by_setting, damaged = scores.by_setting(found), [line for job in jobs for line in job.damaged]
    return {
        "efe": __version__,
        "core_set": scores.core_set(),
        "command": command,
        "complete": not damaged and all(row["graded"] == row["planned"] for row in by_setting),
        "damaged": damaged,
        "unbuilt": {name: why for job in jobs for name, why in job.unbuilt.items()},
        "agents": [_about(entrant) for entrant in dict.fromkeys(sheet.entrant for sheet in found)],
        "scores": by_setting,
        "core": scores.core(found),
        "suites": scores.by_suite(found),
        "robot_types": scores.by_robot_type(found),
        "rankings": scores.rankings(found),
        "comparisons": comparisons.chosen(found, *compare) if compare else comparisons.usual(found),
        "overlap": comparisons.overlap(found),
        "unsolved": comparisons.unsolved(found),
        "stages": failures.by_stage(found),
        "behaviour": failures.behaviour(found),
        "repeats": failures.repeats(found),
        "concentration": failures.concentration(found),
        "across_settings": failures.across_settings(found),
        "conduct": conduct.by_setting(found),
        "trials": [public(trial) for job in jobs for trial in job.trials],
    }


def public(trial: Trial) -> Trial:
    return {name: value for name, value in trial.items() if name not in ("test", "outage", "regraded")} | {
        "flags": flags(trial)
    }


def why(trial: Trial) -> str:
    """The diagnosis; before it, whatever else there is to say of the trial's end, such as a harness's crash."""
    sentence, detail = (trial.get("diagnosis") or {}).get("sentence", ""), trial["detail"] or ""
    return sentence if detail.rstrip(".") in sentence else f"{detail.rstrip('.')}. {sentence}" if sentence else detail


def text(report: Report, brief: bool = False) -> str:
    """The scores come last, where a terminal leaves them in view."""
    parts = [_shown(_trials(report), _LISTED)]
    if not brief:
        analyses = [tables.stages(report, by) for by in ("precision", "category", "type")]
        analyses += [make(report) for make in (tables.phenomena, tables.styles, tables.repeats, tables.concentration)]
        analyses += [make(report) for make in (tables.across_settings, tables.overlap, tables.unsolved, tables.mended)]
        parts += [_shown(analysis, _LISTED) for analysis in (*analyses, tables.differing(report))]
        splits = [split for split in (tables.suites(report), tables.robot_types(report)) if split.rows]
        parts += [_shown(split) for split in splits]
        parts += [_shown(make(report)) for make in (tables.comparisons, tables.rankings)]
    if not brief or any(row["planned"] >= report["core_set"]["tests"] for row in report["core"]):
        parts.append(_shown(tables.core(report)))
    parts += [_shown(tables.outcomes(report)), _shown(tables.twins(report))]
    parts += [_shown(tables.flagged(report)), _shown(tables.pass_at(report)), _shown(tables.scores(report))]
    sources = [f"efe {report['efe']}, core set {report['core_set']['version']}. This report: {report['command']}"]
    sources += [
        f"{job['folder']}: {job['command']}" for agent in report["agents"] for job in agent["jobs"] if not brief
    ]
    parts += ["\n".join(map(plain, sources)), "\n".join(f"Damaged: {plain(line)}" for line in report["damaged"])]
    parts.append("\n".join(f"Not run: {plain(why)}" for why in report["unbuilt"].values()))
    if missing := ungraded(report):
        parts.append(f"INCOMPLETE: {missing} trials have no grade, and the scores above leave them out.")
    return "\n\n".join(filter(None, parts))


def ungraded(report: Report) -> int:
    return sum(row["planned"] - row["graded"] for row in report["scores"])


def write_csv(report: Report, path: Path) -> None:
    """One row for each trial."""
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_STRINGS)
        writer.writerow(_COLUMNS)
        for trial in report["trials"]:
            diagnosis, style = trial.get("diagnosis") or {}, trial.get("style") or {}
            cells = trial | {"phenomena": ", ".join(diagnosis.get("phenomena", ())), "style": style.get("name")}
            cells |= {"diagnosis": diagnosis.get("sentence"), "flags": ", ".join(trial["flags"])}
            writer.writerow(_inert(cells.get(column)) for column in _COLUMNS)


def _about(entrant: sheets.Entrant) -> dict[str, Any]:
    jobs = [
        {"folder": str(job.folder)} | {n: job.about[n] for n in ("efe", "started", "command")} for job in entrant.jobs
    ]
    return {"agent": entrant.name, "identity": entrant.agent, **entrant.conditions._asdict(), "jobs": jobs}


def _trials(report: Report) -> Table:
    """All of a few trials; of many, the void ones."""
    trials = [trial for trial in report["trials"] if trial["path"]]
    shown = trials if len(trials) <= _LISTED else [trial for trial in trials if trial["status"] == "void"]
    fields = ["entrant"] * (len(report["agents"]) > 1) + [
        "task",
        "setting",
        "seed",
        "status",
        "end_reason",
        "failed_stage",
    ]
    fields += ["outcome"] * any("outcome" in trial for trial in shown)
    rows = [[*(trial.get(field) for field in fields), plain(why(trial))[:200]] for trial in shown]
    header = [field.replace("_", " ").replace("entrant", "agent") for field in (*fields, "detail")]
    return Table("Trials" if shown is trials else "Void trials", header, rows)


def _shown(shown: Table, most: int | None = None) -> str:
    lines = [table(shown.header, shown.rows[:most])] if shown.rows else []
    if most and (left := len(shown.rows[most:])):
        lines.append(f"... and {left} more, which --json has")
    lines += map(plain, shown.note.splitlines())
    return "\n".join([shown.title, *lines]) if lines else ""


def _inert(cell: object) -> object:
    """Text that a spreadsheet will not take for a formula, nor a terminal for a command."""
    if not isinstance(cell, str):
        return cell
    return f"'{words}" if (words := plain(cell)).startswith(("=", "+", "-", "@")) else words
