"""Writes a test as a Harbor task folder."""

import shutil
from pathlib import Path
from typing import Any

import tomli_w
import yaml

from efe.catalogue import PACKAGES
from efe.trials import simulator
from efe.workers import Instance
from efe_sim.rules import GIVEN, RECORD_FILE, TRAJECTORY_FILE

SIMULATOR = "simulator"
ROLE_VARIABLE = "EFE_ROLE"
VERIFIER_SECONDS = 1800
_GRACE_SECONDS = 0.05  # The service's clock, which decides, runs out first.


def write(folder: Path, instance: Instance, solution: Path | None) -> None:
    """`solution` is for the `oracle` agent alone: the reference's rows or, for a controller, a sensor solution."""
    test = instance.test
    config: dict[str, Any] = {
        "schema_version": "1.4",
        "artifacts": [str(TRAJECTORY_FILE.parent)],
        "metadata": {"task": test.task, "setting": test.rules.setting, "digest": test.digest},
        "agent": {"timeout_sec": test.rules.minutes * 60 + _GRACE_SECONDS},
        "environment": {"workdir": "/app", "network_mode": "no-network"},
    }
    verifier: dict[str, object] = {
        "timeout_sec": VERIFIER_SECONDS,
        "environment": {"network_mode": "no-network", "env": {ROLE_VARIABLE: "verifier"}},
    }
    services: dict[str, object] = {"main": {}}
    if test.rules.setting != "privileged":
        services[SIMULATOR] = {"command": simulator.COMMAND, "network_mode": "none"}
        config["artifacts"] = [{"source": str(RECORD_FILE.parent), "service": SIMULATOR}]
        config["artifacts"] += [str(TRAJECTORY_FILE.parent)] * bool(test.rules.cases)
        verifier["collect"] = [{"service": SIMULATOR, "command": "python -m efe_sim.control seal", "timeout_sec": 600}]

    files = {
        "instruction.md": instance.instruction,
        "task.toml": tomli_w.dumps(config | {"verifier": verifier}),
        "environment/test.json": test.dumps(),
        "environment/docker-compose.yaml": yaml.safe_dump({"services": services}),
        "tests/test.sh": "#!/bin/bash\nexec python -m efe_sim.verifier\n",
    }
    if solution and test.rules.cases:
        files["solution/solve.sh"] = "#!/bin/bash\ncp /solution/*.py /app/output\n"
        files |= {f"solution/{path.name}": path.read_text() for path in solution.parent.glob("*.py")}
        files["solution/controller.py"] = solution.read_text()
    elif solution:
        files["solution/solve.sh"] = "#!/bin/bash\nexec python /solution/solution.py\n"
        files["solution/solution.py"] = (PACKAGES / "efe_sealed/solution.py").read_text()
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    shutil.copytree(instance.given, folder / "environment" / GIVEN, dirs_exist_ok=True)
    if solution and not test.rules.cases:
        shutil.copyfile(solution, folder / "solution/rows.npy")
