"""What the families share: delay, noise, rules on the worst error, and the nominal controller's files."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from efe_sim import robots
from efe_sim.conditions import Between
from efe_sim.kit import Draw, Foul, Goal, Scene
from efe_sim.kit.world import KitWorld
from efe_sim.stages import Stage
from efe_sim.world import Row

RULES: dict[str, Any] = {"cases": 3, "deployments": 3, "resets": None, "settings": ("standard",)}
# Standard deviations. Joints' are those of a legged robot or a car; an arm's encoders are finer.
_NOISE: dict[str, Any] = {
    "joint_pos": 0.002,
    "joint_vel": 0.03,
    "joint_effort": 0.4,
    "tool_pose": 0.0003,
    "imu": [0.001] * 4 + [0.01] * 3 + [0.25] * 3,
    "mocap": [0.0015] * 3 + [0.015] * 3,
    "marker": 0.002,
}
_CONTROLLER = "from efe_client import connect\nfrom {} import run\n\nrun(connect())\n"


def blind(name: str) -> robots.Robot:
    """One of the library's, without its own cameras: their calibration would give its pose with no noise."""
    return replace(robots.named(name), cameras={})


def delay(scene: Scene, seconds: float, columns: slice = slice(None)) -> None:
    """Commands, or some columns of them, arrive late."""
    if not (steps := round(seconds / scene.robot.control_dt)):
        return
    room = scene.memory(steps * (len(scene.robot.joints) + len(scene.robot.motors)))

    def relay(world: KitWorld, action: Row) -> Row:
        queue, arriving = world.data.userdata[room].reshape(steps, -1), np.array(action)
        arriving[columns] = queue[0, columns]
        queue[:-1], queue[-1] = queue[1:], action
        return arriving.tolist()

    scene.relay = relay
    scene.preparations.append(lambda world: np.copyto(world.data.userdata[room], np.tile(world.hold(), steps)))


def elapsed(scene: Scene, seconds: float) -> Between:
    return Between(scene.measure("time since the start", lambda world: world.data.time + 1e-9), seconds, unit="s")


def worst(scene: Scene, name: str, error: Callable[[KitWorld], float], span: tuple[float, float]) -> str:
    """The name of a quantity: the most that an error has been between two times."""
    slot = scene.memory().start

    def so_far(world: KitWorld) -> float:
        counts = span[0] - 1e-9 <= world.data.time <= span[1] + 1e-9
        return max(world.data.userdata[slot], error(world) if counts else 0.0)

    scene.every_step(lambda world: world.data.userdata.put(slot, so_far(world)))
    return scene.measure(f"largest {name}, from {span[0]:g} s to {span[1]:g} s,", so_far)


def briefed(
    scene: Scene,
    draw: Draw,
    text: str,
    stages: Sequence[Stage],
    fouls: Sequence[Foul],
    modules: Sequence[str],
    settle: float = 0.0,
) -> Goal:
    """The goal, on a scene with noisy readings. The first of the nominal controller's `modules` has its `run`."""
    stream, robot = round(draw.uniform(0, 1e12)), scene.robot
    spreads = _NOISE | {"motors": [0.008 * motor.high for motor in robot.motors]}
    spreads |= {"joint_pos": 0.0003, "joint_vel": 0.01} if robot.arms else {}

    def blur(world: KitWorld, readings: dict[str, list[float]]) -> None:
        random = np.random.default_rng(
            [stream, round(world.data.time / world.control_dt)]
        )  # Asking twice gains nothing.
        for name in filter(spreads.__contains__, readings):
            readings[name] = (readings[name] + random.normal(size=len(readings[name])) * spreads[name]).tolist()

    scene.blur = blur
    files = {f"nominal/{name}.py": (Path(__file__).with_name("assets") / f"{name}.py").read_text() for name in modules}
    files["nominal/controller.py"] = _CONTROLLER.format(modules[0])
    return Goal(f"{text} The robot's readings are noisy.", stages, fouls, settle, files=files)
