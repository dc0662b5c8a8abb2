"""Limits on the machine and on calls. Every script here is bounded, so that a broken limit harms nothing."""

import asyncio
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from conftest import SOURCE, clean_environment, edited_source

from efe import cache, catalogue, runtimes, toolbox, workers

LIMITS = {"cores": 1, "memory_mb": 300, "processes": 40, "disk_mb": 60}
NOBODY = 65534
AGENT = """
import os, subprocess, sys, time
import numpy as np
from efe_client import connect

goal = open("instruction.md").read()
assert "300 MB of memory" in goal and len(os.sched_getaffinity(0)) == 1
hog = "import time; held = b'x' * (200 << 20); time.sleep(100)"
if "Swing the lever" in goal:
    hogs = [subprocess.Popen([sys.executable, "-c", hog]) for _ in range(3)]
    print("ended by", [os.waitstatus_to_exitcode(os.wait()[1]) for _ in range(2)], flush=True)
    held = b"x" * (700 << 20)
elif "Pick up the hammer" in goal:
    for _ in range(8):
        try:
            os.fork() or os.setsid()
        except OSError:
            pass
elif "Pull the drawer" in goal:
    os.mkdir("hidden")
    deleted = open("deleted", "wb")
    os.unlink("deleted")
    for file in (deleted, open("hidden/file", "wb"), open("/dev/shm/file", "wb")):
        os.chmod("hidden", 0)
        file.write(bytes(25 << 20))
        file.flush()
else:
    shared = b"x" * (150 << 20)  # Counted once, however many forks share it.
    for _ in range(4):
        if not os.fork():
            time.sleep(4)
            os._exit(0)
    assert not any(os.wait()[1] for _ in range(4))
    connect().act(np.load("/agent/rows.npy"), mode="hand_delta")
    sys.exit()
time.sleep(100)
"""


def as_nobody(folder):
    """The start of a command that runs as an ordinary user, who in its own mount namespace can read what efe needs."""
    for entry in (
        toolbox.folder(),
        toolbox.folder("3.12"),
        runtimes.get("client").folder(),
        runtimes.get("metaworld").folder(),
    ):
        (link := folder / "cache" / entry.relative_to(cache.root())).parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(entry)
    subprocess.run(["chown", "-hR", f"{NOBODY}:{NOBODY}", folder], check=True)
    needed = (Path(sys.executable).resolve(), Path(sys.prefix), cache.root())
    steps = []
    for number, closed in enumerate(
        sorted({up for path in needed for up in path.parents if not up.stat().st_mode & 1})
    ):
        (top := folder / f"open{number}").mkdir(0o755)
        steps.append(shlex.join(["mount", "-t", "overlay", "overlay", "-o", f"lowerdir={top}:{closed}", str(closed)]))
    steps.append(f'exec setpriv --reuid {NOBODY} --regid {NOBODY} --clear-groups "$@"')
    variables = ["env", f"HOME={folder}", f"EFE_CACHE={folder}/cache"]
    return ["unshare", "--mount", "sh", "-ec", "; ".join(steps), "sh", *variables]


@pytest.fixture
def folder():
    with tempfile.TemporaryDirectory() as name:  # Another user could not enter pytest's own.
        yield Path(name)


@pytest.mark.parametrize("user", ["root", "ordinary"])
def test_greedy_agents_are_contained_and_graded_and_their_neighbour_is_unharmed(folder, user):
    if user == "root" and os.getuid():
        pytest.skip("this is not root")
    limited = ("efe/index/metaworld.json", '"has_reference"', f'"limits": {json.dumps(LIMITS)}, "has_reference"')
    env = clean_environment(**edited_source(folder / "src", limited))
    (folder / "agent").mkdir()
    (folder / "agent/agent.py").write_text(AGENT)
    push = catalogue.one("metaworld/push")
    shutil.copy(asyncio.run(workers.reference_rows(push, push.test())), folder / "agent")

    command = [
        *(as_nobody(folder) if user == "ordinary" and not os.getuid() else []),
        sys.executable,
        "-m",
        "efe",
        "run",
    ]
    command += [f"metaworld/{name}" for name in ("push", "lever-pull", "hammer", "drawer-open")]
    command += [
        "--agent-dir",
        "agent",
        "--agent-cmd",
        "python /agent/agent.py",
        "-n",
        "4",
        "--minutes",
        "1.5",
        "--json",
    ]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    trials = {trial["task"].partition("/")[2]: trial for trial in json.loads(done.stdout)["trials"]}
    assert {name: (trial["status"], trial["end_reason"]) for name, trial in trials.items()} == {
        "push": ("solved", "success"),
        "lever-pull": ("failed", "memory_limit"),
        "hammer": ("failed", "process_limit"),
        "drawer-open": ("failed", "disk_limit"),
    }
    assert "ended by [-9, -9]" in Path(trials["lever-pull"]["path"], "agent/output.txt").read_text()
    assert (
        trials["hammer"]["peak"]["agent"]["processes"] > 40 and trials["drawer-open"]["peak"]["agent"]["disk_mb"] > 60
    )
    agent, simulator = (trials["push"]["peak"][name] for name in ("agent", "simulator"))
    assert 150 < agent["memory_mb"] <= 300 and agent["cpu_seconds"] > 0 and agent["exceeded"] == []
    assert 50 < simulator["memory_mb"] < 500


