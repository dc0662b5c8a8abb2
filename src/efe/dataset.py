"""`efe dataset`: trials as LeRobot datasets (format v3.0), with a file for each episode and camera."""

import asyncio
import json
import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from efe import cache, catalogue, pictures, results, workers
from efe.errors import EfeError, UsageError
from efe.sandbox import scratch
from efe.terminal import plain, progress, say
from efe_sim.record import Record, RecordError
from efe_sim.rules import Test
from efe_sim.world import Array

try:
    import pandas as pd
except ImportError:
    raise UsageError("`efe dataset` needs pandas and PyArrow: pip install '.[dataset]' in efe's repository") from None

_CHUNK = 1000  # Files in a folder.
_FILE = "chunk-{chunk_index:03d}/file-{file_index:03d}"
_DATA, _VIDEO = f"data/{_FILE}.parquet", f"videos/{{video_key}}/{_FILE}.mp4"
_COUNTERS = "frame_index", "episode_index", "index", "task_index"


@dataclass
class _Episode:
    trial: results.Trial
    robot: str
    goal: str
    fps: float
    columns: dict[str, Array]  # A row for each step: what was read before it, and then its action.
    names: list[str]  # Of the action's columns.
    stages: list[str]
    videos: dict[str, Path]
    colours: dict[str, list[list[float]]]  # For each video, each channel's mean and mean square.

    @property
    def kind(self) -> tuple[object, ...]:
        """Episodes can share a dataset only if they agree in this."""
        return self.robot, self.fps, *self.names, *self.videos, *((n, c.shape[1]) for n, c in self.columns.items())


def write(trials: Sequence[results.Trial], folder: Path, size: tuple[int, int]) -> dict[str, Any]:
    """One dataset in the folder or, if the episodes differ in robot or cameras, one in a subfolder for each kind."""
    if folder.exists() and any(folder.iterdir()):
        raise UsageError(f"{folder} is not empty; choose another folder with -o")
    kinds, skipped = defaultdict[object, list[_Episode]](list), []
    with progress("Episodes", len(trials)) as advance:
        for done, trial in enumerate(trials, 1):
            try:
                episode = _episode(trial, size)
                kinds[episode.kind].append(episode)
            except (EfeError, RecordError) as error:
                skipped.append(trial["path"])
                say(plain(f"Leaving out {trial['path']}: {error}"))
            advance(done, "")
    written = {}
    for number, episodes in enumerate(kinds.values(), 1):
        _dataset(place := folder / (f"{number}-{episodes[0].robot}" if len(kinds) > 1 else ""), episodes, size)
        written[str(place)] = len(episodes)
    return {"datasets": written, "skipped": skipped}


def _episode(trial: results.Trial, size: tuple[int, int]) -> _Episode:
    place, out = Path(trial["path"]), scratch.new()
    record = Record.read(path := results.record_path(place))
    test = Test.loads(json.dumps(record.header["test"]))  # A controller's record is of one of its cases.
    if (task := catalogue.one(test.task)).test(seed=test.seed).digest != test.digest:
        raise EfeError("its task has changed, so its joint readings cannot be taken again")
    if not record.blocks:
        raise EfeError("the robot never moved")
    shutil.copyfile(path, out / "record.efe")
    names = asyncio.run(workers.work(task.suite, "readings", test.dumps(), out))["columns"]
    pictures.run("footage", out, place.parent / results.SCENES, path, *map(str, size))
    colours = {
        f"observation.images.{camera}": each for camera, each in json.loads((out / "colours.json").read_text()).items()
    }
    with np.load(out / "readings.npz") as readings:
        main = [readings[name] for name in ("joint_pos", "gripper") if name in readings] or [*readings.values()]
        columns = {"observation.state": np.hstack(main)} | {f"observation.{name}": readings[name] for name in readings}
    columns["action"] = record.column("actions")
    rule, done = record.header["rule"], record.verdict["stages"]
    ends = {stage["name"]: done.get(stage["name"], np.inf) for stage in rule["stages"]}
    order = sorted(ends, key=ends.__getitem__)
    stages = [next((name for name in order if ends[name] > step), "") for step in range(len(columns["action"]))]
    videos = {key: out / f"{index}.mp4" for index, key in enumerate(colours)}
    fps = round(1 / record.header["control_dt"], 6)
    return _Episode(trial, task.robot, rule["goal"], fps, columns, names, stages, videos, colours)


