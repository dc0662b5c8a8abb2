"""What the suites that stand on robosuite share. It runs on robosuite 1.4, which LIBERO pins, and on 1.5."""

import importlib
import logging
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock


def import_without(module: str, **stand_ins: object) -> None:
    """Import a module, with stand-ins for large packages that it imports and that a port never calls."""
    absent = {name: stand_in for name, stand_in in stand_ins.items() if name not in sys.modules}
    sys.modules.update(absent)  # type: ignore[arg-type]
    importlib.import_module(module)
    for name in absent:  # An agent may install the real one.
        del sys.modules[name]


logging.getLogger("robosuite_logs").disabled = True
# Its controllers then run in NumPy, as with its own switch ENABLE_NUMBA off, and no process waits for a compiler.
import_without("robosuite", cv2=MagicMock(), numba=SimpleNamespace(jit=lambda **_: lambda function: function))
