import shutil
import subprocess
import sys

from conftest import SOURCE, clean_environment, edited_source

from efe import runtimes, toolbox
from efe.cheats import CHEATS

SEARCH = """
import json
from efe import catalogue, cheats
print(json.dumps(cheats.check(catalogue.one("metaworld/push"), 0, [cheats.Cheat("search", {settings})])))
"""


def test_no_cheat_gains_anything(efe):
    (result,) = efe.json("check", "metaworld/push", "--cheats")
    assert result["ok"] and not result["reasons"]
    tried = {name.removeprefix("cheat ").partition(" (")[0] for name in result["checks"] if name.startswith("cheat")}
    assert tried >= {cheat.script for cheat in CHEATS if {"standard", "privileged"} & set(cheat.settings)}


def test_the_search_finds_experts_that_are_left_in_reach(tmp_path):
    leak = ("efe/sandbox/roles.py", "[Mount(code,", '[Mount(built / "withheld", INSIDE / "more"), Mount(code,')
    env = clean_environment(**edited_source(tmp_path / "src", leak))
    printed = subprocess.check_output(
        [sys.executable, "-c", SEARCH.format(settings=["privileged"])], env=env, text=True
    )
    assert "a copy of an answer: /opt/efe/more/metaworld/policies/" in printed
    shutil.rmtree(printed.rpartition("; see ")[2].rpartition("/job")[0])


def test_nothing_is_in_reach_when_efe_and_metaworld_are_installed_system_wide(tmp_path):
    experts = runtimes.get("metaworld").folder() / "withheld"
    for packages in ("python3/dist-packages", "python3.12/site-packages"):
        for source in (SOURCE, experts):
            shutil.copytree(source, tmp_path / "lib" / packages, dirs_exist_ok=True)
    installed = [toolbox.folder() / "bin/bwrap", "--unshare-user", "--dev-bind", "/", "/"]
    installed += ["--overlay-src", "/usr/lib", "--overlay-src", tmp_path / "lib", "--ro-overlay", "/usr/lib"]
    installed += ["--ro-bind", tmp_path / "lib", "/usr/local/src"]
    script = SEARCH.format(settings=["privileged", "standard"]) + "assert cheats.__file__.startswith('/usr/lib')"
    env = clean_environment(PYTHONPATH="/usr/lib/python3.12/site-packages")
    printed = subprocess.check_output([*installed, sys.executable, "-c", script], env=env, text=True)
    assert printed.strip() == '{"cheat search (privileged)": "", "cheat search (standard)": ""}'
