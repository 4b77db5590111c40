"""The `vod` command. Each subcommand is a module with `add_arguments` and `main`."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from vod_engine.base.errors import InputError
from vod_engine.base.startup import start_lean
from vod_engine.base.version import __version__

COMMANDS = {
    "play": "Play one game and write its rounds.",
    "run": "Play many games and compare their LNI with the humans'.",
    "sweep": "Score every setting of a grid.",
    "replicate": "Recompute the thesis's tables, figures and claims.",
    "analyse": "Compute the LNI of games from a lab or a class.",
    "fit": "Search for the parameters that best match human games.",
    "leaderboard": "Fit every model class and rank them.",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def _run(words: Sequence[str]) -> None:
    parser = _Parser(prog="vod", description="Learning agents in the Volunteer's Dilemma.")
    parser.add_argument("--version", action="version", version=f"VOD Lab {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if words and words[0] == name:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(main=module.main)
    arguments = parser.parse_args(words)
    arguments.main(arguments)


def main(words: Sequence[str] | None = None) -> int:
    if words is None:
        start_lean()
    try:
        _run(sys.argv[1:] if words is None else words)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants. Python would flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except InputError as error:
        print(f"vod: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("vod: stopped.", file=sys.stderr)
        return 130
    return 0
