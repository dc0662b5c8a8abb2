"""The 40 evaluation tasks of LIBERO (Liu et al., 2023; MIT licence), from the `hf-libero` package."""

import io
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import MagicMock

from efe_sim.ports.robosuite import import_without

ASSETS = Path("/opt/efe/models/libero")

with redirect_stdout(io.StringIO()):  # It prints its configuration, and at a terminal it would ask for one.
    import libero.libero

libero.libero._assets_path_cache = str(ASSETS)
import_without(
    "libero.libero.envs", **{name: MagicMock() for name in ("cloudpickle", "gymnasium", "matplotlib", "matplotlib.cm")}
)
