"""`vod play`: one recorded game."""

from argparse import ArgumentParser, Namespace

from vod_engine.base.errors import InputError
from vod_engine.base.tables import write_csv
from vod_engine.cli.options import WORKERS, add_parameters, add_setting, study_from, workers
from vod_engine.cli.output import add_output, output_folder, show
from vod_engine.games.payoffs import ROUNDS
from vod_engine.games.protocols import PROTOCOL
from vod_engine.games.tables import games_table
from vod_engine.simulation.recorder import play
from vod_engine.studies.study import GAME, SEED, STREAM
from vod_engine.studies.study_file import save_study


def add_arguments(parser: ArgumentParser) -> None:
    add_setting(parser)
    parser.add_argument(
        "--condition", help="symmetric (the default), asymmetric-1 or asymmetric-2."
    )
    add_parameters(parser, ROUNDS, SEED, GAME, STREAM, PROTOCOL, WORKERS)
    parser.add_argument("--figure", choices=("png", "svg", "pdf"), help="Also draw the game.")
    parser.add_argument(
        "--uncompiled", action="store_true",
        help="Run the rules as ordinary Python, so that print and breakpoint work in them.",
    )  # fmt: skip
    add_output(parser)


def main(arguments: Namespace) -> None:
    study = study_from(arguments)
    workers(arguments)
    if arguments.condition:
        study = study.replace(condition=arguments.condition)
    if not study.people:
        study.with_conditions([study.payoffs]).playable()
    if any(not person.choices for person in study.people):
        raise InputError("The study's people have made no choices yet. Play it in the window.")
    forks = {f"fork-{number}.csv": fork for number, fork in enumerate(study.forks, 1)}
    picture = [f"game.{arguments.figure}"] if arguments.figure else []
    with output_folder(arguments, "rounds.csv", *forks, *picture, study=study) as folder:
        recording = play(study, compiled=not arguments.uncompiled)
        write_csv(recording.rounds, folder / "rounds.csv")
        for name, fork in forks.items():
            write_csv(play(study, fork, compiled=not arguments.uncompiled).rounds, folder / name)
        for name in picture:
            from vod_engine.figures import game_figure, save_figure

            save_figure(
                game_figure([recording.game], [f"{study.title}, {study.condition}"]), folder / name
            )
        save_study(study, folder / "study.toml")
    table = games_table([recording.game], [recording.condition]).assign(game=study.game)
    show(table.loc[:, :"payoff"])
    print(f"{study.title}, seed {study.seed}. Wrote {arguments.out}.")
