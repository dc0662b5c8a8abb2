"""The `efe` command. A command's module is imported only when it is run, so `list` and `--help` stay quick."""

import importlib
import os
import sys

from efe.cli.parser import parse
from efe.errors import EfeError
from efe.terminal import plain, say


def main() -> int:
    try:
        arguments = parse(sys.argv[1:])
        if folders := vars(arguments).get("suite_dir"):
            importlib.import_module("efe.catalogue").SUITE_FOLDERS.extend(folders)
        if environment := vars(arguments).get("env"):
            os.environ["EFE_ENV"] = environment
        if vars(arguments).get("gpu"):
            os.environ["EFE_GPU"] = "1"
        module, _, function = arguments.handler.partition(":")
        status = getattr(importlib.import_module(f"efe.cli.{module}"), function)(arguments)
        sys.stdout.flush()
        return status
    except EfeError as error:
        say(f"efe: {plain(error)}")
        return error.exit_status
    except BrokenPipeError:  # As in `efe list | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 0
    except OSError as error:
        say(f"efe: {plain(error)}")
        return 1
    except KeyboardInterrupt:
        say("efe: interrupted")
        return 1
