"""Tables and progress. Progress goes to standard error, and whatever an agent wrote is shown as plain text."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager


def plain(text: object) -> str:
    """On one line, with escape codes and other unprintable characters spelled out."""
    words = " ".join(str(text).split())
    return words if words.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in words)


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    cells = [list(header), *([plain("" if cell is None else cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in cells)


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


@contextmanager
def working(what: str) -> Iterator[None]:
    """Announce a long step, and how long it took."""
    say(f"{what} ...")
    began = time.monotonic()
    with progress(what, None):
        yield
    say(f"{what}: done in {time.monotonic() - began:.0f} s")


@contextmanager
def progress(what: str, total: int | None, live: bool = True) -> Iterator[Callable[[int, str], None]]:
    """On a terminal, a live bar below what `say` prints. Yields a function that sets the count and a remark."""
    if not live or not sys.stderr.isatty():
        yield lambda count, remark: None
        return
    from rich import get_console, reconfigure
    from rich import progress as bars

    if not get_console().stderr:
        reconfigure(stderr=True)
    counts = [bars.BarColumn(20), bars.MofNCompleteColumn()] if total else []
    texts = [bars.TextColumn(f"{{task.{field}}}", markup=False) for field in ("description", "fields[remark]")]
    columns = [bars.SpinnerColumn(), texts[0], *counts, bars.TimeElapsedColumn(), texts[1]]
    with bars.Progress(*columns, transient=True, redirect_stdout=False) as display:
        bar = display.add_task(what, total=total, remark="")
        yield lambda count, remark: display.update(bar, completed=count, remark=remark)
