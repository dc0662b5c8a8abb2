"""How long `deploy` takes to return, for a task's nominal controller, through `efe try`."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile

from figures import EFE, figure, show

AGENT = """
import json, time
from efe_client import connect

robot, times = connect(), [time.monotonic()]
for _ in range(3):
    robot.deploy("nominal")
    times.append(time.monotonic())
print(json.dumps([end - start for start, end in zip(times, times[1:])]))
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        words = ["try", arguments.task, "--json", "-o", f"{folder}/job", "--", "python", "-c", AGENT]
        done = subprocess.run([*EFE, *words], capture_output=True, text=True, input="")
    if done.returncode or not done.stdout.startswith("["):
        sys.exit(done.stdout + done.stderr)
    seconds = statistics.median(json.loads(done.stdout.splitlines()[0]))
    return show([figure("a deployment, wall", seconds, "s", target="<= 10")], arguments.json)


if __name__ == "__main__":
    sys.exit(main())
