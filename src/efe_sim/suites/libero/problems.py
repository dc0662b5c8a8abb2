"""Upstream's BDDL problems, their environments, and plain names for what is in them."""

import re
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from libero.libero import get_default_path_dict
from libero.libero.envs import bddl_utils
from libero.libero.envs.env_wrapper import ControlEnv

FOLDER = Path(get_default_path_dict()["bddl_files"])
_NAMES = {
    "akita_black_bowl_1": "black bowl",
    "akita_black_bowl_2": "other black bowl",
    "bbq_sauce_1": "barbecue sauce",
    "chefmate_8_frypan_1": "frying pan",
    "cookies_1": "cookie box",
    "desk_caddy_1": "caddy",
    "flat_stove_1": "stove",
    "glazed_rim_porcelain_ramekin_1": "ramekin",
    "moka_pot_2": "second moka pot",
    "plate_2": "right plate",
    "porcelain_mug_1": "white mug",
    "red_coffee_mug_1": "red mug",
    "white_cabinet_1": "cabinet",
    "white_yellow_mug_1": "yellow and white mug",
    "wooden_cabinet_1": "cabinet",
}
NEWCOMER = "_9"  # Ends the name of an object that an event brings in.


@dataclass(frozen=True)
class Problem:
    file: Path

    @cached_property
    def parsed(self) -> dict[str, Any]:
        return bddl_utils.robosuite_parse_problem(str(self.file))

    @property
    def sentence(self) -> str:
        """What upstream's benchmark tells a policy: the file's name, without that of its scene."""
        return re.sub(r"^[A-Z_]+\d+_", "", self.file.stem).replace("_", " ").capitalize() + "."

    def name(self, instance: str) -> str:
        if instance.endswith(NEWCOMER):
            return "new " + self.name(instance.removesuffix(NEWCOMER) + "_1")
        if instance == "plate_1" and len(self.parsed["objects"]["plate"]) > 1:
            return "left plate"
        return _NAMES.get(instance) or instance.removesuffix("_1").replace("_", " ")

    def upstream(self, seed: int, newcomer: str = "", **options: Any) -> Any:
        """A reset environment, placed by upstream's own samplers, with one more object of a category if asked for."""
        parsed = bddl_utils.robosuite_parse_problem(str(self.file))
        if newcomer:
            parsed["objects"].setdefault(newcomer, []).append(newcomer + NEWCOMER)
        options = {"use_camera_obs": False, "has_offscreen_renderer": False} | options
        before = np.random.get_state()  # The samplers draw from NumPy's global stream.
        np.random.seed(np.random.SeedSequence([seed, zlib.crc32(self.file.name.encode())]).generate_state(4))
        with patch.object(bddl_utils, "robosuite_parse_problem", return_value=parsed):
            wrapper = ControlEnv(str(self.file), ignore_done=True, **options)
        wrapper.reset()
        np.random.set_state(before)
        return wrapper.env


def problem(suite: str, pattern: str) -> Problem:
    (file,) = (FOLDER / f"libero_{suite}").glob(pattern + ".bddl")
    return Problem(file)
