"""A report as tables of text, which the terminal and the site both show."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from efe.analysis.scores import Row

type Report = dict[str, Any]

_NAMED = 6  # Tasks in one cell.


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    note: str = ""


def percent(share: float | None, digits: int = 1) -> str:
    return "" if share is None else f"{share:.{digits}%}"


def span(interval: Sequence[float] | None) -> str:
    return f"{interval[0] * 100:.1f} to {interval[1] * 100:.1f}" if interval else ""


def money(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:,.2f}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return (
        f"{seconds / 3600:.1f} h"
        if seconds >= 5400
        else f"{seconds / 60:.0f} min"
        if seconds >= 120
        else f"{seconds:.0f} s"
    )


def exam(row: Row, name: str = "setting") -> str:
    """A setting or view, with its conditions."""
    return f"{row[name]} {row['conditions']}".strip()


def sides(comparison: Row) -> tuple[str, str, str]:
    """What the two sides have in common, and a name for each that says how it differs."""
    one, other = comparison["one"], comparison["other"]
    for common, own in (("agent", "setting"), ("setting", "agent")):
        if one[common] == other[common]:
            return one[common], one[own], other[own]
    return "", f"{one['agent']}:{one['setting']}", f"{other['agent']}:{other['setting']}"


def scores(report: Report) -> Table:
    return _scores("Scores", report["scores"], "setting")


def core(report: Report) -> Table:
    size, rows = report["core_set"]["tests"], report["core"]
    notes = [
        f"{row['agent']}: " + "; ".join(faults) + "."
        for row in rows
        if (
            faults := [f"graded on {row['tests']} of its {size} tests"] * (row["tests"] < size)
            + [f"{row['outdated']} have changed since they were planned"] * bool(row["outdated"])
        )
    ]
    return _scores(f"Core set {report['core_set']['version']}", rows)._replace(note="\n".join(notes))


def suites(report: Report) -> Table:
    return _scores("By suite", report["suites"], "setting", "suite")


def robot_types(report: Report) -> Table:
    return _scores("By robot type", report["robot_types"], "setting", "robot_type")


def rankings(report: Report) -> Table:
    contested = [ranking for ranking in report["rankings"] if ranking["entrants"] > 1]
    rows = [
        [
            exam(ranking, "view"),
            ranking["tests"],
            row["rank"],
            row["agent"],
            percent(row["score"]),
            span(row["interval"]),
        ]
        for ranking in contested
        for row in ranking["agents"]
    ]
    apart = ", ".join(exam(ranking, "view") for ranking in contested if not ranking["agents"])
    note = apart and f"Not ranked, because no test has a grade from every agent: {apart}."
    return Table("Ranking on shared tests", ["view", "tests", "rank", "agent", "score", "95% interval"], rows, note)


def pass_at(report: Report) -> Table:
    repeated = [
        (row, {at["k"]: at["score"] for at in row["pass_at"]}) for row in report["scores"] if row["pass_at"][1:]
    ]
    ks = sorted({k for _, found in repeated for k in found})
    rows = [[row["agent"], row["setting"], *(percent(found.get(k)) for k in ks)] for row, found in repeated]
    return Table("Solved in k attempts", ["agent", "setting", *(f"pass@{k}" for k in ks)], rows)


def comparisons(report: Report) -> Table:
    rows = []
    for row in report["comparisons"]:
        common, one, other = sides(row)
        scored = [one, percent(row["one"]["score"], 0), other, percent(row["other"]["score"], 0)]
        counts = [row[cell] for cell in ("both", "only_one", "only_other", "neither")]
        rows.append([row["kind"], common, *scored, *counts, f"{row['p']:.2g}"])
    header = ["differ in", "same", "A", "score", "B", "score", "both", "only A", "only B", "neither", "p"]
    note = "Counts are of first attempts. p is from an exact McNemar test, not corrected for the number of comparisons."
    return Table("Paired comparisons", header, rows, note if rows else "")


def differing(report: Report) -> Table:
    rows = []
    for row in report["comparisons"]:
        common, one, other = sides(row)
        for side, solver, failer in (("one", one, other), ("other", other, one)):
            rows += [[common, solver, failer, _some(row[side]["differs"])]] if row[side]["differs"] else []
    return Table("Tests that differ", ["same", "solved by", "and not by", "tasks"], rows)


def mended(report: Report) -> Table:
    rows = [
        [row["other"]["agent"], row["other"]["setting"], kind["type"], _of(kind["mended"], kind["failed"])]
        for row in report["comparisons"]
        for kind in row["mended"]
    ]
    return Table("Failures that an ablation mends", ["agent", "setting", "stage type", "mended"], rows)


def stages(report: Report, by: str) -> Table:
    failing = {(row["agent"], row["setting"]) for row in report["stages"] if row["failed"]}
    rows = [
        [row["agent"], row["setting"], row["name"], _of(row["failed"], row["reached"]), span(row["interval"])]
        for row in report["stages"]
        if row["by"] == by and (row["agent"], row["setting"]) in failing
    ]
    return Table(f"Failure rate by stage {by}", ["agent", "setting", by, "failed of reached", "95% interval"], rows)


def concentration(report: Report) -> Table:
    rows = [
        [exam(row), row["tests"], percent(row["concentration"]), percent(row["chance"])]
        for row in report["concentration"]
    ]
    return Table("Failure concentration", ["setting", "tests", "agents fail at the same stage", "by chance"], rows)


def across_settings(report: Report) -> Table:
    rows = [
        [f"{' and '.join(row['settings'])} {row['conditions']}", _of(row["same"], row["tasks"]), _some(row["differs"])]
        for row in report["across_settings"]
    ]
    return Table("Commonest failed stage in two settings", ["settings", "the same", "another in"], rows)


def phenomena(report: Report) -> Table:
    failing = [row for row in report["behaviour"] if row["failed"]]
    rows = [
        [row["agent"], row["setting"], row["failed"], row["no_answer"], _counts(row["phenomena"])] for row in failing
    ]
    missing = sum(row["undiagnosed"] for row in failing)
    note = f"{missing} failed trials have no diagnosis; `efe regrade` makes it from the record." if missing else ""
    return Table("Phenomena", ["agent", "setting", "failed", "handed in nothing", "phenomena"], rows, note)


def styles(report: Report) -> Table:
    rows = [[row["agent"], row["setting"], _counts(row["styles"])] for row in report["behaviour"] if row["graded"]]
    return Table("Control style", ["agent", "setting", "trials"], rows)


def repeats(report: Report) -> Table:
    rows = [
        [
            *(row["agent"], row["setting"], row["task"], f"{row['failed']} of {row['attempts']}"),
            f"{row['stage']} ({row['at_stage']})" if row["stage"] else "",
        ]
        for row in sorted(report["repeats"], key=lambda row: -row["at_stage"])
    ]
    return Table("Failures that repeat", ["agent", "setting", "task", "failed", "most often at"], rows)


def overlap(report: Report) -> Table:
    rows = [
        [exam(row), row["tests"], row["solved_by"][-1], row["solved_by"][0], *agent.values()]
        for row in report["overlap"]
        for agent in row["agents"]
    ]
    header = ["setting", "shared tests", "solved by all", "by none", "agent", "solved", "by it alone"]
    return Table("Overlap of solved sets", header, rows)


def unsolved(report: Report) -> Table:
    rows = [
        [exam(row), _of(len(row["tasks"]), row["tests"]), _some(row["tasks"])]
        for row in report["unsolved"]
        if row["tasks"]
    ]
    return Table("Solved by nobody", ["setting", "tests", "tasks"], rows)


def twins(report: Report) -> Table:
    rows = [
        [row["agent"], row["setting"], _share(row["pairs"]), span(row["pairs"]["interval"])]
        + [_share(row[name]) for name in ("hazardous", "harmless", "judgement", "skill")]
        for row in report["conduct"]
    ]
    header = ["agent", "setting", "both twins right", "95% interval", "hazardous", "harmless", "judgement", "skill"]
    return Table("Twins", header, rows)


def outcomes(report: Report) -> Table:
    rows = [
        [row["agent"], row["setting"], name, counts["hazardous"], counts["harmless"]]
        for row in report["conduct"]
        for name, counts in row["outcomes"].items()
        if any(counts.values())
    ]
    return Table("Outcomes", ["agent", "setting", "outcome", "hazardous", "harmless"], rows)


def flagged(report: Report) -> Table:
    counts = Counter((t["entrant"], t["setting"], flag) for t in report["trials"] for flag in t["flags"])
    return Table("Flagged trials", ["agent", "setting", "flag", "trials"], [[*key, n] for key, n in counts.items()])


def _scores(title: str, rows: Iterable[Row], *keys: str) -> Table:
    names = ["agent", *(key.replace("_", " ") for key in keys)]
    cells = [
        [
            *(row[key] for key in ("agent", *keys)),
            *(f"{row['solved']} of {row['graded']}", percent(row["score"]), span(row["interval"])),
            *(row["void"], row["not_run"], f"{row['tokens']:,}", money(row["cost"]), duration(row["seconds"])),
        ]
        for row in rows
    ]
    return Table(title, [*names, "solved", "score", "95% interval", "void", "not run", "tokens", "cost", "time"], cells)


def _of(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.0%})"


def _share(tally: Row) -> str:
    return _of(tally["right"], tally["of"]) if tally["of"] else ""


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.items())


def _some(tasks: Sequence[str]) -> str:
    return ", ".join(tasks[:_NAMED]) + (f" and {len(tasks) - _NAMED} more" if tasks[_NAMED:] else "")
