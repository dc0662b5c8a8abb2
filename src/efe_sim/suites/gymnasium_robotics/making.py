"""Makes upstream's environments."""

import io
import zlib
from collections.abc import Callable
from contextlib import redirect_stderr
from typing import Any

import gymnasium

with redirect_stderr(io.StringIO()):  # It prints a notice about rewards, which the port does not use.
    import gymnasium_robotics

gymnasium.register_envs(gymnasium_robotics)

SIM = "Gymnasium-Robotics' own environment, with MuJoCo's `.model` and `.data`"


def make(name: str, seed: int, redraw: Callable[[Any], bool] = lambda _: False, **options: Any) -> Any:
    """A reset environment. Upstream's sampler draws again for as long as `redraw` says that the goal is no task."""
    env = gymnasium.make(name, **options).unwrapped
    env.reset(seed=seed << 32 | zlib.crc32(name.encode()))
    while redraw(env):
        env.reset()
    return env
