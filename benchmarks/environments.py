"""A trial's overhead in the local sandbox and under tuned Docker, and the memory of many trials at once.

It needs a Docker engine for the baseline.
"""

import argparse
import asyncio
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import psutil
from figures import EFE, figure, seconds, show

from efe import catalogue
from efe.sandbox import roles
from efe.sandbox.roles import Role

TASK = "metaworld/push"
WAITER = "robot observe; sleep 60; robot observe"


async def sandboxes():
    """Make a trial's three, run a command in each, and clear them away."""
    suite, began = catalogue.one(TASK).suite, time.perf_counter()
    for role in (Role.TRUSTED, Role.AGENT, Role.TRUSTED):
        async with roles.sandbox(role, suite) as box:
            await box.capture(["true"])
    return time.perf_counter() - began


def typical(job):
    """The median trial, from Harbor's own start to its end."""
    results = [json.loads(path.read_text()) for path in job.glob("*/result.json")]
    assert all(result["verifier_result"] for result in results)
    spans = [[datetime.fromisoformat(result[end]) for end in ("started_at", "finished_at")] for result in results]
    return statistics.median((ended - began).total_seconds() for began, ended in spans)


def overhead(out):
    """Both run the same simulator and verifier, so the difference between their trials is the environments'."""
    tests, five = [TASK, "--setting", "standard"], ["-a", "nop", "-k", "5", "-n", "1"]
    seconds([*EFE, "run", *tests, *five, "-o", out / "local"])
    seconds([*EFE, "export", *tests, "-o", out / "export"])
    os.environ |= {"HARBOR_TELEMETRY": "0", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
    harbor = [Path(sys.executable).with_name("harbor"), "run", "-p", out / "export/tasks", *five, "-y"]
    seconds([*harbor, "--job-name", "docker"], out)
    own = statistics.median(asyncio.run(sandboxes()) for _ in range(5))
    local, docker = typical(out / "local"), typical(out / "jobs/docker")
    yield figure("a trial that does nothing", local, "s", docker, "plain Harbor on Docker")
    yield figure("its environment's share", own, "s", docker - local + own, "tuned Docker's", "ratio <= 0.1")


def crowd(out):
    task = catalogue.select(["household/pack-lunch"])[0].id
    run = [*EFE, "run", task, "--agent-cmd", WAITER, "-o", out / "crowd"]
    most = sleepers = 0
    with subprocess.Popen([*run, "-k", "16", "-n", "16"], stdout=subprocess.DEVNULL) as job:
        while job.poll() is None:
            with suppress(psutil.Error):
                every = [own := psutil.Process(job.pid), *own.children(recursive=True)]
                most = max(most, sum(each.memory_full_info().pss for each in every))
                sleepers = max(sleepers, sum(each.name() == "sleep" for each in every))
            time.sleep(3)
    assert job.returncode == 0
    yield figure("trials at once", sleepers, "", target=">= 16")
    yield figure("memory a trial, shared pages apportioned", most / 16 / 2**20, "MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("overhead", "crowd"))
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measures = [measure for measure in (overhead, crowd) if arguments.only in (None, measure.__name__)]
        sys.exit(show([found for measure in measures for found in measure(Path(folder))], arguments.json))
