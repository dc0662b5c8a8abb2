"""A suite's page in the docs, written from the catalogue and from its modules' own descriptions."""

import ast
import itertools
import re
from pathlib import Path

from PIL import Image

from efe import catalogue, pictures, workers
from efe.catalogue import Entry, Suite
from efe.sandbox import roles, scratch

_PICTURE, _TILE = (400, 300), (240, 180)


def text(suite: Suite) -> str:
    families = [list(levels) for _, levels in itertools.groupby(suite.tasks, lambda task: task.family)]
    robots = ", ".join(f"`{robot}`" for robot in sorted({task.robot for task in suite.tasks}))
    parts = [
        f"# {suite.name}\n\n<!-- Written by `python -m efe.dev pages {suite.name}`. -->",
        _described(suite.folder / "__init__.py"),
        f"{len(families)} families and {len(suite.tasks)} tasks, on {robots}. `efe show TASK` prints a task's rule.",
    ]
    for levels in families:
        first = levels[0]
        parts += [f"## {first.family}", f"![A start of {first.family}]({suite.name}/{first.family}.jpg)"]
        parts.append(_described(suite.folder / f"{first.module}.py"))
        header = "| task | robot | settings | stages |\n|---|---|---|---|"
        parts.append("\n".join([header, *map(_row, levels)]))
        if first.sensor_solution:
            parts.append("It has a sensor solution, which `-a sensor` runs.")
        if first.not_blind:
            parts.append(f"Another seed's solution may pass: {first.not_blind}.")
    return "\n\n".join(parts) + "\n"


async def write(suite: Suite, folder: Path) -> None:
    (folder / suite.name).mkdir(parents=True, exist_ok=True)
    (folder / f"{suite.name}.md").write_text(text(suite))
    for task in {task.family: task for task in reversed(suite.tasks)}.values():
        instance, drawn = await workers.prepare(task, task.test()), scratch.new()
        pictures.run("views", drawn, roles.scenes(), instance.test.scene)
        small = Image.open(drawn / "first.jpg").resize(_PICTURE, Image.Resampling.LANCZOS)
        small.save(folder / suite.name / f"{task.family}.jpg", quality=82)


def counts() -> str:
    """The README's sentence."""
    tasks = catalogue.everything()
    families, robots = {(task.suite, task.family) for task in tasks}, {task.robot for task in tasks}
    return (
        f"{len(tasks)} tasks in {len(families)} families and {len({task.suite for task in tasks})} suites, on "
        f"{len(robots)} robots and rigs. {sum(task.has_reference for task in tasks)} have a reference solution, and "
        f"{sum(task.core for task in tasks)} make up the core set."
    )


def write_front(root: Path) -> None:
    """The README's counts, and its picture: the first three families of each of our own suites."""
    readme = root / "README.md"
    readme.write_text(re.sub(r"(?m)^\d+ tasks in .*$", counts(), readme.read_text()))
    shown = [path for folder in sorted(root.glob("docs/suites/*/")) for path in sorted(folder.glob("*.jpg"))[:3]]
    width, height, columns = *_TILE, 6
    sheet = Image.new("RGB", (columns * width, len(shown) // columns * height))
    for index, path in enumerate(shown):
        sheet.paste(
            Image.open(path).resize(_TILE, Image.Resampling.LANCZOS),
            (index % columns * width, index // columns * height),
        )
    sheet.save(root / "docs/exam.jpg", quality=85)


def _described(module: Path) -> str:
    return ast.get_docstring(ast.parse(module.read_text())) or ""


def _row(task: Entry) -> str:
    settings = ", ".join(f"**{name}**" if name == task.default_setting else name for name in task.settings)
    answer = f"; a controller, on {task.cases} unseen starts" if task.cases else ""
    answer += f" of a hidden plant, after {task.deployments} deployments" * bool(task.deployments)
    return f"| `{task.id}` | {task.robot} | {settings}{answer} | {'; '.join(stage['name'] for stage in task.stages)} |"
