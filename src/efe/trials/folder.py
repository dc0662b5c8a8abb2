"""Writes a test as a Harbor task folder."""

import shutil
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w
import yaml

from efe.catalogue import PACKAGES
from efe.trials import simulator
from efe.workers import Instance
from efe_sim.rules import GIVEN, RECORD_FILE, TEST_FILE, TRAJECTORY_FILE

DATASET = "embodied-first-exam"
SIMULATOR = "simulator"
ROLE_VARIABLE = "EFE_ROLE"
VERIFIER_SECONDS = 1800
_GRACE_SECONDS = 0.05  # The service's clock, which decides, runs out first.


class Services(NamedTuple):
    """What Docker Compose is to run, for a task that Harbor runs alone."""

    environment: dict[str, dict[str, Any]]
    verifier: dict[str, Any]


def write(folder: Path, instance: Instance, solution: Path | None, docker: Services | None = None) -> None:
    """`solution` is for `oracle` and `obey` alone: the reference's rows or, for a controller, a sensor solution."""
    test = instance.test
    config: dict[str, Any] = {
        "schema_version": "1.4",
        "artifacts": [str(TRAJECTORY_FILE.parent)],
        "metadata": {"task": test.task, "setting": test.rules.setting, "digest": test.digest},
        "agent": {"timeout_sec": test.rules.minutes * 60 + _GRACE_SECONDS},
        "environment": {"workdir": "/app", "network_mode": "no-network"},
    }
    verifier: dict[str, Any] = {
        "timeout_sec": VERIFIER_SECONDS,
        "environment": {"network_mode": "no-network", "env": {ROLE_VARIABLE: "verifier"}},
    }
    services: dict[str, object] = {"main": {}}
    if test.rules.setting != "privileged":
        services[SIMULATOR] = {"command": simulator.COMMAND, "network_mode": "none"}
        config["artifacts"] = [{"source": str(RECORD_FILE.parent), "service": SIMULATOR}]
        config["artifacts"] += [str(TRAJECTORY_FILE.parent)] * bool(test.rules.cases)
        verifier["collect"] = [{"service": SIMULATOR, "command": "python -m efe_sim.control seal", "timeout_sec": 600}]

    composed: dict[str, object] = {"services": services}
    files = {}
    if docker:  # Harbor's own way to cut a network off would pull an image, so Compose does it.
        config["environment"] |= {"network_mode": "public", "docker_image": docker.environment["main"]["image"]}
        config["environment"] |= {"build_timeout_sec": VERIFIER_SECONDS}
        verifier["environment"] = config["environment"] | {"docker_image": docker.verifier["image"]}
        composed = {"services": docker.environment, "volumes": {"robot": {}}}
        files["tests/docker-compose.yaml"] = yaml.safe_dump({"services": {"main": docker.verifier}})
        files[f"tests/{TEST_FILE.name}"] = test.dumps()

    files |= {
        "instruction.md": instance.instruction,
        "task.toml": tomli_w.dumps(config | {"verifier": verifier}),
        "environment/test.json": test.dumps(),
        "environment/docker-compose.yaml": yaml.safe_dump(composed),
        "tests/test.sh": f"#!/bin/bash\ncp {TEST_FILE} /logs/verifier\nexec python -m efe_sim.verifier\n",
    }
    if solution and test.rules.cases:
        engineer = "PYTHONPATH=/app/nominal exec python /solution/controller.py"
        handing_in = engineer if test.rules.deployments else "cp /solution/*.py /app/output"
        files["solution/solve.sh"] = f"#!/bin/bash\n{handing_in}\n"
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
        for path in (solution, *solution.parent.glob("remarks.json")):
            shutil.copyfile(path, folder / "solution" / path.name)
