"""What every solution does: deploy three times, learning a model from all the telemetry so far, and hand that in."""

import json
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

from efe_client import connect
from efe_client.robot import Array, Robot
from efe_client.wire import Message

type Learn = Callable[[list[Message], Message], Message]  # From the logs and the spec. A log has its `model`.

_OUTPUT = Path("/app/output")


def study(learn: Learn, deploy: Callable[[Message], Message], spec: Message) -> Message:
    """The first deployment has an empty model."""
    logs: list[Message] = []
    model: Message = {}
    for _ in range(3):
        logs.append(deploy(model) | {"model": model})
        model = json.loads(json.dumps(learn(logs, spec), default=np.ndarray.tolist))
    return model


def fitted(features: Array, values: Array, ridge: float = 1e-9) -> Array:
    """Least squares, with weights that are drawn toward 0 by a share of each feature's own size."""
    products = features.T @ features
    return np.linalg.solve(products + np.diag(ridge * np.diag(products) + 1e-12), features.T @ values)


def main(control: Callable[[Robot, Message], None], learn: Learn) -> None:
    """A solution's file is the engineer and, once a model lies beside it, the controller."""
    robot, script = connect(), Path(sys.argv[0]).resolve()
    if (kept := script.with_name("model.json")).exists():
        control(robot, json.loads(kept.read_text()))
        return
    for source in (*Path("/app/nominal").glob("*.py"), *script.parent.glob("*.py")):
        shutil.copyfile(source, _OUTPUT / source.name)
    shutil.copyfile(script, _OUTPUT / "controller.py")

    def deploy(model: Message) -> Message:
        (_OUTPUT / kept.name).write_text(json.dumps(model))
        print(result := robot.deploy(_OUTPUT))
        return dict(np.load(Path(result["folder"], "telemetry.npz")))

    (_OUTPUT / kept.name).write_text(json.dumps(study(learn, deploy, robot.spec)))
