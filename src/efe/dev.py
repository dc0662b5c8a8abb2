"""For those who work on efe's own suites.

python -m efe.dev index [SUITE...]    write the catalogue's index again
python -m efe.dev pages [SUITE...]    write the pages under docs/suites again, and the README's counts
python -m efe.dev in SUITE CMD...     run CMD where references run, with the current folder as /app
"""

import asyncio
import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from efe import catalogue, indexing, pages, runtimes
from efe.catalogue import Suite
from efe.errors import EfeError
from efe.sandbox import roles
from efe.sandbox.mounts import Mount


async def index_text(suite: Suite) -> str:
    entries, errors = indexing.index(suite)
    if errors:
        raise EfeError("\n".join(f"{name}: {error}" for name, error in errors.items()))
    return "[\n" + ",\n".join(map(json.dumps, entries)) + "\n]\n"


async def run_in(suite: Suite, folder: Path, command: Sequence[str], output: int = 1) -> int:
    """Run a command beside the simulator, the references and pytest, with a folder as /app."""
    pytest = Mount(
        replace(runtimes.get("testing"), python=suite.runtime.python).folder() / "site", Path("/opt/testing")
    )
    here = Mount(folder, Path("/app"), writable=True)
    async with roles.sandbox(roles.Role.TRUSTED, suite, pytest, here) as box:
        return await box.run(command, [0, output, 2], {"PYTHONPATH": f"{pytest.target}:{here.target}"})


async def main(verb: str = "", *words: str) -> int:
    suites = catalogue.suites()
    if verb == "index":
        for name in words or suites:
            (catalogue.INDEX / f"{name}.json").write_text(await index_text(suites[name]))
        return 0
    if verb == "pages":
        for name in words or [name for name, suite in suites.items() if suite.is_on_kit]:
            await pages.write(suites[name], catalogue.PACKAGES.parent / "docs/suites")
        pages.write_front(catalogue.PACKAGES.parent)
        return 0
    if verb == "in" and len(words) > 1:
        return await run_in(suites[words[0]], Path.cwd(), words[1:])
    raise EfeError(__doc__)


if __name__ == "__main__":
    try:
        sys.exit(asyncio.run(main(*sys.argv[1:])))
    except EfeError as error:
        sys.exit(str(error))
