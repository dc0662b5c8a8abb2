"""Grades a trial on a world of its own: `python -m efe_sim.verifier`, in the verifier's sandbox."""

import io
import json
from pathlib import Path

import numpy as np

from efe_client.wire import Message
from efe_sim import trajectory
from efe_sim.episode import Episode, StartError
from efe_sim.record import Record, RecordError
from efe_sim.rules import RECORD_FILE, TEST_FILE, TRAJECTORY_FILE, Test

OUTPUT = Path("/logs/verifier")


class VoidError(Exception):
    """No score can be given, through no fault of the agent's."""


def grade_trajectory(test: Test, answer: Path, record: Path) -> Message:
    """Run a handed-in trajectory, and write the record of that run."""
    with record.open("wb") as file:
        episode = Episode.of(test, file)
        mode = episode.world.modes[episode.world.base_mode]
        try:
            actions = trajectory.read(answer, len(mode.columns), episode.horizon)
        except trajectory.NoAnswerError as error:
            episode.finish("no_answer", str(error))
        except trajectory.BadFileError as error:
            episode.finish("bad_file", str(error))
        else:
            episode.apply(np.clip(actions, mode.low, mode.high).tolist())
            episode.finish("last_row")
        episode.log("seal")
    return Record.read(record).verdict


def grade_record(test: Test, live: Record) -> Message:
    """Run a live episode's actions again. Its verdict stands only if every state comes out the same."""
    if not live.sealed or live.end is None:
        raise VoidError("the simulator stopped before it sealed its record")
    episode = Episode.of(test, file := io.BytesIO())
    actions = live.column("actions")
    episode.apply(actions[: live.stop["step"] if live.stop else len(actions)].tolist())
    episode.finish(live.stop["reason"] if live.stop else live.end["reason"])
    again = Record.load(file)

    ours, theirs = again.column("states"), live.column("states")
    differing = (step for step, (a, b) in enumerate(zip(ours, theirs, strict=False), 1) if a.tobytes() != b.tobytes())
    if step := next(differing, 0 if len(ours) == len(theirs) else min(len(ours), len(theirs)) + 1):
        raise VoidError(f"the replay differs from the live episode, first at step {step}")
    again.pace, again.talk = live.pace, live.talk
    return again.verdict


def main() -> None:
    test = Test.loads(TEST_FILE.read_text())
    try:
        if test.rules.setting == "privileged":
            verdict = grade_trajectory(test, TRAJECTORY_FILE, OUTPUT / RECORD_FILE.name)
        elif RECORD_FILE.exists():
            verdict = grade_record(test, Record.read(RECORD_FILE))
        else:
            raise VoidError("the simulator left no record")
    except (VoidError, StartError, RecordError) as error:
        verdict = {"reward": None, "end_reason": "verifier_error", "detail": str(error)}
    (OUTPUT / "verdict.json").write_text(json.dumps(verdict, indent=1))
    if verdict["reward"] is not None:
        (OUTPUT / "reward.txt").write_text(str(verdict["reward"]))


if __name__ == "__main__":
    main()
