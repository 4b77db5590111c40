"""`vod run`: many games of one setting, against the humans."""

from argparse import ArgumentParser, Namespace

from vod_engine.cli.options import WORKERS, add_parameters, add_setting, study_from, workers
from vod_engine.cli.output import add_output, claim_folder, progress_bar, show
from vod_engine.files import write_csv
from vod_engine.runs import run
from vod_engine.study import GAMES, PROTOCOL, ROUNDS, SEED, STREAM
from vod_engine.study_file import save_study

TABLES = ("games", "lni", "fit")


def add_arguments(parser: ArgumentParser) -> None:
    add_setting(parser)
    add_parameters(parser, GAMES, SEED, PROTOCOL, ROUNDS, STREAM, WORKERS)
    parser.add_argument("--figure", choices=("png", "svg", "pdf"), help="Also draw the LNI.")
    add_output(parser)


def main(arguments: Namespace) -> None:
    study = study_from(arguments)
    picture = [f"lni.{arguments.figure}"] if arguments.figure else []
    folder = claim_folder(arguments, *(f"{name}.csv" for name in TABLES), *picture)
    with progress_bar("games") as progress:
        results = run(study, workers=workers(arguments), progress=progress)
    for name in TABLES:
        write_csv(getattr(results, name), folder / f"{name}.csv")
    for name in picture:
        from vod_engine.figures import lni_figure, save_figure

        save_figure(lni_figure([results], [study.title]), folder / name)
    save_study(study, folder / "study.toml")
    show(results.lni)
    show(results.fit)
    for caveat in study.caveats:
        print(f"Note: {caveat}")
    print(
        f"{study.title}: {study.games:,} games a condition, {study.protocol} protocol, "
        f"seed {study.seed}. Wrote {folder}."
    )
