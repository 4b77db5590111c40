"""`vod leaderboard`: every model class, fitted in the same way and ranked."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from vod_engine.base.tables import write_csv
from vod_engine.cli.fit import add_search, listed, with_search
from vod_engine.cli.options import with_scalars, workers
from vod_engine.cli.output import output_folder, progress_bar, show, show_notes
from vod_engine.learners import learner_problems, learners
from vod_engine.search import leaderboard
from vod_engine.studies.study import Study
from vod_engine.studies.study_file import load_study, save_study


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--study", metavar="FILE", type=Path, help="A saved study.")
    parser.add_argument(
        "--models",
        action="append",
        metavar="NAME,...",
        help=f"All by default: {', '.join(learners())}.",
    )
    add_search(parser)


def main(arguments: Namespace) -> None:
    study = with_scalars(
        load_study(arguments.study) if arguments.study else Study.of("Random"), arguments
    )
    models = {"models": tuple(listed(arguments.models))} if arguments.models else {}
    study = with_search(study, arguments, **models)
    names = {model: f"best-{model}.toml" for model in learners()}
    with output_folder(arguments, "leaderboard.csv", *names.values()) as folder:
        with progress_bar("steps") as progress:
            board = leaderboard(study, workers=workers(arguments), progress=progress)
        write_csv(board.table, folder / "leaderboard.csv")
        for fitted in board.fits:
            save_study(fitted.results.study, folder / names[fitted.setting.model])
        save_study(board.study, folder / "study.toml")
    for problem in (*learner_problems(), *board.problems):
        print(f"vod: {problem}", file=sys.stderr)
    show(board.table)
    show_notes(study)
    print(
        f"Against {study.target.name}, whose means have a sampling error of "
        f"{board.fits[0].noise:.1f}: {study.games:,} fresh games a condition, "
        f"{study.protocol} protocol, seed {study.seed}. Wrote {arguments.out}."
    )
