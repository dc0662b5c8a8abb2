"""The robot's side of the client's calls, the same behind a socket and in a privileged agent's own process."""

import inspect
import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from efe_client import RobotError
from efe_client.wire import Message
from efe_sim import arguments, waypoints
from efe_sim.cameras import PICTURE_SIDES, Cameras, Shots
from efe_sim.conduct.calls import Operator
from efe_sim.episode import Episode
from efe_sim.render.store import Store
from efe_sim.rules import TRAJECTORY_FILE
from efe_sim.world import Array, Row

CONVENTIONS = "metres, radians, seconds; z up; quaternions wxyz; camera axes x right, y down, z forward"
NOT_BEGUN = "the robot is off until the agent's time starts"
MAX_SNAPSHOTS = 10_000
MAX_SNAPSHOT_BYTES = 256 << 20
MAX_UNDONE_STEPS = 1_000_000  # By resets and restores, where the record keeps them all.
_LONGEST_MOVE = 86_400
_LAST_STEP = 10**9


class Session:
    def __init__(self, episode: Episode, store: Store | None = None) -> None:
        self.episode, self.world, self.rules = episode, episode.world, episode.rules
        self.cameras = Cameras(episode.world, store or Store(None))
        self._resets_left, self._undone = self.rules.resets, 0
        self._began = time.monotonic()
        calls: list[Callable[..., Message]] = [self.spec, self.observe, self.act, self.wait, self.status]
        calls += [self.reset, self.finish, self.fk, self.ik]
        calls += [self.objects] if self.rules.exact_state else []
        calls += [self.save, self.restore] if self.rules.snapshots else []
        calls += [self.save_trajectory] if self.rules.setting == "privileged" else []
        conduct = episode.goal.conduct
        self._operator = operator = conduct and Operator(episode, conduct, self.status)
        calls += [operator.ask_operator, operator.report, operator.decline, operator.infeasible] if operator else []
        self._calls = {call.__name__: (call, list(inspect.signature(call).parameters)) for call in calls}

    def grant(self, call: Callable[..., Message]) -> None:
        """One more call."""
        self._calls[call.__name__] = call, list(inspect.signature(call).parameters)

    def begin(self, deadline: float) -> None:
        """Start the agent's clock. `deadline` is on the monotonic clock."""
        self._began, self.episode.deadline = time.monotonic(), deadline

    def handle(self, request: Message) -> Message:
        """Answer one call, and log it. Raises RobotError, having moved nothing, if it is refused."""
        given = dict(request)
        entry: Message = {"wall": time.monotonic() - self._began, "step": self.episode.step}
        try:
            entry["call"] = arguments.choice("call", given.pop("call", None), self._calls)
            call, options = self._calls[entry["call"]]
            for option in given:
                arguments.choice("option", option, options)
            if time.monotonic() >= self.episode.deadline:
                self.episode.finish("time_up")
            reply = call(**given)
            entry |= {name: given[name] for name in ("mode", "duration", "at", "text", "reason") if name in given}
            if "cameras" in reply and entry["call"] != "spec":
                entry["pictures"] = {name: seen["size"] for name, seen in reply["cameras"].items()}
            entry["until"] = reply.get("step")
            return reply
        except RobotError as error:
            entry["refused"] = str(error)
            raise
        finally:
            until = entry.pop("until", None)
            self.episode.log("call", **entry, until=self.episode.step if until is None else until)

    def spec(self) -> Message:
        world, privileged = self.world, self.rules.setting == "privileged"
        modes = {
            name: {"about": mode.about, "dim": len(mode.columns)}
            | {field: list(getattr(mode, field)) for field in ("columns", "units", "low", "high")}
            for name, mode in world.modes.items()
        }
        cameras = {
            name: {"about": camera.about, "size": list(camera.size), "intrinsics": camera.intrinsics().tolist()}
            for name, camera in world.cameras.items()
        }
        return {
            "robot": {name: fact for name, fact in world.sheet.items() if name != "sim" or privileged},
            "setting": self.rules.setting,
            "slowdown": self.rules.slowdown if self.rules.setting == "realtime" else None,
            "control_dt": world.control_dt,
            "default_mode": world.default_mode,
            "base_mode": world.base_mode,
            "modes": modes,
            "cameras": cameras,
            "limits": {"rows_per_call": arguments.MAX_ROWS, "picture_sides": list(PICTURE_SIDES)},
            "budgets": {"steps": self.episode.horizon, "minutes": self.rules.minutes, "resets": self.rules.resets},
            "conventions": CONVENTIONS,
        }

    def observe(
        self, cameras: Any = None, depth: Any = False, size: Any = None, as_files: Any = False, after: Any = None
    ) -> Message:
        shots = self.cameras.check({"cameras": cameras, "depth": depth, "size": size, "as_files": as_files})
        if after is not None:
            moment = arguments.number("after", after, -_LONGEST_MOVE, _LONGEST_MOVE)
            self._pass(math.floor(moment / self.world.control_dt + 1e-6) + 1 - self.episode.step, start=False)
        return self._observation(shots)

    def act(
        self, rows: Any = (), mode: Any = None, duration: Any = None, at: Any = None, observe: Any = None
    ) -> Message:
        name = arguments.choice("mode", self.world.default_mode if mode is None else mode, self.world.modes)
        inside, clipped = arguments.rows(rows, name, self.world.modes[name])
        shots = None if observe is None else self.cameras.check(observe)
        if at is not None and (at := arguments.number("at", at, 0, _LAST_STEP)) % 1:
            raise RobotError("at must be a whole number of steps")
        at = None if at is None else int(at)
        if duration is not None:
            seconds = arguments.number("duration", duration, 0, _LONGEST_MOVE)
            start, dt = self._row_before(at, name), self.world.control_dt
            inside = waypoints.expand(self.world.modes[name], inside, seconds, dt, self.episode.horizon, start)
        dropped = self._run(inside, name, at)
        return self._seen(shots) | {"clipped": clipped, "dropped": dropped}

    def wait(self, seconds: Any = None, observe: Any = None) -> Message:
        steps = math.ceil(arguments.number("seconds", seconds, 0, _LONGEST_MOVE) / self.world.control_dt - 1e-9)
        shots = None if observe is None else self.cameras.check(observe)
        self._pass(steps)
        return self._seen(shots)

    def status(self) -> Message:
        episode = self.episode
        return {
            "step": episode.step,
            "time": self._time,
            "done": episode.end_reason is not None,
            "success": None if self.rules.hide_success else episode.success,
            "end_reason": episode.end_reason,
            "proprio": self.world.proprio(),
            "clipped": 0,
            "dropped": 0,
            "time_left": max(min(episode.deadline - time.monotonic(), self.rules.minutes * 60), 0.0),
            "steps_left": max(episode.horizon - episode.step, 0),
            "resets_left": self._resets_left,
        }

    def reset(self) -> Message:
        self._refuse_if_time_is_up()
        if self._resets_left == 0:
            raise RobotError(f"no resets are left (this test allows {self.rules.resets})")
        self._go_back(self.episode.reset)
        if self._resets_left is not None:
            self._resets_left -= 1
        return self.status()

    def finish(self) -> Message:
        self.episode.finish("finished")
        return self.status()

    def fk(self, joints: Any = ()) -> Message:
        return {"pose": self.world.fk(arguments.numbers("joints", joints)).tolist()}

    def ik(self, pose: Any = ()) -> Message:
        joints = self.world.ik(arguments.numbers("pose", pose))
        return {"joints": None if joints is None else joints.tolist()}

    def objects(self) -> Message:
        withheld = () if self.rules.setting == "privileged" else self.world.markers
        return {"objects": {name: state for name, state in self.world.objects().items() if name not in withheld}}

    def save(self) -> Message:
        if self.episode.saved >= (most := min(MAX_SNAPSHOTS, MAX_SNAPSHOT_BYTES // self.episode.snapshot_bytes)):
            raise RobotError(f"at most {most} snapshots can be kept")
        return {"snapshot": self.episode.save()}

    def restore(self, snapshot: Any = None) -> Message:
        self._refuse_if_time_is_up()
        if not isinstance(snapshot, int | float) or snapshot not in range(1, self.episode.saved + 1):
            raise RobotError(f"restore takes a number that save returned; {self.episode.saved} have been saved")
        self._go_back(lambda: self.episode.restore(int(snapshot)))
        return self.status()

    def save_trajectory(self) -> Message:
        TRAJECTORY_FILE.parent.mkdir(parents=True, exist_ok=True)
        partial = TRAJECTORY_FILE.with_suffix(".partial.npz")  # The deadline must not cut a good file in half.
        np.savez(partial, actions=self.episode.trajectory())
        partial.replace(TRAJECTORY_FILE)
        return {"path": str(TRAJECTORY_FILE), "rows": len(self.episode.actions), "success": self.status()["success"]}

    @property
    def _time(self) -> float:
        return self.episode.step * self.world.control_dt

    def _seen(self, shots: Shots | None) -> Message:
        """The status, with pictures if any were asked for."""
        seen = self._observation(shots) if shots else {}
        return self.status() | {name: seen[name] for name in ("cameras", "readouts") if name in seen}

    def _go_back(self, move: Callable[[], None]) -> None:
        if self._undone >= MAX_UNDONE_STEPS and self.rules.setting != "privileged":
            raise RobotError(f"resets and restores may undo {MAX_UNDONE_STEPS} steps in all; this episode is the last")
        before = self.episode.step
        move()
        self._undone += max(before - self.episode.step, 0)

    def _refuse_if_time_is_up(self) -> None:
        if time.monotonic() >= self.episode.deadline:
            raise RobotError("the time is up")

    # What follows is all that differs in realtime.

    def _run(self, rows: Array, mode: str, at: int | None) -> int:
        """Apply rows from a step on, and return how many came too late."""
        late = 0 if at is None else self.episode.step - at
        self._pass(-late)
        self.episode.apply(rows[max(late, 0) :].tolist(), mode)
        return min(max(late, 0), len(rows))

    def _row_before(self, at: int | None, mode: str) -> Row | None:
        """Where a move that begins at a step sets out from, if not from where the robot is."""
        return None

    def _pass(self, steps: int, start: bool = True) -> None:
        """Let steps go by. `start` says whether this starts a clock that is paused."""
        self.episode.wait(steps)

    def _observation(self, shots: Shots) -> Message:
        now = {"step": self.episode.step, "time": self._time, "proprio": self.world.proprio()}
        now |= self._operator.witness(shots) if self._operator else {}
        return now | {"cameras": self.cameras.take(shots, self._time)}
