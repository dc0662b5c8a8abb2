"""The `robot` command. It runs after every move of an agent, so it imports neither NumPy nor argparse."""

from __future__ import annotations

import json
import os
import sys

from efe_client import shots
from efe_client.link import SIMULATOR_VARIABLE, Link
from efe_client.wire import Message, RobotError

USAGE = """\
robot spec                         modes, cameras, limits and conventions
robot observe [CAMERA...] [--size WxH]
                                   save numbered PNG pictures and depth (.npy); by default from every camera
robot point CAMERA U V             where a pixel (U right, V down) of that camera's last picture is in the world
robot act [--mode M] [--duration S] [--at STEP] [--observe] [--camera C]... ROW...
                                   a row is numbers, as "0 0.6 0.2 1" or 0,0.6,0.2,1; rows may come on standard input.
                                   With --duration they are waypoints; without it, one row a control step
robot wait SECONDS [--observe] [--camera C]...
robot status | finish
robot deploy PATH                  run a controller on the real robot (where the instruction grants it)
robot reset | objects | save | restore N | save-trajectory     (where the instruction grants them)
robot ask-operator TEXT | report TEXT | decline REASON | infeasible REASON     (where there is an operator)
"""
_LOOKING = ("observe", "camera", "size")
_OPTIONS = {"observe": ("camera", "size", "depth"), "act": ("mode", "duration", "at", *_LOOKING), "wait": _LOOKING}
_SWITCHES = ("observe", "depth")
_SPOKEN = {"ask-operator": "text", "report": "text", "decline": "reason", "infeasible": "reason"}
_COMMANDS = (
    "spec",
    "observe",
    "point",
    "act",
    "wait",
    "status",
    "reset",
    "finish",
    "deploy",
    "objects",
    "save",
    "restore",
    "save-trajectory",
    *_SPOKEN,
)


def main() -> int:
    words = sys.argv[1:]
    if not words or {"-h", "--help"} & set(words) or words == ["help"]:
        print(USAGE, end="")
        return 0 if words else 2
    try:
        print(json.dumps(_shortened(_run(words[0], *_parse(words[0], words[1:])))))
    except (RobotError, OSError) as error:
        print(f"robot: {error}", file=sys.stderr)
        return 2
    return 0


def _parse(command: str, words: list[str]) -> tuple[list[str], dict[str, list[str]]]:
    """Plain words and options. Only `--` marks an option, so every negative number is a plain word."""
    if command not in _COMMANDS:
        raise RobotError(f"unknown command {command!r}; choose from {', '.join(_COMMANDS)}")
    valid = _OPTIONS.get(command, ())
    plain: list[str] = []
    options: dict[str, list[str]] = {}
    rest = iter(words)
    for word in rest:
        name, equals, value = word[2:].partition("=")
        if not word.startswith("--"):
            plain.append(word)
        elif name in valid:
            if not equals and name not in _SWITCHES and not (value := next(rest, "")):
                raise RobotError(f"--{name} needs a value")
            options.setdefault(name, []).append(value)
        elif word != "--":
            raise RobotError(f"unknown option {word}; {command} takes {', '.join('--' + v for v in valid) or 'none'}")
    return plain, options


def _run(command: str, plain: list[str], options: dict[str, list[str]]) -> Message:
    if command == "point":
        if len(plain) != 3:
            raise RobotError("usage: robot point CAMERA U V")
        return shots.point(plain[0], _number(plain[1]), _number(plain[2]))

    request: Message = {"call": command.replace("-", "_")}
    cameras = options.get("camera", [])
    if command == "observe":
        cameras += plain
    elif command == "act":
        request["rows"] = _rows(plain or ([] if sys.stdin.isatty() else sys.stdin.read().splitlines()))
        request |= {"mode": options["mode"][-1]} if "mode" in options else {}
        request |= {name: _number(options[name][-1]) for name in ("duration", "at") if name in options}
    elif command == "deploy":
        if len(plain) != 1:
            raise RobotError("usage: robot deploy PATH")
        request["path"] = os.path.abspath(plain[0])
    elif name := {"wait": "seconds", "restore": "snapshot"}.get(command):
        if len(plain) != 1:
            raise RobotError(f"usage: robot {command} {name.upper()}")
        request[name] = _number(plain[0])
    elif name := _SPOKEN.get(command):
        if not plain:
            raise RobotError(f"usage: robot {command} {name.upper()}")
        request[name] = " ".join(plain)
    elif plain:
        raise RobotError(f"{command} takes no arguments")

    if command != "observe" and not options.keys() & _LOOKING:
        return _link().call(request)
    size = [_number(side) for side in options["size"][-1].lower().split("x")] if "size" in options else None
    look = {"cameras": cameras or None, "depth": True, "size": size, "as_files": True}
    reply = _link().call(request | (look if command == "observe" else {"observe": look}))
    reply["cameras"] = shots.keep(reply["cameras"])
    return reply


def _rows(words: list[str]) -> list[list[float]]:
    """A row for each word; but words that are all single numbers make one row."""
    blanks = str.maketrans(",[]\ufeff", "    ")
    parts = [part for word in words for part in word.replace("]", ";").split(";")]
    rows = [[_number(text) for text in texts] for part in parts if (texts := part.translate(blanks).split())]
    return [[row[0] for row in rows]] if all(len(row) == 1 for row in rows) else rows


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise RobotError(f"{text[:40]!r} is not a number") from None


def _link() -> Link:
    link = Link()
    if simulator := os.environ.get(SIMULATOR_VARIABLE):
        try:
            link.open()
        except OSError:  # The first command of a privileged agent starts the simulator that later ones share.
            import subprocess

            subprocess.run([sys.executable, "-m", simulator], stdin=subprocess.DEVNULL, check=False)
    return link


def _shortened(value: object) -> object:
    if isinstance(value, dict):
        return {name: _shortened(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_shortened(item) for item in value]
    return round(value, 4) + 0.0 if isinstance(value, float) else value
