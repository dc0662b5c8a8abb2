"""For test_cluster.py, in a network namespace: jobs on two Ray nodes, with a worker and a driver killed."""

import fcntl
import json
import os
import secrets
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from ray.cluster_utils import Cluster

SPOOL = Path(sys.argv[1])
SLEEPER = ["metaworld/push", "-k", "3", "-n", "1", "--agent-cmd", "sleep 2", "--agent-env", "KEY=not-for-any-log"]


def start(folder, *words):
    command = [sys.executable, "-m", "efe", "run", *words, "--ray", cluster.address, "--json", "-o", folder]
    return subprocess.Popen(command, stdout=subprocess.PIPE)


def until(condition):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def sitting():
    """Our own nodes' workers that have a sleeping agent."""
    below = psutil.Process().children(recursive=True)
    sleepers = [each for each in below if each.is_running() and each.name() == "sleep"]
    return [parent for each in sleepers for parent in each.parents() if parent.name().startswith("ray::")]


def graded(folder):
    trials = {path.parent.name: json.loads(path.read_text()) for path in Path(folder).glob("*/trial.json")}
    return sorted(name for name, trial in trials.items() if trial["status"] == "failed")


fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sH14x", b"lo", 0x41))  # Brings loopback up.
with tempfile.TemporaryDirectory(prefix="ray") as logs:
    os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_TMPDIR": logs, "RAY_AUTH_TOKEN": secrets.token_hex()}
    node = {"num_cpus": 2, "object_store_memory": 100 << 20, "node_ip_address": "127.0.0.1"}
    cluster = Cluster(True, head_node_args=node | {"include_dashboard": False})
    try:
        cluster.add_node(**node)
        found = {"sample": json.loads(start("sample", *sys.argv[2:], "-a", "oracle").communicate()[0])["trials"]}

        driver = start("killed", *SLEEPER)
        until(sitting)[0].send_signal(signal.SIGKILL)
        until(lambda: any("node_error" in path.read_text() for path in Path("killed").glob("*/trial.json")))
        found["before"] = until(lambda: graded("killed"))
        until(sitting)
        driver.send_signal(signal.SIGSTOP)  # So that a trial ends on its node and is not taken.
        spool = SPOOL / json.loads(Path("killed/job.json").read_text())["id"]
        found["spooled"] = until(lambda: [name for each in spool.glob("*") for name in graded(each)])
        driver.kill()
        driver.wait()
        found["after"] = json.loads(start("killed", *SLEEPER).communicate()[0])["trials"]
        files = [path for top in (logs, "killed") for path in Path(top).rglob("*") if path.is_file()]
        found["leaks"] = [str(path) for path in files if b"not-for-any-log" in path.read_bytes()]
    finally:
        cluster.shutdown()
print(json.dumps(found))
