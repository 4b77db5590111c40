"""The flags that `vod contrast` and `vod power` share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from vod_engine.base.names import free_name
from vod_engine.cli.options import (
    WORKERS,
    Once,
    add_parameters,
    add_setting,
    study_from,
    with_scalars,
)
from vod_engine.cli.output import add_output
from vod_engine.games.payoffs import ROUNDS
from vod_engine.games.protocols import PROTOCOL
from vod_engine.studies.study import SEED, Study

STAND_IN = "Convention"


def add_question(parser: ArgumentParser, drawn: str) -> None:
    add_setting(parser)
    parser.add_argument("--between", action=Once, metavar="A,B", help="The two conditions.")
    add_during(parser)
    add_parameters(parser, SEED, PROTOCOL, ROUNDS, WORKERS)
    parser.add_argument("--decision", metavar="COLUMN", help="The file's column of choices.")
    parser.add_argument("--volunteer", metavar="VALUE", help="The choice that means volunteering.")
    parser.add_argument("--figure", choices=("png", "svg", "pdf"), help=f"Also draw {drawn}.")
    add_output(parser)


def add_during(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--during",
        action="append",
        metavar="ROUNDS",
        help="Measure these rounds, as in 31-60 or 31-.",
    )


def has_setting(arguments: Namespace) -> bool:
    return bool(arguments.study or arguments.preset or arguments.model)


def study_with_games(arguments: Namespace, files: Sequence[Path]) -> Study:
    """The study of the flags, with these files as sets. Only a study file keeps its conditions."""
    if not files:
        return study_from(arguments)
    from vod_engine.data import read_games

    study = study_from(arguments) if has_setting(arguments) else Study.of(STAND_IN)
    names: list[str] = []
    for file in files:
        data = read_games(file, decision=arguments.decision, volunteer=arguments.volunteer)
        names.append(free_name(data.name, names.__contains__))
        data = replace(data, name=names[-1])
        first = len(names) == 1 and not (arguments.study or arguments.costs)
        study = (
            study.with_data(data)
            if first
            else study.with_set(
                data.played_under(study.conditions if arguments.study or arguments.costs else ())
            )
        )
    return with_scalars(study, arguments)
