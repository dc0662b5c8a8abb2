"""Makes upstream's environments, on the plain background, which needs no download."""

import tempfile
import zlib
from pathlib import Path
from typing import Any
from unittest.mock import patch

from kinder.envs.dynamic3d import envs, mujoco_utils
from kinder.envs.dynamic3d.objects import generated_objects, utils

from efe_sim.world import Array


def upstream(variant: str, seed: int) -> Any:
    """A reset environment. `variant` is the name of one of upstream's task files."""
    kind = envs.ObjectCentricFranka3DEnv if variant.startswith("Franka") else envs.ObjectCentricTidyBot3DEnv
    env = kind(task_config_path=f"tasks/{variant.partition('-')[0]}/{variant}.json", scene_bg=False)
    with patch.object(generated_objects, "save_mesh", _save_mesh):
        env.reset(seed=seed << 32 | zlib.crc32(variant.encode()))
    return env


def without_renderer(variant: str, seed: int) -> Any:
    with patch.object(mujoco_utils, "MjRenderContextOffscreen", lambda *_, **__: None):
        return upstream(variant, seed)


def _save_mesh(vertices: Array, faces: Array, _: Path) -> str:
    """Upstream writes into its own package, which is read-only, under a random name, which would enter the model."""
    path = Path(utils.save_mesh(vertices, faces, tempfile.gettempdir()))
    return str(path.replace(path.with_stem(f"kinder-{zlib.crc32(path.read_bytes()):x}")))
