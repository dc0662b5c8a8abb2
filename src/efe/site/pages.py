"""Every file of the site, by its path, as a function that makes it. Links are relative, so it needs no server."""

import re
import threading
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import cache, lru_cache, partial
from pathlib import Path

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup

from efe import report as reports
from efe.analysis import figures, tables
from efe.cache import key
from efe.results import GRADED, Job, flags
from efe.site import media, tasks
from efe.site.timeline import Timeline

type Files = dict[str, Callable[[], bytes | Path]]

_HERE = Path(__file__).parent
_LONGEST = 6000  # Characters of any one text of an agent's.
_ESCAPE_CODES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_plotting = threading.Lock()


class Site:
    def __init__(self, jobs: Sequence[Job], videos: str = "all", live: bool = False) -> None:
        """`videos` is `all`, `failed` or `none`. A live site's pages load again while a job runs."""
        self.report = reports.build(jobs)
        self._videos, self._live = videos, live
        running = {str(job.folder) for job in jobs if job.is_running()}
        self.running = bool(running)
        trials = [trial for job in jobs for trial in job.trials]
        for trial in (trial for trial in trials if trial["path"]):
            place = Path(trial["path"])
            trial["page"] = f"trials/{_slug(place.name)}-{key(trial['path'])[:8]}"
            trial["running"] = trial["status"] == "not_run" and str(place.parent) in running
        self.trials = {trial["page"]: trial for trial in trials if trial["path"]}
        self.tasks = tasks.of(trials)
        self.damaged = [line.replace(f"{job.folder.parent}/", "") for job in jobs for line in job.damaged]
        self.figures = figures.available(self.report)
        self.made = f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
        self.files_of = lru_cache(4)(self._files_of)

        self.files: Files = {path.name: path.read_bytes for path in (_HERE / "static").iterdir()}
        for name in ("index.html", "analysis.html", "tasks.html", "trials.html"):
            self.files[name] = partial(self._page, name, "", self.running)
        self.files |= {f"figures/{name}.svg": cache(partial(self._figure, name)) for name in self.figures}
        for task in self.tasks.values():
            self.files[f"tasks/{_slug(task.id)}.html"] = partial(self._page, "task.html", "../", False, task=task)
            if scene := task.scene:
                for name in ("first", "all"):
                    self.files[f"tasks/{_slug(task.id)}-{name}.jpg"] = partial(media.start, *scene, name)
            for number, path in enumerate(task.given):
                self.files[f"tasks/{_slug(task.id)}-given-{number}.jpg"] = partial(media.opened, path)

    def _files_of(self, page: str) -> Files:
        """The files in one trial's folder."""
        trial = self.trials[page]
        line = Timeline(trial)
        files: Files = {f"opened-{n}.jpg": partial(media.opened, picture) for n, picture in enumerate(line.opened)}
        if drawn := bool(line.record and trial["status"] in GRADED and self._videos in ("all", trial["status"])):
            files["video.mp4"] = partial(media.video, line.store, line.source)
            files |= {
                f"taken-{n}.jpg": partial(media.taken, line.store, line.source, n) for n in range(len(line.taken))
            }
        files["index.html"] = partial(
            self._page, "trial.html", "../../", trial["running"], trial=trial, line=line, drawn=drawn
        )
        return {f"{page}/{name}": make for name, make in files.items()}

    def _page(self, template: str, root: str, changing: bool, **values: object) -> bytes:
        values |= {"site": self, "report": self.report, "root": root, "refresh": changing and self._live}
        text = _templates().get_template(template).render(values, template=template)
        return _ESCAPE_CODES.sub(lambda found: repr(found[0])[1:-1], text).encode()

    def _figure(self, name: str) -> bytes:
        with _plotting:
            return figures.render(self.figures[name], "svg")[0]


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(_HERE / "templates")
    templates = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    markdown = MarkdownIt("commonmark", {"html": False}).disable("image")
    templates.globals |= {"tables": tables, "why": reports.why, "flags": flags, "ungraded": reports.ungraded}
    templates.filters |= {make.__name__: make for make in (tables.percent, tables.span, tables.money, tables.duration)}
    templates.filters |= {"slug": _slug, "clipped": _clipped, "markdown": lambda text: Markup(markdown.render(text))}
    return templates


def _slug(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", ".", name)


def _clipped(text: str) -> str:
    text, half = text.replace("\r\n", "\n"), _LONGEST // 2
    left_out = len(text) - _LONGEST
    return f"{text[:half]}\n[{left_out:,} characters left out]\n{text[-half:]}" if left_out > 0 else text
