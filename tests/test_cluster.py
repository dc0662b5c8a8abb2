"""The same tests get the same verdicts under Docker, through plain Harbor and on Ray."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import clean_environment

from efe import cache, places

SAMPLE = os.environ.get("EFE_SAMPLE", "metaworld/push --setting privileged --setting standard").split()
needs_docker = pytest.mark.skipif(
    not shutil.which("docker") or subprocess.run(["docker", "version"], capture_output=True).returncode != 0,
    reason="no Docker engine answers",
)


def verdicts(trials):
    return sorted((trial["task"], trial["setting"], trial["status"], trial["end_reason"]) for trial in trials)


def local(efe, agent="oracle"):
    return verdicts(efe.json("run", *SAMPLE, "-a", agent, "-o", agent)["trials"])


@pytest.mark.suite("cluster")
def test_a_ray_cluster_agrees_and_survives_a_killed_worker_and_driver(efe):
    expected, script = local(efe), Path(__file__).with_name("ray_pair.py")
    command = ["unshare", "--map-root-user", "--net", sys.executable, script, cache.root() / "spool", *SAMPLE]
    done = subprocess.run(command, cwd=efe.folder, env=clean_environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout.splitlines()[-1])
    assert verdicts(found["sample"]) == expected and {status for _, _, status, _ in expected} == {"solved"}
    graded = [trial for trial in found["after"] if trial["status"] == "failed"]
    assert sorted(trial["attempt"] for trial in graded) == [1, 2, 3]
    assert {*found["before"], *found["spooled"]} <= {Path(trial["path"]).name for trial in graded}
    assert "node_error" in [trial["end_reason"] for trial in found["after"]] and not found["leaks"]


@needs_docker
def test_docker_agrees_and_keeps_the_agent_apart(efe):
    assert verdicts(efe.json("run", *SAMPLE, "-a", "oracle", "--env", "docker")["trials"]) == local(efe)
    script = """
        import importlib.util, os, socket
        print([name for _, name in socket.if_nameindex()], importlib.util.find_spec("efe_sim"), os.listdir("/task"))
        try:
            os.sched_setaffinity(0, {0})
        except PermissionError:
            print("held")
    """
    assert efe.sit(script, "--env", "docker")["printed"] == "['lo'] None []\nheld"


@needs_docker
def test_plain_harbor_runs_an_export_and_its_job_is_reported_apart(efe, tmp_path_factory):
    registry, elsewhere = efe.json("export", *SAMPLE, "-o", "export")["registry"], tmp_path_factory.mktemp("elsewhere")
    env = clean_environment(HARBOR_TELEMETRY="0", LITELLM_LOCAL_MODEL_COST_MAP="True")
    for agent, dataset in (("oracle", "embodied-first-exam@all"), ("nop", "embodied-first-exam")):
        words = ["run", "-d", dataset, "--registry-path", registry, "-a", agent, "-n", "1", "--job-name", agent, "-y"]
        subprocess.run([Path(sys.executable).with_name("harbor"), *words], cwd=elsewhere, env=env, check=True)
    assert verdicts(efe.json("report", elsewhere / "jobs/oracle")["trials"]) == local(efe)
    assert {trial["status"] for trial in efe.json("report", elsewhere / "jobs/nop")["trials"]} == {"failed"}
    assert "in plain Harbor" in efe("report", elsewhere / "jobs", "oracle").stdout


def test_a_realtime_trial_has_its_share_of_cores_to_itself():
    present, seen = [], []

    async def sit(share, alone):
        async with share.seat(alone):
            present.append(alone)
            seen.append(tuple(present))
            await asyncio.sleep(0.01)
            present.remove(alone)

    async def job():
        share = places.Share((0, 1), 3)
        await asyncio.gather(*(sit(share, alone) for alone in (False, False, True, False, False, False, False, True)))

    asyncio.run(job())
    assert len(seen) == 8 and max(map(len, seen)) == 3 and all(each == (True,) for each in seen if any(each))
