"""Upstream's own environments, in JAX, for the port's test and its benchmark."""

import importlib
import sys
import tempfile
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

import jax

from efe_sim.suites.playground.setups import MODELS, PACKAGE

_READ = (
    *("qpos", "qvel", "ctrl", "qacc_warmstart", "mocap_pos", "mocap_quat"),
    *("xpos", "xquat", "xmat", "site_xpos", "site_xmat", "sensordata"),
)


@cache
def module(name: str) -> Any:
    """One of the package's modules. Its `__init__` is passed over, as that imports a training library."""
    if "mujoco_playground" not in sys.modules:
        jax.config.update("jax_enable_x64", True)
        sys.modules["mujoco_playground"] = package = ModuleType("mujoco_playground")
        package.__path__ = [str(PACKAGE)]
        core: Any = importlib.import_module("mujoco_playground._src.mjx_env")
        core.MENAGERIE_PATH = Path(tempfile.mkdtemp())  # It would clone the Menagerie otherwise.
        for robot in MODELS.glob("*/*"):
            (core.MENAGERIE_PATH / robot.name).symlink_to(robot)
    return importlib.import_module(f"mujoco_playground._src.{name}")


def environment(setup: Any) -> Any:
    """On the CPU, and without the random shoves that upstream gives a G1."""
    registry = module(setup.folder.partition("/")[0])
    config = registry.get_default_config(setup.env)
    config.impl = "jax"
    if "push_config" in config:
        config.push_config.enable = False
    return registry.load(setup.env, config)


def start(env: Any, world: Any) -> Any:
    """Upstream's state at the port's start. Its `reset` gives the rest, without its slowly compiled physics."""
    core = module("mjx_env")
    with patch.object(core, "step", lambda _, data, *__: data), patch.object(core.mjx, "forward", lambda _, data: data):
        state = env.reset(jax.random.PRNGKey(0))
    return state.replace(data=copied(world.data, state.data))


def copied(data: Any, into: Any) -> Any:
    """MJX's data, with all that upstream's environments read taken from MuJoCo's."""
    return into.replace(
        **{name: jax.numpy.array(getattr(data, name).reshape(getattr(into, name).shape)) for name in _READ}
    )
