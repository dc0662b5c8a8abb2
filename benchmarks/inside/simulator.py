"""Runs in a suite's runtime: the real service over its socket, and the stock simulator beside it."""

import json
import os
import re
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from upstreams import SIZE, UPSTREAMS, stock_renderer

from efe_client import connect
from efe_client.link import SOCKET, Link
from efe_sealed import reference
from efe_sim import task
from efe_sim.control import CONTROL_SOCKET
from efe_sim.rules import RECORD_FILE, TEST_FILE, Test

TEST = Test.loads(sys.argv[2])
SUITE = TEST.task.partition("/")[0]
UPSTREAM = UPSTREAMS.get(SUITE)


class Service:
    def __init__(self, process):
        self.process, self.robot = process, connect()

    def cpu(self):
        """Of the service and of this process together, every thread counted."""
        return time.clock_gettime((~self.process.pid << 3) | 2) + time.process_time()

    def megabytes(self):
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1]) / 1024


@contextmanager
def service():
    for path in (TEST_FILE, RECORD_FILE, Path(SOCKET)):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
    TEST_FILE.write_text(replace(TEST, rules=replace(TEST.rules, horizon=86_400, resets=None)).dumps())
    env = os.environ | {"MUJOCO_GL": "disable"}
    with subprocess.Popen([sys.executable, "-m", "efe_sim.service"], stdout=subprocess.PIPE, env=env) as process:
        try:
            process.stdout.readline()
            Link(CONTROL_SOCKET).call({"call": "begin"})
            yield Service(process)
        finally:
            process.kill()


def median_ms(work, clock, times=9, between=lambda: None):
    taken = []
    for _ in range(times + 1):
        between()
        began = clock()
        work()
        taken.append(clock() - began)
    return 1000 * statistics.median(taken[1:])


def build():
    return task.load(TEST.task, TEST.module).build(TEST.seed)[0]


def pictures():
    world = build()
    name, camera = next(iter(world.cameras.items()))
    with service() as live:
        robot = live.robot
        np.save("/out/ours.npy", robot.observe([name], size=SIZE).cameras[name].rgb)

        def move():  # So that nothing drawn for one picture serves the next.
            robot.wait(world.control_dt)

        small = {"call": "observe", "cameras": [name], "size": [320, 320], "as_files": True}
        link = Link()
        found = {
            "ours": median_ms(lambda: robot.observe([name], True, SIZE), live.cpu, 21, move),
            "small": median_ms(lambda: link.call(small), time.perf_counter, 21, move),
        }
        robot.observe(depth=True)
        found["megabytes"] = live.megabytes()
    if not UPSTREAM or SUITE == "metaworld":
        draw = stock_renderer(world, camera)
    elif UPSTREAM.picture:
        draw = UPSTREAM.picture(world)
    else:
        draw = stock_renderer(world, camera, UPSTREAM.groups, depth=False)
    np.save("/out/stock.npy", draw())
    return found | {"stock": median_ms(draw, time.process_time, 5)}


def physics():
    world = build()
    rows, start = np.tile(world.hold(), (UPSTREAM.rows if UPSTREAM else 500, 1)), world.save()
    found = {"rows": len(rows), "dt": world.control_dt}

    def own_ms(step):
        return median_ms(lambda: [step(row) for row in rows], time.process_time, 3, lambda: world.restore(start))

    if mujoco := sys.modules.get("mujoco"):
        substeps = round(world.control_dt / world.model.opt.timestep)
        found["bare"] = own_ms(lambda _: mujoco.mj_step(world.model, world.data, substeps))
    if UPSTREAM:
        found["upstream"] = own_ms(UPSTREAM.step(world))
    with service() as live:
        act, reset = live.robot.act, live.robot.reset
        found["chunk"] = median_ms(lambda: act(rows, world.base_mode), live.cpu, 3, reset)
        assert live.robot.status().step == len(rows), "the episode ended early; give the port fewer `rows`"
        found["calls"] = median_ms(lambda: [act(row, world.base_mode) for row in rows], live.cpu, 3, reset)
    return found


def moving():
    """The reference's actions, in two halves."""
    episode = reference.run(TEST)
    with service() as live:
        spent = []
        for rows in np.array_split(episode.trajectory()[:-1], 2):
            began = live.cpu()
            live.robot.act(rows, episode.world.base_mode)
            spent.append(live.cpu() - began)
    return {"seconds": episode.step * episode.world.control_dt, "halves": spent}


def ready():
    began = time.perf_counter()
    with service() as live:
        found = {"built": time.perf_counter() - began}
        live.robot.observe(depth=True)
        found["drawn"] = time.perf_counter() - began
        status = subprocess.DEVNULL
        found["robot"] = median_ms(lambda: subprocess.run(["robot", "status"], stdout=status), time.perf_counter)
    found["python"] = median_ms(lambda: subprocess.run([sys.executable, "-c", ""]), time.perf_counter)
    return found


def long_episode():
    world, found = build(), {}
    rows = np.tile(world.hold(), (10, 1))
    for times in (1, 10):
        with service() as live:
            began = live.cpu()
            for _ in range(times * round(TEST.rules.horizon / world.control_dt / len(rows))):
                assert not live.robot.act(rows, world.base_mode).done
            found[times] = [live.cpu() - began, RECORD_FILE.stat().st_size / 2**20, live.megabytes()]
    return found


if __name__ == "__main__":
    Path("/out/figures.json").write_text(json.dumps(globals()[sys.argv[1]]()))
    os._exit(0)  # mujoco.Renderer's clean-up is noisy at exit.
