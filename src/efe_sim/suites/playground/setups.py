"""Upstream's environments as plain MuJoCo models. Its own classes would load JAX and compile for a minute."""

import math
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import mujoco

MODELS = Path("/opt/efe/models")
PACKAGE = Path(find_spec("mujoco_playground").origin).parent  # type: ignore[union-attr, arg-type]


@dataclass(frozen=True)
class Setup:
    """One of upstream's environments, and the settings that it applies. A test holds them equal to upstream's."""

    env: str
    folder: str
    file: str
    robot: str  # Its folder in the Menagerie, under its source of models.
    timestep: float
    substeps: int
    most: float = math.inf  # How far one of upstream's steps may move an actuator's target.
    repeat: int = 1  # Upstream's steps in a control step.
    key: str = "home"
    gains: tuple[float, float] | None = None  # Each joint's stiffness and damping.
    ccd_iterations: int = 0

    def model(self) -> Any:
        own, robot = PACKAGE / "_src" / self.folder / "xmls", MODELS / self.robot
        files = [*robot.glob("*.xml"), *robot.glob("assets/*"), *own.rglob("*")]
        assets = {file.name: file.read_bytes() for file in files if file.is_file()}
        model = mujoco.MjModel.from_xml_string((own / self.file).read_text(), assets)
        model.opt.timestep = self.timestep
        model.opt.ccd_iterations = self.ccd_iterations or model.opt.ccd_iterations
        if self.gains:
            stiffness, model.dof_damping[6:] = self.gains
            model.actuator_gainprm[:, 0], model.actuator_biasprm[:, 1] = stiffness, -stiffness
        if self.env == "PandaOpenCabinet":
            model.geom("hand_capsule").conaffinity = 3
        if self.env == "AlohaHandOver":
            model.actuator_ctrlrange[6, 0] = 0.01
        return model


_FLAT = "scene_mjx_feetonly_flat_terrain.xml"
_PANDA = "manipulation/franka_emika_panda"

PICK = Setup("PandaPickCube", _PANDA, "mjx_single_cube.xml", "menagerie/franka_emika_panda", 0.005, 4, 0.04)
PICK_TURNED = replace(PICK, env="PandaPickCubeOrientation")
CABINET = replace(PICK, env="PandaOpenCabinet", file="mjx_cabinet.xml", key="upright")
HAND_OVER = Setup("AlohaHandOver", "manipulation/aloha", "mjx_hand_over.xml", "menagerie/aloha", 0.005, 4, 0.015)
PEG = replace(
    HAND_OVER,
    env="AlohaSinglePegInsertion",
    file="mjx_single_peg_insertion.xml",
    timestep=0.0025,
    substeps=1,
    most=0.005,
    repeat=8,
)
SPIN = Setup(
    "LeapCubeRotateZAxis",
    "manipulation/leap_hand",
    "scene_mjx_cube.xml",
    "menagerie/leap_hand",
    0.01,
    5,
    ccd_iterations=10,
)
REORIENT = replace(SPIN, env="LeapCubeReorient", most=0.5)
GO1 = Setup(
    "Go1JoystickFlatTerrain",
    "locomotion/go1",
    _FLAT,
    "menagerie/unitree_go1",
    0.004,
    5,
    gains=(35, 0.5),
    ccd_iterations=20,
)
GET_UP = replace(GO1, env="Go1Getup", file="scene_mjx_fullcollisions_flat_terrain.xml")
HANDSTAND = replace(GO1, env="Go1Handstand", file="scene_mjx_flat_terrain.xml", most=0.3)
SPOT = Setup(
    "SpotFlatTerrainJoystick", "locomotion/spot", _FLAT, "menagerie/boston_dynamics_spot", 0.004, 5, gains=(300, 1)
)
G1 = Setup("G1JoystickFlatTerrain", "locomotion/g1", _FLAT, "humanoids/unitree_g1", 0.002, 10, key="knees_bent")
H1 = Setup("H1JoystickGaitTracking", "locomotion/h1", "scene_mjx_feetonly.xml", "humanoids/unitree_h1", 0.004, 5, 0.3)
