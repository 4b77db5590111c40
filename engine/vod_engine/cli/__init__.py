"""The `vod` command. Each subcommand is a module with `add_arguments` and `main`."""

import argparse
import errno
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from vod_engine.base.errors import InputError
from vod_engine.base.startup import settle_streams, start_lean
from vod_engine.base.version import __version__

COMMANDS = {
    "play": "Play one game and write its rounds.",
    "run": "Play many games and compare their LNI with the humans'.",
    "contrast": "Give the differences between two conditions, or two sets of games.",
    "power": "Find how many groups an experiment needs.",
    "sweep": "Score every setting of a grid.",
    "replicate": "Recompute the thesis's tables, figures and claims.",
    "analyse": "Compute the LNI of games from a lab or a class.",
    "predict": "Give the chance that a model puts on each choice that people made.",
    "fit": "Search for the parameters that best match human games.",
    "recover": "Check that a fit finds the parameters of a model's own games.",
    "leaderboard": "Fit every model class and rank them.",
    "host": "Let a class play from its phones.",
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
            if add_last := command.get_default("add_last"):
                add_last()
            command.set_defaults(main=module.main)
    arguments = parser.parse_args(words)
    arguments.main(arguments)
    if arguments.xlsx and not getattr(arguments, "dry_run", False):
        from vod_engine.base.workbooks import add_workbooks

        add_workbooks(arguments.out, arguments.command, force=arguments.force)


def _show_warning(message: Warning | str, *details: object, **more: object) -> None:
    print(f"Note: {message}", file=sys.stderr)


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a closed pipe as an invalid argument."""
    on_windows = os.name == "nt" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or on_windows


def main(words: Sequence[str] | None = None) -> int:
    if words is None:
        start_lean()
        settle_streams()
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("always", "The learner .* has been edited")
            warnings.showwarning = _show_warning
            _run(sys.argv[1:] if words is None else words)
        sys.stdout.flush()
    except OSError as error:
        if not _is_closed_pipe(error):
            raise
        # The reader, such as `head`, has all it wants. Python would flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except InputError as error:
        print(f"vod: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print("vod: there is not enough memory for this. Lower games or rounds.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("vod: stopped.", file=sys.stderr)
        return 130
    return 0