def test_past_each_limit_on_calls_the_refusal_is_clear_and_an_honest_client_is_only_slowed(efe, tmp_path):
    small = edited_source(
        tmp_path / "src",
        ("efe_sim/server.py", "= 200_000, 200", "= 20, 50"),
        ("efe_sim/session.py", "MAX_UNDONE_STEPS = 1_000_000", "MAX_UNDONE_STEPS = 100"),
    )
    script = """
        import numpy as np
        from efe_client import RobotError, connect
        from efe_client.link import Link
        from efe_client.wire import pack

        robot = connect()
        for call in (
            lambda: robot.act(np.zeros((100_001, 4))),
            lambda: robot.act(np.zeros((2_000_000, 4))),
            lambda: robot.observe(size=(2049, 100)),
            lambda: [(robot.wait(1), robot.reset()) for _ in range(3)],
        ):
            try:
                call()
            except RobotError as error:
                print(error)
        hasty, frame = Link(), pack({"call": "status"})
        print(next(reply["error"] for _ in range(10_000) if "error" in (reply := hasty._exchange(frame))))
        print([robot.wait(0.0125) for _ in range(30)][-1].step)
    """
    assert efe.sit(script, "--free-resets", env=small)["printed"].splitlines() == [
        "a call may have 100000 rows at most; got 100001",
        "a call may carry 32 MB at most; send the rows in parts",
        "each side of size must be a number from 16 to 2048",
        "resets and restores may undo 100 steps in all; this episode is the last",
        "after 20 calls, at most 50 a second",
        "110",
    ]


def test_what_is_too_large_to_keep_is_left_out_with_a_note(efe):
    script = """
        import os
        os.truncate(open("huge", "w").name, 300 << 20)
        os.symlink("/etc/passwd", "link")
        os.mkdir("many")
        for number in range(5100):
            open(f"many/{number}", "w").close()
        print("mine", file=open("notes", "w"))
    """
    kept = Path(efe.sit(script)["path"], "workspace")
    assert (kept / "notes").read_text() == "mine\n" and not (kept / "huge").exists()
    assert {path.stem: path.read_text().strip() for path in kept.glob("*.skipped")} == {
        "huge": "is too large to keep",
        "link": "is a link",
        "many": "has too many files to keep them all",
    }


def test_a_full_disk_stops_the_job_with_one_line_and_loses_no_result(tmp_path):
    (tmp_path / "small").mkdir()
    script = """
        run() { "$0" -m efe run metaworld/push -a oracle -o small/job "$@"; }
        run >&2
        cat /dev/zero > small/filler 2> /dev/null
        run -k 2 2>&1 > /dev/null && exit 9
        rm small/filler
        run -k 2 --json
    """
    small = [toolbox.folder() / "bin/bwrap", "--unshare-user", "--dev-bind", "/", "/"]
    small += ["--size", str(40 << 20), "--tmpfs", tmp_path / "small"]
    command = [*small, "bash", "-c", script, sys.executable]
    refusal, report = subprocess.check_output(command, cwd=tmp_path, env=clean_environment(), text=True).splitlines()
    assert refusal.startswith("efe: ") and "No space left" in refusal
    assert [(trial["attempt"], trial["try"], trial["reward"]) for trial in json.loads(report)["trials"]] == [
        (1, 1, 1),
        (2, 1, 1),
    ]


def test_a_random_seed_is_new_for_each_job_and_kept_on_resume(efe):
    run = ("run", "metaworld/reach", "-a", "oracle", "--seed", "random")
    (first,) = efe.json(*run)["trials"]
    assert first["seed"] > 2**64 and first["status"] == "solved" and str(first["seed"]) not in first["path"]
    assert efe.json(*run)["trials"] == [first]
    assert efe.json(*run, "-o", "other", "--dry-run")["trials"][0]["seed"] != first["seed"]


def run_benchmark(name, *words):
    command = [sys.executable, SOURCE.parent / "benchmarks" / name, *words, "--json"]
    printed = subprocess.run(command, env=clean_environment(), stdout=subprocess.PIPE).stdout
    return {figure["name"]: figure for figure in json.loads(printed)}


def test_a_job_that_is_killed_and_resumed_ends_as_an_undisturbed_one():
    figures = run_benchmark("interrupted.py", "--trials", "4", "--kills", "3")
    assert not {name: figure["ours"] for name, figure in figures.items() if figure["met"] is False}


def test_a_long_episode_costs_disk_in_proportion_and_no_more_memory():
    figures = run_benchmark("speed.py", "--only", "long")
    assert figures["ten horizons: record"]["met"] and figures["ten horizons: service's peak memory"]["met"], figures
