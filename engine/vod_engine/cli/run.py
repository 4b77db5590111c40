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
from vod_engine.design.blind_spots import unheeded
from vod_engine.design.question import asked_spans, asking, check_span
from vod_engine.games.payoffs import ROUNDS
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
    spans = asked_spans(study)
    for span in spans:
        check_span(study, span)
    forks = {"": None} | {f"fork-{number}-": fork for number, fork in enumerate(study.forks, 1)}
    tables = {"games.csv": Span()}
    tables |= {f"games-rounds-{str(span).replace(' ', '-')}.csv": span for span in spans}
    picture = [f"lni.{arguments.figure}"] if arguments.figure else []
    export = ["decisions.csv"] * arguments.export
    if export:
        check_decisions(study)
    names = [start + name for start in forks for name in (*tables, *export)]
    with output_folder(arguments, *names, "lni.csv", "fit.csv", *picture, study=study) as folder:
        # The study's own games come last, and are the ones that are shown.
        for start, fork in reversed(forks.items()):
            with progress_bar("games") as progress:
                results = run(
                    study, fork, workers=workers(arguments), progress=progress, tally=True
                )
            for name, span in tables.items():
                with progress_bar("rows") as progress:
                    write_parts(results.game_tables(progress, span), folder / (start + name))
            for name in export:
                with progress_bar("games") as progress:
                    write_parts(decision_tables(study, progress, fork), folder / (start + name))
        write_csv(results.lni, folder / "lni.csv")
        write_csv(results.fit, folder / "fit.csv")
        for name in picture:
            from vod_engine.figures import lni_figure, save_figure

            save_figure(lni_figure([results], [study.title]), folder / name)
        save_study(study, folder / "study.toml")
    show(results.lni)
    show(results.fit)
    notes, shortest = unheeded(study), min(map(min, study.lengths))
    for number, fork in enumerate(study.forks, 1):
        print(f"Fork {number}: {fork}. In {study.condition}: {survival(study, fork)}")
        if (last := max(change.round for change in fork.changes)) > shortest:
            notes.append(
                f"Some games end after {shortest} rounds, before fork {number}'s change in round "
                f"{last}. Set rounds to make them all longer."
            )
    show_notes(study, *notes)
    print(
        f"{study.title}: {study.games:,} games a condition, {study.protocol} protocol, "
        f"seed {study.seed}. Wrote {arguments.out}."
    )
