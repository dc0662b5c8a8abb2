"""The `deploy` call. The service only passes it on: the host runs the controller, in a sandbox of its own."""

import json
import socket
from typing import Any

from efe_client import RobotError
from efe_client.wire import Message

DEPLOY_PORT = 7070  # On the loopback of the simulator's sandbox, where the host listens.
_LONGEST_PATH = 1000


def deploy(path: Any = None) -> Message:
    if not isinstance(path, str) or not path.isprintable() or len(path) > _LONGEST_PATH:
        raise RobotError("deploy takes the path of a folder with a controller.py, or of a Python file")
    try:
        with socket.create_connection(("127.0.0.1", DEPLOY_PORT)) as host, host.makefile("rb") as said:
            host.sendall(json.dumps(path).encode() + b"\n")
            reply: Message = json.loads(said.read())
    except (OSError, ValueError):
        raise RobotError("the real robot is out of reach") from None
    if "error" in reply:
        raise RobotError(reply["error"])
    return reply