def _dataset(folder: Path, episodes: Sequence[_Episode], size: tuple[int, int]) -> None:
    first, goals = episodes[0], {goal: index for index, goal in enumerate(dict.fromkeys(e.goal for e in episodes))}
    listed, total = [], 0

    def placed(pattern: str, **fields: object) -> Path:
        (path := folder / pattern.format(**fields)).parent.mkdir(parents=True, exist_ok=True)
        return path

    for index, episode in enumerate(episodes):
        length = len(episode.stages)
        frames, where = np.arange(length), dict(zip(("chunk_index", "file_index"), divmod(index, _CHUNK), strict=True))
        table = {
            name: list(c.astype(np.float32)) if c.shape[1] > 1 else c[:, 0].astype(np.float32)
            for name, c in episode.columns.items()
        }
        counters = dict(zip(_COUNTERS, (frames, index, total + frames, goals[episode.goal]), strict=True))
        times = {"stage": episode.stages, "timestamp": (frames / episode.fps).astype(np.float32)}
        pd.DataFrame(table | times | counters).to_parquet(placed(_DATA, **where), index=False)
        row = {"episode_index": index, "tasks": [episode.goal], "length": length}
        row |= {"dataset_from_index": total, "dataset_to_index": (total := total + length)}
        row |= {f"meta/episodes/{name}": 0 for name in where} | {f"data/{name}": at for name, at in where.items()}
        for key, video in episode.videos.items():
            shutil.move(video, placed(_VIDEO, video_key=key, **where))
            span = {"from_timestamp": 0.0, "to_timestamp": length / episode.fps}
            row |= {f"videos/{key}/{name}": value for name, value in (where | span).items()}
        listed.append(row | {f"efe/{name}": str(episode.trial[name]) for name in ("task", "seed", "agent", "status")})
    pd.DataFrame(listed).to_parquet(placed(f"meta/episodes/{_FILE}.parquet", chunk_index=0, file_index=0), index=False)
    pd.DataFrame({"task_index": goals.values()}, pd.Index(goals, name="task")).to_parquet(folder / "meta/tasks.parquet")

    def feature(dtype: str, *shape: int, names: Sequence[str] | None = None) -> dict[str, object]:
        return {"dtype": dtype, "shape": shape or (1,), "names": names}

    features = {name: feature("float32", column.shape[1]) for name, column in first.columns.items()}
    features["action"]["names"] = first.names
    features |= {key: feature("video", *size[::-1], 3, names=("height", "width", "channels")) for key in first.videos}
    features |= {"stage": feature("string"), "timestamp": feature("float32")} | dict.fromkeys(
        _COUNTERS, feature("int64")
    )
    info: dict[str, object] = {
        "codebase_version": "v3.0",
        "robot_type": first.robot,
        "fps": int(first.fps) if first.fps % 1 == 0 else first.fps,
    }
    info |= {"total_episodes": len(episodes), "total_frames": total, "total_tasks": len(goals), "chunks_size": _CHUNK}
    info |= {"splits": {"train": f"0:{len(episodes)}"}, "data_path": _DATA, "video_path": _VIDEO, "features": features}
    cache.write_json(folder / "meta/stats.json", _statistics(episodes))
    cache.write_json(folder / "meta/info.json", info)


def _statistics(episodes: Sequence[_Episode]) -> dict[str, object]:
    """What training normalises by."""
    lengths, found = [len(episode.stages) for episode in episodes], {}
    for name in episodes[0].columns:
        rows = np.vstack([episode.columns[name] for episode in episodes])
        found[name] = {"min": rows.min(0), "max": rows.max(0), "mean": rows.mean(0), "std": rows.std(0)}
        found[name] |= {f"q{share:02}": np.percentile(rows, share, axis=0) for share in (1, 10, 50, 90, 99)}
    for key in episodes[0].videos:
        mean, square = np.average([e.colours[key] for e in episodes], 0, lengths)[..., None, None]
        found[key] = {"min": 0 * mean, "max": 0 * mean + 1, "mean": mean, "std": np.sqrt(square - mean**2)}
    return {name: {k: v.tolist() for k, v in own.items()} | {"count": [sum(lengths)]} for name, own in found.items()}
