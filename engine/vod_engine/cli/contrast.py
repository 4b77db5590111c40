"""`vod contrast`: how two conditions, or two sets of games, differ."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from vod_engine.base.tables import write_csv
from vod_engine.cli.options import add_parameters, workers
from vod_engine.cli.output import output_folder, progress_bar, show
from vod_engine.cli.question import add_question, has_setting, study_with_games
from vod_engine.design import contrast
from vod_engine.design.question import find_sides
from vod_engine.studies.study import GAMES
from vod_engine.studies.study_file import save_study


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE",
        help="People's games. In --between, FILE:CONDITION names those of one file.",
    )  # fmt: skip
    add_parameters(parser, GAMES)
    add_question(parser, "the differences")


def main(arguments: Namespace) -> None:
    study, between = study_with_games(arguments, arguments.files), arguments.between
    if study.data and not has_setting(arguments):
        # With no model given, a bare name means the people's games.
        sides = find_sides(study, between)
        between = [str(side) if side.data else f"{study.data.name}:{side}" for side in sides]
    picture = [f"contrasts.{arguments.figure}"] if arguments.figure else []
    with output_folder(arguments, "contrasts.csv", *picture, study=study) as folder:
        with progress_bar("games") as progress:
            found = contrast(
                study, between, arguments.during, workers=workers(arguments), progress=progress
            )
        write_csv(found.table, folder / "contrasts.csv")
        for name in picture:
            from vod_engine.design.figures import contrast_figure
            from vod_engine.figures import save_figure

            save_figure(contrast_figure(found), folder / name)
        save_study(found.study, folder / "study.toml")
    table, (a, b) = found.table, found.sides
    by_seat = table["measure"].str.fullmatch(r"(payoff|share)_\d+")
    show(table.loc[~by_seat, "measure":"high"].drop(columns=["during"] * bool(a.span and b.span)))
    for note in found.notes:
        print(f"Note: {note}")
    played = "" if a.data and b.data else f" {study.title}, seed {study.seed}."
    print(
        f"A is {a}, B is {b}. Differences are B less A, with 95% intervals by {found.rows[0].test}."
    )
    print(f"{played} Wrote {arguments.out}.".strip())
