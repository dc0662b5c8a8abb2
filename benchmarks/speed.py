"""Speed, each figure beside a baseline from the same run. docs/benchmarks.md says what each one times."""

import argparse
import asyncio
import json
import statistics
import sys
import tempfile
from fnmatch import fnmatch
from pathlib import Path

import numpy as np
from figures import EFE, figure, seconds, show
from inside.upstreams import UPSTREAMS
from PIL import Image
from skimage.metrics import structural_similarity

from efe import catalogue, runtimes, toolbox, workers
from efe.sandbox import roles
from efe.sandbox.box import Sandbox
from efe.sandbox.mounts import Mount
from efe.terminal import say

INSIDE = Mount(Path(__file__).with_name("inside"), Path("/benchmarks"))
BATCH = ["pick-place", "push", "door-open", "hammer", "drawer-open", "window-open"]
PEER = ["robouse==0.6.1", "pyyaml==6.0.5", "imageio-ffmpeg==0.8.0"]


def run_in(box, out, *command):
    async def run():
        async with box:
            return await box.capture(["python", *command], {"MUJOCO_GL": "egl", "PYTHONPATH": str(INSIDE.target)})

    if (output := asyncio.run(run())).code:
        sys.exit(output.stdout + output.stderr)
    return json.loads((out / "figures.json").read_text())


# How many times faster than real time our own suites must run, judging included. The first match counts.
PACES = {"puzzles/*-cloth*": 0.5, "puzzles/*-knot*": 0.5, "puzzles/thread-*": 0.5}
PACES |= {f"{suite}/*": 3 for suite in ("puzzles", "assembly", "dexterity")}
PACES |= {f"{suite}/*": 10 for suite in ("household", "painting", "spatial")}


def simulator(measure, task, out):
    if task.suite.runtime.name != "kit" and task.suite.name not in UPSTREAMS:
        sys.exit(f"{task.suite.name} has no line in {INSIDE.source / 'upstreams.py'}")
    test = asyncio.run(workers.prepare(task, task.test("standard"))).test
    box = roles.sandbox(roles.Role.TRUSTED, task.suite, INSIDE, Mount(out, Path("/out"), True))
    return run_in(box, out, "/benchmarks/simulator.py", measure, test.dumps())


def peer(out, *words):
    site = runtimes.Runtime("robouse", [*runtimes.get("metaworld").pins, *PEER], []).folder() / "site"
    env = {
        "PATH": f"{toolbox.INSIDE}/base/bin:/usr/bin:/bin",
        "HOME": "/tmp",
        **toolbox.graphics(toolbox.INSIDE / "base"),
    }
    box = Sandbox([Mount(site, toolbox.INSIDE / "site"), INSIDE, Mount(out, Path("/out"), True)], env)
    return run_in(box, out, "/benchmarks/peer.py", *words)


def has_only_ratios(task):
    """Ports are held to ratios against upstream. Meta-World is also held to the targets of our own suites."""
    return task.suite.name in UPSTREAMS.keys() - {"metaworld"}


def pictures(task, out):
    found = simulator("pictures", task, out)
    ours, stock = np.load(out / "ours.npy"), np.load(out / "stock.npy")
    Image.fromarray(np.hstack([ours, stock])).save(out / f"{task.suite.name}-ours-and-stock.png")
    if has_only_ratios(task):
        against = "upstream's picture" if UPSTREAMS[task.suite.name].picture else "mujoco.Renderer, colour alone"
        yield figure("640x480 RGB-D, CPU", found["ours"], "ms", found["stock"], against, "ratio <= 0.333")
    else:
        most = 0.25 if task.suite.name == "metaworld" else 0.167
        yield figure("640x480 RGB-D, CPU", found["ours"], "ms", found["stock"], "mujoco.Renderer", f"ratio <= {most}")
        yield figure("its SSIM", float(structural_similarity(ours, stock, channel_axis=2)), "", target=">= 0.95")
    if task.id == "metaworld/pick-place":
        yield figure("320x320 PNG, wall", found["small"], "ms", peer(out, "picture"), "robouse", "ratio <= 0.333")
    yield figure("simulator's peak memory", found["megabytes"], "MB", target="" if has_only_ratios(task) else "<= 500")


