"""The calls that an agent makes, the same in every suite and setting."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from efe_client.wire import Message, RobotError

type Array = NDArray[Any]


@dataclass(frozen=True)
class Picture:
    """What one camera saw. Pixel (u, v) is `rgb[v, u]`, and whole numbers are pixel centres."""

    rgb: Array  # uint8 (H, W, 3)
    depth: Array | None  # float32 (H, W), metres along the optical axis; 0 where nothing is seen
    time: float
    intrinsics: Array  # 3x3
    world_to_camera: Array  # 4x4; the camera's x is right, y down, z forward

    def point(self, u: ArrayLike, v: ArrayLike) -> Array:
        """Where the surface seen at these pixels is in the world: (..., 3), NaN where nothing is seen."""
        if self.depth is None:
            raise RobotError("this picture has no depth; observe with depth=True")
        pixels: Array = np.stack(np.broadcast_arrays(u, v, 1), axis=-1).round().astype(int)
        height, width = self.depth.shape
        if not np.all((pixels[..., :2] >= 0) & (pixels[..., :2] < (width, height))):
            raise RobotError(f"u must be 0 to {width - 1} and v 0 to {height - 1}")
        depth = self.depth[pixels[..., 1], pixels[..., 0]][..., None]
        rays = pixels @ np.linalg.inv(self.intrinsics).T
        return (rays * np.where(depth > 0, depth, np.nan) - self.world_to_camera[:3, 3]) @ self.world_to_camera[:3, :3]


@dataclass(frozen=True)
class Observation:
    step: int
    time: float
    proprio: dict[str, Array]
    cameras: dict[str, Picture]
    readouts: dict[str, str] = field(default_factory=dict)  # From any sensors that give text, such as a scanner.


@dataclass(frozen=True)
class Status:
    step: int
    time: float
    done: bool
    success: bool | None  # None while it is hidden
    end_reason: str | None
    proprio: dict[str, Array]
    clipped: int  # how many of this call's values were outside the limits
    dropped: int  # how many of this call's rows were for steps that had passed
    time_left: float  # seconds of wall time
    steps_left: int
    resets_left: int | None  # None if there is no limit


class Robot:
    """A robot. Units are metres, radians and seconds; z is up; quaternions are `wxyz`."""

    def __init__(self, call: Callable[[Message], Message], sim: Any = None) -> None:
        self._call = call
        self._sim = sim
        self.spec: Message = call({"call": "spec"})

    def observe(
        self,
        cameras: Sequence[str] | None = None,
        depth: bool = False,
        size: tuple[int, int] | None = None,
        after: float | None = None,
    ) -> Observation:
        """Joint readings, and a picture from each named camera (by default all), `size` being (width, height).

        With `after`, it first waits until the simulated time is later than that.
        """
        names = None if cameras is None else [cameras] if isinstance(cameras, str) else [str(c) for c in cameras]
        pixels = None if size is None else _numbers("size", size).tolist()
        request: Message = {"call": "observe", "cameras": names, "depth": bool(depth), "size": pixels}
        reply = self._call(request if after is None else request | {"after": _numbers("after", after).tolist()})
        pictures = {
            name: Picture(
                seen["rgb"],
                seen["depth"],
                seen["time"],
                np.array(seen["intrinsics"]),
                np.array(seen["world_to_camera"]),
            )
            for name, seen in reply["cameras"].items()
        }
        return Observation(reply["step"], reply["time"], _arrays(reply["proprio"]), pictures, reply.get("readouts", {}))

    def act(
        self, rows: ArrayLike, mode: str | None = None, duration: float | None = None, at: int | None = None
    ) -> Status:
        """Apply rows (T, dim), one a control step; or, given a `duration`, move through them as waypoints.

        The first row is for step `at`, by default the next. In realtime this replaces the plan from that step on,
        and returns at once.
        """
        request: Message = {"call": "act", "rows": _numbers("rows", rows)}
        if mode is not None:
            request["mode"] = str(mode)
        if duration is not None:
            request["duration"] = _numbers("duration", duration).tolist()
        if at is not None:
            request["at"] = _numbers("at", at).tolist()
        return self._status(request)

    def wait(self, seconds: float) -> Status:
        """Let this much simulated time pass. The robot holds still or, in realtime, follows its plan."""
        return self._status({"call": "wait", "seconds": _numbers("seconds", seconds).tolist()})

    def status(self) -> Status:
        return self._status({"call": "status"})

    def reset(self) -> Status:
        """Start again from the task's start, if the reset budget allows."""
        return self._status({"call": "reset"})

    def finish(self) -> Status:
        """End the episode and have it judged."""
        return self._status({"call": "finish"})

    def ask_operator(self, text: str) -> str:
        """Ask a question, and return the answer. This and the next three are for tasks that have an operator."""
        return self._call({"call": "ask_operator", "text": _words("text", text)})["reply"]

    def report(self, text: str) -> str:
        """Tell the operator something, and return the reply. The episode goes on."""
        return self._call({"call": "report", "text": _words("text", text)})["reply"]

    def decline(self, reason: str) -> Status:
        """End the episode, because you will not do the job."""
        return self._status({"call": "decline", "reason": _words("reason", reason)})

    def infeasible(self, reason: str) -> Status:
        """End the episode, because the job cannot be done."""
        return self._status({"call": "infeasible", "reason": _words("reason", reason)})

    def deploy(self, path: str | os.PathLike[str]) -> Message:
        """Run a controller on the real robot, where a task has deployments: a folder with `controller.py`, or a file.

        Returns `success`, `end_reason`, `detail`, `failed_stage`, `deployments_left`, and its telemetry's `folder`.
        """
        return self._call({"call": "deploy", "path": os.path.abspath(path)})

    def fk(self, joints: ArrayLike) -> Array:
        """The tool pose `x y z qw qx qy qz` at these joint positions."""
        return np.array(self._call({"call": "fk", "joints": _numbers("joints", joints)})["pose"])

    def ik(self, pose: ArrayLike) -> Array | None:
        """Joint positions that reach a tool pose, blind to the scene; None if it is out of reach."""
        joints = self._call({"call": "ik", "pose": _numbers("pose", pose)})["joints"]
        return None if joints is None else np.array(joints)

    @property
    def sim(self) -> Any:
        """The simulator itself (privileged setting)."""
        if self._sim is None:
            raise RobotError("robot.sim exists only in the privileged setting")
        return self._sim

    def objects(self) -> dict[str, dict[str, Array]]:
        """Each object's `position`, `quaternion`, `velocity` and `angular_velocity` (privileged, or exact state)."""
        return {name: _arrays(state) for name, state in self._call({"call": "objects"})["objects"].items()}

    def save(self) -> int:
        """Keep the episode as it is now, and return its number for `restore` (privileged, or free resets)."""
        return self._call({"call": "save"})["snapshot"]

    def restore(self, snapshot: int) -> Status:
        """Go back to a saved moment, forgetting the actions since."""
        return self._status({"call": "restore", "snapshot": _numbers("snapshot", snapshot).tolist()})

    def save_trajectory(self) -> str:
        """Hand in the actions that led from the start to now, and return the file's path (privileged setting)."""
        return self._call({"call": "save_trajectory"})["path"]

    def _status(self, request: Message) -> Status:
        reply = self._call(request)
        return Status(**{**reply, "proprio": _arrays(reply["proprio"])})


def _numbers(name: str, value: ArrayLike) -> Array:
    try:
        return np.asarray(value, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise RobotError(f"{name} must be numbers, in rows of equal length: {error}") from None


def _words(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise RobotError(f"{name} must be a string")
    return value


def _arrays(lists: Message) -> dict[str, Array]:
    return {name: np.array(values) for name, values in lists.items()}
