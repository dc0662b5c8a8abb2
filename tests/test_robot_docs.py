"""docs/robots.md says what the library holds."""

import subprocess
import sys
import tomllib

from conftest import SOURCE, clean_environment
from test_inside import INSIDE

PAGE = (SOURCE.parent / "docs/robots.md").read_text()


def rows_under(header):
    return PAGE.partition(header)[2].partition("\n\n")[0].splitlines()[2:]


def test_the_table_of_robots_is_the_librarys():
    command = [sys.executable, "-m", "efe.dev", "in", "library", "python", "-B", "library/table.py"]
    env = clean_environment(EFE_SUITES=str(INSIDE))
    done = subprocess.run(command, cwd=INSIDE, env=env, input="", capture_output=True, text=True, check=True)
    assert rows_under("| Robot | Type |") == done.stdout.splitlines()


def test_the_table_of_sources_has_the_pins():
    recipes = tomllib.loads((SOURCE / "efe/models.toml").read_text())
    pins = {name: wheel["pin"] for name, wheel in recipes.items() if "hub" not in wheel}  # LIBERO's page has its own.
    assert rows_under("| `models` | Wheel") == [f"| `{name}` | `{pin}` |" for name, pin in pins.items()]
