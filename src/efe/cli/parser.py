"""The command line's grammar."""

import argparse
import math
import os
import re
from functools import partial
from pathlib import Path
from typing import NoReturn

from efe import __version__
from efe.errors import UsageError
from efe_sim.rules import ABLATIONS, SETTINGS

NAMING_TASKS = ("run", "try", "list", "show", "check", "regrade", "export", "dataset", "rehearse", "test")
_MOST_SEEDS = 10_000


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")


def parse(words: list[str]) -> argparse.Namespace:
    top = _Parser(prog="efe", description="An exam for coding agents that control robots.", allow_abbrev=False)
    top.add_argument("--version", action="version", version=f"efe {__version__}")
    commands = top.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, handler: str, about: str) -> argparse.ArgumentParser:
        parser = commands.add_parser(name, help=about, description=about.capitalize() + ".", allow_abbrev=False)
        parser.set_defaults(handler=handler)
        parser.add_argument("--json", action="store_true", help="print data alone")
        if name in (*NAMING_TASKS, "doctor") and name != "list":
            parser.add_argument("--env", choices=("local", "docker"), help="what sandboxes are made of; or set EFE_ENV")
        if name in NAMING_TASKS:
            parser.add_argument(
                "--suite-dir", action="append", default=[], type=Path, metavar="DIR", help="a suite of your own"
            )
        return parser

    def patterns(parser: argparse.ArgumentParser) -> None:
        parser.add_argument("patterns", nargs="*", metavar="PATTERN", help="a suite, a task, or a glob over task ids")

    def ablations(parser: argparse.ArgumentParser) -> None:
        group = parser.add_argument_group("ablations, for the standard and realtime settings")
        abouts = ("the agent may ask for objects' poses", "unlimited resets, and snapshots", "success is not announced")
        for name, about in zip(ABLATIONS, abouts, strict=True):
            group.add_argument(f"--{name}", dest="ablations", action="append_const", const=name, default=[], help=about)

    def one_test(parser: argparse.ArgumentParser) -> None:
        ablations(parser)
        parser.add_argument("task", metavar="TASK")
        parser.add_argument("--setting", choices=SETTINGS, help="by default the task's own")
        parser.add_argument("--seed", type=_one_seed, default=0, metavar="N", help="or `random`, for 128 random bits")

    def job(parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--gpu", action="store_true", help="give the agent the NVIDIA GPUs, and draw on one")
        parser.add_argument("--minutes", type=_minutes, metavar="M", help="another limit on the agent's wall time")
        parser.add_argument(
            "-o", "--output", type=Path, metavar="DIR", help="the job's folder; by default under ./jobs"
        )

    run = command("run", "run:run", "have an agent sit tests; the same command again resumes the job")
    patterns(run)
    run.add_argument(
        "--all", action="store_true", help="every task, optional suites too; with no pattern the core set is run"
    )
    run.add_argument("--quick", action="store_true", help="20 tasks of the core set, for a first look")
    run.add_argument(
        "-a",
        "--agent",
        metavar="HARNESS",
        help="codex, claude-code, gemini-cli, mini-swe-agent; or oracle, nop, sensor, obey, decline",
    )
    run.add_argument("-m", "--model", metavar="PROVIDER/MODEL")
    run.add_argument("--effort", metavar="E", help="the model's reasoning effort, as the harness names it")
    run.add_argument("--ak", action="append", default=[], metavar="KEY=VALUE", help="an option of Harbor's adapter")
    run.add_argument("--setting", action="append", default=[], choices=SETTINGS, help="by default each task's own")
    seeds = run.add_mutually_exclusive_group()
    seeds.add_argument("--seed", type=_seed, default=0, metavar="N", help="0 is the frozen instance; or `random`")
    seeds.add_argument("--seeds", type=_seeds, metavar="A-B", help="a trial on each of these instances")
    run.add_argument("-k", "--attempts", type=_positive, default=1, metavar="ATTEMPTS")
    run.add_argument("-n", "--at-once", type=_positive, metavar="AT_ONCE", help="by default what the machine holds")
    run.add_argument("--ray", metavar="ADDRESS", help="run the trials on this Ray cluster")
    job(run)
    ablations(run)
    run.add_argument("--dry-run", action="store_true", help="show the trials, downloads, time and cost; run nothing")
    spending = run.add_argument_group("model calls")
    spending.add_argument("--allow-model", action="append", default=[], metavar="PROVIDER/MODEL", help="beside -m")
    spending.add_argument(
        "--max-cost", type=_dollars, metavar="USD", help="stop the job there; a higher one resumes it"
    )
    spending.add_argument("--max-trial-cost", type=_dollars, metavar="USD", help="end a trial there, and grade it")
    spending.add_argument("--max-tokens", type=_tokens, metavar="N", help="likewise; input, cached or not, and output")
    own = run.add_argument_group("your own harness")
    own.add_argument("--agent-cmd", metavar="CMD", help="run by bash in /app, which has instruction.md")
    own.add_argument("--agent-dir", type=Path, metavar="DIR", help="mounted read-only at /agent, and put on the PATH")
    own.add_argument("--agent-setup", metavar="CMD", help="run first, untimed, with the robot and the model off")
    own.add_argument("--agent-env", action="append", default=[], metavar="KEY=VALUE")

    attempt = command(
        "try", "run:attempt", "enter the agent's sandbox: a shell, or the command after --; graded at exit"
    )
    one_test(attempt)
    attempt.add_argument("--workspace", type=Path, metavar="DIR", help="a folder of yours to be /app")
    job(attempt)

    patterns(command("list", "tasks:listing", "list the tasks"))

    show = command("show", "tasks:show", "print a task's instruction")
    one_test(show)
    show.add_argument("--picture", type=Path, metavar="FILE", help="also draw the start, as the cameras see it")

    check = command("check", "tasks:check", "run the checks that admit a task to the exam")
    patterns(check)
    check.add_argument("--seeds", type=_seeds, default=[0], metavar="A-B")
    check.add_argument("--cheats", action="store_true", help="also run agents that cheat; none may gain anything")

    report = command("report", "results:report", "print jobs' scores, comparisons and failure analysis")
    report.add_argument("folders", nargs="+", type=Path, metavar="DIR")
    report.add_argument(
        "--compare", nargs=2, default=(), metavar=("A", "B"), help="each an agent, a job, a setting, or JOB:SETTING"
    )
    report.add_argument("--csv", type=Path, metavar="FILE", help="also write a row for each trial")
    report.add_argument("--figures", type=Path, metavar="DIR", help="also write the analyses as PDF and PNG figures")

    view = command("view", "site:view", "serve the results site on this machine; it follows a running job")
    view.add_argument("folders", nargs="+", type=Path, metavar="DIR")
    view.add_argument("--port", type=_whole, default=0, metavar="N", help="by default a free one")

    site = command("site", "site:site", "write the results site as static files")
    site.add_argument("folders", nargs="+", type=Path, metavar="DIR")
    site.add_argument("-o", "--output", type=Path, required=True, metavar="OUT")
    site.add_argument("--videos", choices=("all", "failed", "none"), default="all", help="the trials to draw")

    replay = command("replay", "results:replay", "draw a trial again from its record")
    replay.add_argument("trial", type=Path, metavar="TRIAL", help="a trial's folder, or a record that `check` names")
    replay.add_argument("--video", type=Path, required=True, metavar="FILE", help="an .mp4, or a .png for a film strip")
    replay.add_argument("--camera", default="", metavar="NAME")

    regrade = command("regrade", "results:regrade", "grade a job's trials again, without the agent")
    regrade.add_argument("folder", type=Path, metavar="DIR")

    dataset = command("dataset", "results:dataset", "write trials as a LeRobot dataset")
    dataset.add_argument("folders", nargs="+", type=Path, metavar="DIR")
    dataset.add_argument("-o", "--output", type=Path, required=True, metavar="OUT")
    dataset.add_argument("--solved", action="store_true", help="leave out failed trials")
    dataset.add_argument("--size", type=_size, default=(320, 240), metavar="WxH", help="of pictures; 320x240")

    export = command("export", "export:write", "write task folders and a registry file, for Harbor alone to run")
    patterns(export)
    export.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    export.add_argument("--setting", action="append", default=[], choices=SETTINGS, help="by default all")
    export.add_argument("--seed", type=_one_seed, default=0, metavar="N", help="or `random`, for 128 random bits")
    export.add_argument("--image-prefix", default="efe-", metavar="TEXT", help="such as a registry to push them to")

    command("new", "authoring:new", "write a suite of your own, to start from").add_argument(
        "folder", type=Path, metavar="NAME", help="the suite's folder, whose name is the suite's"
    )

    rehearse = command("rehearse", "authoring:rehearse", "run a task's reference, and draw the start and a film strip")
    rehearse.add_argument("task", metavar="TASK")
    rehearse.add_argument("--seeds", type=_seeds, default=[0], metavar="A-B", help="the first and failures are drawn")
    rehearse.add_argument("-o", "--output", type=Path, default=Path(), metavar="DIR", help="where the pictures go")

    test = command("test", "authoring:test", "run a suite's own tests beside the simulator; pytest's options follow --")
    test.add_argument("suite", metavar="SUITE")

    command("doctor", "results:doctor", "say what this machine has and lacks")

    inner: list[str] = []
    if words[:1] in (["try"], ["test"]) and "--" in words:
        words, inner = words[: words.index("--")], words[words.index("--") + 1 :]
    if words and words[0] in commands.choices:  # Patterns may stand between options.
        return commands.choices[words[0]].parse_intermixed_args(words[1:], argparse.Namespace(command=inner))
    return top.parse_args(words or ["--help"])


def _whole(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,40}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 0 or more")
    return int(text)


def _seed(text: str) -> int | str:
    return text if text == "random" else _whole(text)


def _one_seed(text: str) -> int:
    return int.from_bytes(os.urandom(16)) if text == "random" else _whole(text)


def _positive(text: str) -> int:
    if not 1 <= _whole(text) <= 10_000:
        raise argparse.ArgumentTypeError("must be from 1 to 10000")
    return int(text)


def _amount(unit: str, most: float, text: str) -> float:
    try:
        amount = float(text)
    except ValueError:
        amount = math.nan
    if not 0 < amount <= most:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number of {unit}")
    return amount


_minutes, _dollars = partial(_amount, "minutes", 100_000), partial(_amount, "dollars", 1e9)


def _tokens(text: str) -> int:
    return math.ceil(_amount("tokens", 1e15, text))


def _size(text: str) -> tuple[int, int]:
    width, _, height = text.lower().partition("x")
    if any(not 16 <= _whole(side) <= 2048 or int(side) % 2 for side in (width, height)):
        raise argparse.ArgumentTypeError("each side must be even, and from 16 to 2048")
    return int(width), int(height)


def _seeds(text: str) -> list[int]:
    first, dash, last = text.partition("-")
    low, high = _whole(first), _whole(last if dash else first)
    if not 0 <= high - low < _MOST_SEEDS:
        raise argparse.ArgumentTypeError(f"must be A-B, with B from A to A + {_MOST_SEEDS - 1}")
    return list(range(low, high + 1))
