"""`vod replicate`: the whole thesis, as one report."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from vod_engine.base.errors import InputError
from vod_engine.cli.options import WORKERS, add_parameters, workers
from vod_engine.cli.output import add_output, progress_bar
from vod_engine.games.protocols import Protocol
from vod_engine.replication import GRID_GAMES, replicate
from vod_engine.studies.study import SEED
from vod_engine.studies.study_file import load_study


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--study", metavar="FILE", type=Path, help="An earlier run's study.toml.")
    add_parameters(parser, SEED, GRID_GAMES, WORKERS)
    add_output(parser)


def main(arguments: Namespace) -> None:
    seed, games = arguments.seed, arguments.games
    if arguments.study:
        study = load_study(arguments.study)
        if study.sweep != {"grid": "thesis"} or study.protocol is not Protocol.THESIS:
            raise InputError(f"{arguments.study} is no replication's study. Leave out --study.")
        seed, games = study.seed if seed is None else seed, games or study.games
    with progress_bar("steps") as progress:
        done = replicate(
            arguments.out, seed=seed, games=games, force=arguments.force,
            workers=workers(arguments), progress=progress,
        )  # fmt: skip
    for claim in done.claims:
        print(f"{claim.verdict:<20}{claim.statement}")
    print(f"\nSeed {done.seed}. Wrote {done.report}.")