def physics(task, out):
    found = simulator("physics", task, out)
    rows, chunk = found["rows"], f"{found['rows']}-row chunk, CPU"
    own, name = (found["upstream"], "env.step") if "upstream" in found else (found["bare"], "mj_step")
    most = "<= 0.3" if task.suite.name == "metaworld" else ""
    yield figure(f"`act` over {name}, CPU a call", (found["calls"] - own) / rows, "ms", target=most)
    yield figure(chunk, found["chunk"], "ms", own, name, "ratio <= 1.3" if "upstream" in found else "")
    if "upstream" in found and "bare" in found:
        yield figure("`act` over mj_step, CPU a call", (found["calls"] - found["bare"]) / rows, "ms")
        yield figure(chunk, found["chunk"], "ms", found["bare"], "mj_step")
    yield figure("faster than real time", 1000 * rows * found["dt"] / found["chunk"], "times", target=pace(task))


def moving(task, out):
    found = simulator("moving", task, out)
    first, second = found["halves"]
    yield figure("faster than real time, in motion", found["seconds"] / (first + second), "times", target=pace(task))
    yield figure("the second half's CPU", second, "s", first, "the first half")


def pace(task):
    return next((f">= {times}" for pattern, times in PACES.items() if fnmatch(task.id, pattern)), "")


def ready(task, out):
    found = simulator("ready", task, out)
    yield figure("scene ready", found["built"], "s")
    yield figure("scene ready, every camera drawn", found["drawn"], "s")
    yield figure("`robot status`", found["robot"], "ms", found["python"], "an empty Python")


def long(task, out):
    usual, longer = simulator("long_episode", task, out).values()
    measures = [("CPU", "s", 11.5), ("record", "MB", 10.5), ("service's peak memory", "MB", 1.02)]
    for (name, unit, most), ours, baseline in zip(measures, longer, usual, strict=True):
        yield figure(f"ten horizons: {name}", ours, unit, baseline, "one horizon", f"ratio <= {most}")


def trials(task, out):
    run = [*EFE, "run", *(f"metaworld/{name}" for name in BATCH), "-a", "oracle", "--setting", "standard", "-n", "1"]
    _, warm = (seconds([*run, "-o", tempfile.mkdtemp(dir=out)]) / len(BATCH) for _ in range(2))
    yield figure("reference trial", warm, "s", target="<= 2")
    yield figure("reference trial", warm, "s", peer(out, "trials", *BATCH), "robouse", "ratio <= 0.5")


def commands(task, out):
    def median(command):
        return statistics.median(seconds(command) for _ in range(7))

    python = median([sys.executable, "-c", ""])
    for word in ("list", "--help"):
        yield figure(f"`efe {word}`", median([*EFE, word]), "s", python, "an empty Python", "<= 0.3")


def main():
    for_any_suite = {measure.__name__: measure for measure in (pictures, physics, ready, long)}
    measures = for_any_suite | {"moving": moving, "trials": trials, "commands": commands}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", nargs="?", help="a task, or a suite for its first; by default metaworld/pick-place")
    parser.add_argument("--only", nargs="+", choices=measures)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the pictures and jobs here")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    task, figures = catalogue.select([arguments.task or "metaworld/pick-place"])[0], []
    with tempfile.TemporaryDirectory() as temporary:
        (out := arguments.keep or Path(temporary)).mkdir(parents=True, exist_ok=True)
        for name in arguments.only or (for_any_suite if arguments.task else measures):
            say(f"Measuring {name} ...")
            figures += measures[name](task, out)
    return show(figures, arguments.json)


if __name__ == "__main__":
    sys.exit(main())
