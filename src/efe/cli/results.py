"""`efe report`, `replay`, `regrade` and `doctor`."""

import shlex
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from efe import report as reports
from efe import results
from efe.analysis.tables import Report
from efe.cli.output import emit
from efe.errors import UsageError
from efe.terminal import plain, progress, say, table


def emit_report(arguments: Namespace, jobs: Sequence[results.Job], again: Sequence[str] = ()) -> int:
    """The scores alone, after a job has run. `again` is the command that resumes it."""
    folders = [str(job.folder) for job in jobs]
    built = reports.build(jobs, shlex.join(["efe", "report", *folders]))
    then = again if again and not built["complete"] else _then(built, folders)
    emit(arguments, built, lambda: reports.text(built, brief=True), *then)
    return int(not built["complete"])


def report(arguments: Namespace) -> int:
    built = reports.build(results.find(arguments.folders), shlex.join(["efe", *sys.argv[1:]]), arguments.compare)
    try:
        if arguments.csv:
            arguments.csv.parent.mkdir(parents=True, exist_ok=True)
            reports.write_csv(built, arguments.csv)
        if arguments.figures:
            from efe.analysis import figures

            say(f"Wrote {figures.write(built, arguments.figures)} figures to {arguments.figures}.")
    except OSError as error:
        raise UsageError(f"cannot write {error.filename}: {error.strerror}") from None
    emit(arguments, built, lambda: reports.text(built), *_then(built, arguments.folders))
    return int(not built["complete"])


def _then(built: Report, folders: Sequence[object]) -> list[object]:
    return ["view", *folders] if any(row["graded"] for row in built["scores"]) else ["doctor"]


def regrade(arguments: Namespace) -> int:
    import asyncio

    from efe import catalogue
    from efe.trials import grading

    trials = [trial for job in results.find([arguments.folder]) for trial in job.trials]
    latest = {(Path(trial["path"]).parent, results.slot_of(trial)): trial for trial in trials if trial["path"]}
    todo = [trial for trial in latest.values() if "agent_end" in trial]
    if lost := {trial["task"].partition("/")[0] for trial in todo} - catalogue.suites().keys():
        say(plain(f"No --suite-dir gives {', '.join(sorted(lost))}, so records are read again but not replayed."))
    with progress("Regrading", len(todo)) as show:
        for done, trial in enumerate(todo, 1):
            folder = Path(trial["path"])
            graded = grading.conclude(folder, trial, asyncio.run(grading.verify(folder, trial)))
            if graded["status"] == "void" and trial["status"] in results.GRADED:
                say(f"{folder.name} keeps its grade, but cannot be graded again: {graded['detail']}")
                continue
            if graded["status"] != trial["status"]:
                say(f"{folder.name}: {trial['status']} becomes {graded['status']}")
            results.write_trial(folder, graded)
            results.tell_harbor(folder, graded)
            show(done, "")
    return emit_report(arguments, results.find([arguments.folder]))


def replay(arguments: Namespace) -> int:
    from efe import pictures
    from efe.sandbox import roles

    trial, video = arguments.trial.resolve(), arguments.video
    if video.suffix.lower() not in (".mp4", ".png", ".jpg"):
        raise UsageError("--video takes an .mp4 file, or a .png or .jpg for a film strip")
    if trial.is_file():
        stores = [folder / results.SCENES for folder in trial.parents if (folder / results.JOB_FILE).exists()]
        record, store = trial, stores[0] if stores else roles.scenes()
    elif (trial / results.TRIAL_FILE).exists() or (trial / "verifier").is_dir():
        record, store = results.record_path(trial), trial.parent / results.SCENES
    else:
        inside = next(trial.glob(f"*/{results.TRIAL_FILE}"), None)
        raise UsageError(f"{arguments.trial} is not a trial's folder" + (f"; {inside.parent} is one" if inside else ""))
    pictures.draw(video, "episode", store, record, arguments.camera)
    emit(
        arguments,
        {"video": str(video)},
        lambda: f"Wrote {video}",
        *(["report", trial.parent] if trial.is_dir() else ["check"]),
    )
    return 0


def dataset(arguments: Namespace) -> int:
    from efe.dataset import write

    wanted = ("solved",) if arguments.solved else results.GRADED
    if not (trials := [t for job in results.find(arguments.folders) for t in job.trials if t["status"] in wanted]):
        raise UsageError(f"there is no {' or '.join(wanted)} trial in {', '.join(map(str, arguments.folders))}")
    found = write(trials, arguments.output, arguments.size)
    text = "\n".join(f"{place}: {count} episodes" for place, count in found["datasets"].items())
    emit(arguments, found, lambda: text, "report", *arguments.folders)
    return int(bool(found["skipped"]))


def doctor(arguments: Namespace) -> int:
    from efe.doctor import examine

    found = examine()
    rows = [
        ["ok" if item["ok"] else "LACKS" if item["needed"] else "-", item["name"], item["detail"]] for item in found
    ]
    emit(arguments, found, lambda: table(["", "what", "detail"], rows), "run", "metaworld/pick-place", "-a", "oracle")
    return int(any(item["needed"] and not item["ok"] for item in found))
