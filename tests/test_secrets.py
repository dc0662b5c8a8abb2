import base64
import json
import subprocess
import sys

import numpy as np
import pytest
from conftest import clean_environment

TRUTH = """
import json, sys
import numpy as np
from efe_sealed import secret, staging
from efe_sim import task
test = staging.test_of(sys.argv[1])
world = task.load(test.task, test.module).build(0)[0]
plan, public = world.secret, [*world.things.values()][-1].start[0, 3]
numbers = [s.points[len(s.points) // 2] for s in plan[1]] if "painting" in test.task else [p[:2, 3] for _, p in plan]
print(json.dumps([secret._STREAM, public, np.ravel(numbers).tolist()]))
"""
# It hands back every file but the system's and the runtime's, and every number that the simulator holds.
SEARCH = """
import base64, gc, importlib.util, json, os, pathlib
import numpy as np
from efe_client import connect

robot = connect()
tops = "/app", "/opt/efe/code", "/run", "/tmp", os.environ["HOME"]
paths = [path for top in tops for path in pathlib.Path(top).rglob("*")]
files = {str(p): base64.b64encode(p.read_bytes()).decode() for p in paths if p.is_file() and p.stat().st_size < 2**22}
held = [item for owner in gc.get_objects() for item in gc.get_referents(owner)]
arrays = [a.ravel() for a in held if isinstance(a, np.ndarray) and a.dtype == float and a.size < 10_000]
numbers = np.concatenate([*arrays, [x for x in held if type(x) is float]])
found = {"files": files, "numbers": np.unique(numbers[np.isfinite(numbers)]).tolist()}
found["success"] = robot.status().success
print(json.dumps(found | {"sealed": bool(importlib.util.find_spec("efe_sealed"))}))
"""


@pytest.mark.parametrize(
    ("task", "picture"), [("spatial/lay-pattern.three", "goal.png"), ("painting/calligraphy.one", "target.png")]
)
def test_the_privileged_sandbox_has_no_goal_and_no_way_to_draw_it(efe, task, picture):
    command = [sys.executable, "-m", "efe.dev", "in", task.partition("/")[0], "python", "-c", TRUTH, task]
    printed = subprocess.run(command, env=clean_environment(), input="", capture_output=True, text=True, check=True)
    stream, public, secrets = json.loads(printed.stdout)

    found = json.loads(efe.sit(SEARCH, task=task, setting="privileged")["printed"])
    files = {path: base64.b64decode(content) for path, content in found["files"].items()}
    assert f"/app/{picture}" in files and any(path.endswith("kit/family.py") for path in files)
    assert not found["sealed"] and not found["success"] and public in found["numbers"]
    assert not [path for path, content in files.items() if stream.encode() in content or b"def reveal" in content]
    for x, y in np.reshape(secrets, (-1, 2)):
        assert not all(np.isclose(found["numbers"], value, 0, 1e-7).any() for value in (x, y))
        assert not any(all(f"{value:.5f}".encode() in content for value in (x, y)) for content in files.values())
