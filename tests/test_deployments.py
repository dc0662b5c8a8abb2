"""`deploy`, through the product, on the task whose episodes are cheapest."""

import json
from pathlib import Path

import numpy as np
import pytest

TASK = "engineering/carry-flexible.soft"
pytestmark = pytest.mark.suite("engineering")

# It says what it can reach, leaves files behind, and tries to deploy in its turn.
SNOOP = """
import importlib.util, json, os
from efe_client import RobotError, connect
robot, refused = connect(), []
for call in robot.reset, robot.objects, lambda: robot.deploy("/app/output"):
    try:
        call()
    except RobotError:
        refused.append(True)
places = "/task", "/record", "/app/nominal", "/app/deployments", "/tmp/left", "/app/output/left"
found = [place for place in places if os.path.exists(place)], importlib.util.find_spec("efe_sim")
print(json.dumps([len(refused), *found]))
open("/tmp/left", "w"), open("/app/output/left", "w")
robot.wait(0.1)
"""
AGENT = f"""
import json, os, subprocess
from pathlib import Path
from efe_client import RobotError, connect

def deploy(path):
    try:
        return connect().deploy(path)
    except RobotError as error:
        return str(error)

Path("output/controller.py").write_text({SNOOP!r})
Path("broken.py").write_text("from efe_client import connect; connect().wait(0.1); 1 / 0")
Path("idle.py").write_text("from efe_client import connect; print(connect().status())")
os.symlink("/task/test.json", "link.py")
paths = "nothing", "link.py", "/app/../..", "broken.py", "idle.py", "nominal", "output"
said = {{path: deploy(path) for path in paths}}
said["shell"] = json.loads(subprocess.check_output(["robot", "deploy", "output"]))
said |= {{"fourth": deploy("output"), "left": os.path.exists("output/left"), "files": os.listdir("deployments/1")}}
print(json.dumps(said))
"""


def test_three_deployments_count_and_a_controller_reaches_only_its_robot(efe):
    trial = efe.sit(AGENT, task=TASK)
    said, folder = json.loads(trial["printed"]), Path(trial["path"])
    assert "cannot read /app/nothing" in said["nothing"] and "is a link" in said["link.py"]
    assert "below /app" in said["/app/../.."] and "commanded nothing" in said["idle.py"]
    assert "costs no deployment" in said["broken.py"] and "ZeroDivisionError" in said["broken.py"]
    assert [said[name]["deployments_left"] for name in ("nominal", "output", "shell")] == [2, 1, 0]
    assert (said["nominal"]["success"], said["nominal"]["failed_stage"]) == (False, "keep the weight still")
    assert "no deployments are left" in said["fourth"] and not said["left"]

    assert {name for name in said["files"] if not name.endswith(".png")} == {
        "printed.txt",
        "result.json",
        "telemetry.npz",
    }
    first, second = (np.load(folder / f"workspace/deployments/{number}/telemetry.npz") for number in (1, 2))
    assert set(first) == {"time", "actions", "joint_pos", "joint_vel", "joint_effort", "tool_pose", "marker", "mark"}
    assert first["marker"].shape == (200, 3) and np.ptp(first["marker"][100:, 1]) > 0.02
    assert (first["mark"][0] != second["mark"][0]).all()

    for printed in (
        "workspace/deployments/2/printed.txt",
        "workspace/deployments/3/printed.txt",
        "cases/1/controller.txt",
    ):
        assert json.loads((folder / printed).read_text()) == [3, [], None]
    assert (trial["status"], trial["detail"]) == ("failed", "case 1 of 3")
