"""`vod run`: many games of one setting, against the humans."""

from argparse import ArgumentParser, Namespace

from vod_engine.base.tables import write_csv, write_parts
from vod_engine.cli.options import (
    WORKERS,
    add_parameters,
    add_setting,
    add_target,
    study_from,
    with_target,
    workers,
)
from vod_engine.cli.output import add_output, output_folder, progress_bar, show, show_notes
from vod_engine.cli.question import add_during
from vod_engine.design.question import asked_spans, asking, check_span
from vod_engine.games.game import ROUNDS
from vod_engine.games.protocols import PROTOCOL
from vod_engine.games.spans import Span
from vod_engine.simulation.decisions import check_decisions, decision_tables
from vod_engine.simulation.runs import run
from vod_engine.simulation.survival import survival
from vod_engine.studies.study import GAMES, SEED, STREAM
from vod_engine.studies.study_file import save_study


def add_arguments(parser: ArgumentParser) -> None:
    add_setting(parser)
    add_parameters(parser, GAMES, SEED, PROTOCOL, ROUNDS, STREAM, WORKERS)
    add_target(parser)
    add_during(parser)
    parser.add_argument("--export", action="store_true", help="Also write decisions.csv.")
    parser.add_argument("--figure", choices=("png", "svg", "pdf"), help="Also draw the LNI.")
    add_output(parser)


def main(arguments: Namespace) -> None:
    study = asking(with_target(study_from(arguments), arguments), during=arguments.during)
    forks = {f"fork-{number}-games.csv": fork for number, fork in enumerate(study.forks, 1)}
    spans = {f"games-rounds-{str(span).replace(' ', '-')}.csv": span for span in asked_spans(study)}
    for span in spans.values():
        check_span(study, span)
    picture = [f"lni.{arguments.figure}"] if arguments.figure else []
    export = ["decisions.csv"] * arguments.export
    if export:
        check_decisions(study)
    with output_folder(
        arguments, "games.csv", "lni.csv", "fit.csv", *forks, *spans, *export, *picture, study=study
    ) as folder:
        with progress_bar("games") as progress:
            results = run(study, workers=workers(arguments), progress=progress, tally=True)
        write_csv(results.lni, folder / "lni.csv")
        write_csv(results.fit, folder / "fit.csv")
        for name, span in {"games.csv": Span(), **spans}.items():
            with progress_bar("rows") as progress:
                write_parts(results.game_tables(progress, span), folder / name)
        for name, fork in forks.items():
            with progress_bar("games") as progress:
                forked = run(study, fork, workers=workers(arguments), progress=progress, tally=True)
                write_parts(forked.game_tables(progress), folder / name)
        for name in export:
            with progress_bar("games") as progress:
                write_parts(decision_tables(study, progress), folder / name)
        for name in picture:
            from vod_engine.figures import lni_figure, save_figure

            save_figure(lni_figure([results], [study.title]), folder / name)
        save_study(study, folder / "study.toml")
    show(results.lni)
    show(results.fit)
    for name, fork in forks.items():
        print(f"{name}: {fork}. In {study.condition}: {survival(study, fork)}")
    show_notes(study)
    print(
        f"{study.title}: {study.games:,} games a condition, {study.protocol} protocol, "
        f"seed {study.seed}. Wrote {arguments.out}."
    )
