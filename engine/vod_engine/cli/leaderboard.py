"""`vod leaderboard`: every model class, fitted in the same way and ranked."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from vod_engine.base.tables import write_csv
from vod_engine.cli.fit import add_search, listed, with_search
from vod_engine.cli.options import add_parameters, with_scalars, workers
from vod_engine.cli.output import output_folder, progress_bar, show, show_notes
from vod_engine.learners import learner_problems, learners
from vod_engine.search import Leaderboard, leaderboard
from vod_engine.search.options import SETS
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
    sets = "Data sets that each model makes for the confusion matrix: 3 by default, and 0 skips it."
    add_parameters(parser, replace(SETS, help=sets))


def _show(board: Leaderboard) -> None:
    table = board.table
    held_out = [name for name in table.columns if "_gap" in name or name.startswith("held_out")]
    first = table.drop(columns=held_out)
    show(
        first.assign(log_loss=first["log_loss"].map("{:.4f}".format))
        if "log_loss" in first
        else first
    )
    if validation := board.fits[0].validation:
        print(f"Held-out {validation.unit}, with the gap to the leader and its 95% interval:")
        shown = table[["model"]].copy()
        for name, form in (("log_loss", ".4f"), ("rmse", ".2f")):
            gaps = table[[f"{name}_gap", f"{name}_gap_low", f"{name}_gap_high"]].to_numpy()[1:]
            shown[name] = [format(each, form) for each in table[f"held_out_{name}"]]
            texts = (f"{a:+{form}} ({b:+{form}} to {c:+{form}})" for a, b, c in gaps)
            shown[f"{name}_gap"] = ["-", *texts]
        show(shown)
    if board.confusion is not None:
        print("Wins on each model's own games:")
        show(board.confusion)


def main(arguments: Namespace) -> None:
    study = with_scalars(
        load_study(arguments.study) if arguments.study else Study.of("Random"), arguments
    )
    models = {"models": tuple(listed(arguments.models))} if arguments.models else {}
    study = with_search(study, arguments, **models)
    names = {model: f"best-{model}.toml" for model in learners()}
    with output_folder(arguments, "leaderboard.csv", "confusion.csv", *names.values()) as folder:
        with progress_bar("steps") as progress:
            board = leaderboard(study, workers=workers(arguments), progress=progress)
        write_csv(board.table, folder / "leaderboard.csv")
        if board.confusion is not None:
            write_csv(board.confusion, folder / "confusion.csv")
        for fitted in board.fits:
            save_study(fitted.results.study, folder / names[fitted.setting.model])
        save_study(board.study, folder / "study.toml")
    for problem in (*learner_problems(), *board.problems):
        print(f"vod: {problem}", file=sys.stderr)
    _show(board)
    show_notes(study)
    print(
        f"Against {study.target.name}, whose means have a sampling error of "
        f"{board.fits[0].noise:.1f}: {study.games:,} fresh games a condition, "
        f"{study.protocol} protocol, seed {study.seed}. Wrote {arguments.out}."
    )
