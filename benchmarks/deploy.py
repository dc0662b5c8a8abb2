"""How long `deploy` takes to return, for a task's nominal controller, through `efe try`."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile

from figures import EFE, figure, show

AGENT = """
import json, sys, time
from efe_client import connect

robot, times = connect(), [time.monotonic()]
for _ in range(int(sys.argv[1])):
    robot.deploy("nominal")
    times.append(time.monotonic())
print(json.dumps([end - start for start, end in zip(times, times[1:])]))
"""


def sit(task, count):
    """The seconds that each of so many deployments took, and the CPU seconds of the whole trial."""
    before = sum(os.times()[2:4])
    with tempfile.TemporaryDirectory() as folder:
        words = ["try", task, "--json", "-o", f"{folder}/job", "--", "python", "-c", AGENT, str(count)]
        done = subprocess.run([*EFE, *words], capture_output=True, text=True, input="")
    if done.returncode or not done.stdout.startswith("["):
        sys.exit(done.stdout + done.stderr)
    return json.loads(done.stdout.splitlines()[0]), sum(os.times()[2:4]) - before


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    subprocess.run([*EFE, "show", arguments.task], capture_output=True, check=True)  # Neither trial is to build it.
    (times, busy), (_, idle) = sit(arguments.task, 3), sit(arguments.task, 0)
    figures = [
        figure("a deployment, wall", statistics.median(times), "s", target="<= 10"),
        figure("a deployment, CPU of all its processes", (busy - idle) / 3, "s"),
    ]
    return show(figures, arguments.json)


if __name__ == "__main__":
    sys.exit(main())
