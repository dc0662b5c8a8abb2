import json
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pandas as pd
import pytest

from efe import results
from efe_sim.record import Record


def test_a_privileged_agent_has_a_gymnasium_environment_that_rewards_a_solution(efe):
    script = """
        import numpy as np
        from gymnasium.utils.env_checker import check_env
        from efe_client import connect
        from efe_sim import gym
        from efe_sim.suites.metaworld.tasks import MARKER

        check_env(env := gym.Env(), skip_render_check=True)
        robot = connect()
        robot.act([[*robot.objects()[MARKER]["position"], 1]], duration=2)
        robot.wait(2)
        robot.save_trajectory()
        env.reset()
        steps = [env.step(row) for row in np.load("output/trajectory.npz")["actions"]]
        print(sum(step[1] for step in steps) > 1, steps[-1][2], gym.batch(2).reset()[0].shape[0])
    """
    trial = efe.sit(script, task="metaworld/reach", setting="privileged")
    assert (trial["printed"], trial["status"]) == ("True True 2", "solved"), trial["errors"]


def test_solved_trials_become_a_dataset_that_lines_up_with_their_records(efe):
    trials = efe.json("run", "metaworld/reach", "-a", "oracle", "--seeds", "1-2", "-o", "job")["trials"]
    assert sorted(trial["seed"] for trial in trials) == [1, 2]
    assert efe.json("dataset", "job", "--solved", "-o", "out", "--size", "64x48")["datasets"] == {"out": 2}
    out = efe.folder / "out"
    info, listed = json.loads((out / "meta/info.json").read_text()), pd.read_parquet(out / "meta/episodes")
    frames = pd.read_parquet(out / "data/chunk-000/file-001.parquet")
    trial = next(trial for trial in trials if str(trial["seed"]) == listed["efe/seed"][1])
    record = Record.read(results.record_path(efe.folder / trial["path"]))
    assert np.allclose(np.stack(frames["action"]), record.column("actions"))
    assert frames["index"].iloc[-1] + 1 == info["total_frames"]
    stage, done = next(iter(record.verdict["stages"].items()))
    assert frames["stage"].tolist().count(stage) == done
    for video in (out / "videos").glob("*/chunk-000/file-001.mp4"):
        assert imageio_ffmpeg.count_frames_and_secs(video)[0] == len(frames)
    assert "not empty" in efe("dataset", "job", "-o", "out", status=2).stderr


@pytest.mark.skipif(Path("/dev/nvidiactl").exists(), reason="this machine has a GPU")
def test_a_gpu_that_is_not_there_is_named_before_any_trial(efe):
    assert "NVIDIA" in efe("run", "metaworld/reach", "-a", "nop", "--gpu", "-o", "job", status=2).stderr
    assert not list((efe.folder / "job").glob("*__seed*"))
