"""Builds a suite's runtime and models on first use. A suite for which that fails does not stop the others."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from efe import cache, models, toolbox
from efe.catalogue import Suite
from efe.errors import EfeError
from efe.terminal import plain, say

_failures: dict[Suite, str] = {}  # A command tries each suite once, however many of its tasks it is given.


def is_built(suite: Suite) -> bool:
    return all((cache.root() / entry).exists() for entry in (suite.runtime.entry, *map(models.entry, suite.models)))


def build(suite: Suite) -> None:
    if failure := failures([suite]).get(suite.name):
        raise EfeError(failure)


def failures(suites: Iterable[Suite]) -> dict[str, str]:
    """Build them all. By name, one line for each that cannot be built."""
    toolbox.folder()  # Without it no suite can run.
    wanted = dict.fromkeys(suites)
    for suite in wanted:
        if suite in _failures or is_built(suite):
            continue
        if suite.terms:
            say(f"The {suite.name} suite has terms of its own: {plain(suite.terms)}")
        try:
            suite.runtime.folder()
            for name in suite.models:
                models.folder(name)
        except EfeError as error:
            _failures[suite] = f"the {suite.name} suite cannot be built: {plain(error)}"
            with suppress(OSError):  # The cache itself may be the trouble.
                _note(suite).write_text(_failures[suite])
    return {suite.name: _failures[suite] for suite in wanted if suite in _failures}


def last_failure(suite: Suite) -> str:
    """Why an earlier command could not build it, if one tried."""
    return _note(suite).read_text() if _note(suite).exists() else ""


def _note(suite: Suite) -> Path:
    return cache.root() / f"{suite.name}-{cache.key(suite.pins)}.unbuilt"
