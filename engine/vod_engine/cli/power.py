"""`vod power`: how many groups an experiment needs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from vod_engine.base.tables import write_columns
from vod_engine.cli.options import Once, workers
from vod_engine.cli.output import output_folder, progress_bar, show_rows
from vod_engine.cli.question import add_question, has_setting, study_with_games
from vod_engine.design import Power, power
from vod_engine.design.question import find_sides
from vod_engine.studies.study_file import save_study

SHOWN = (10, 20, 30, 50, 100)


def add_arguments(parser: ArgumentParser) -> None:
    add_question(parser, "the curves")
    parser.add_argument(
        "--measure", action=Once, metavar="M", help="A column of games.csv, such as turns_3."
    )
    parser.add_argument(
        "--also", action="append", metavar="PRESET",
        help="Show this preset beside it, in place of the usual few; or none. Repeatable.",
    )  # fmt: skip
    parser.add_argument(
        "--pilot", action=Once, type=Path, metavar="FILE", help="Resample these games instead."
    )


def main(arguments: Namespace) -> None:
    study = study_with_games(arguments, [arguments.pilot] if arguments.pilot else [])
    between, pilot = arguments.between, arguments.pilot and study.all_sets[-1].name
    if pilot and not has_setting(arguments):
        between = [f"{pilot}:{side.condition.name}" for side in find_sides(study, between)]
    also = arguments.also and [name for name in arguments.also if name.lower() != "none"]
    picture = [f"power.{arguments.figure}"] if arguments.figure else []
    with output_folder(arguments, "power.csv", *picture, study=study) as folder:
        with progress_bar("games") as progress:
            found = power(
                study, between, arguments.measure, arguments.during, also=also, pilot=pilot,
                workers=workers(arguments), progress=progress,
            )  # fmt: skip
        write_columns(found.columns, folder / "power.csv")
        for name in picture:
            from vod_engine.design.figures import power_figure
            from vod_engine.figures import save_figure

            save_figure(power_figure(found), folder / name)
        save_study(found.study, folder / "study.toml")
    _show(found)
    print(f"Seed {study.seed}. Wrote {arguments.out}.")


def _show(found: Power) -> None:
    print(f"{found.question}.\nPower of Welch's t-test, two-sided at 5%, by groups a condition:\n")
    places = found.groups.searchsorted(SHOWN)
    rows = [["", *map(str, found.sides), *map(str, SHOWN), "groups for 80%"]]
    for each in found.curves:
        figures = *(f"{mean:.1f}" for mean in each.means), *(f"{p:.0%}" for p in each.power[places])
        rows.append([each.title, *figures, str(each.needed or f"over {found.groups[-1]:,}")])
    show_rows(rows)
    for note in found.notes:
        print(f"Note: {note}")
