"""`vod recover`: whether a fit finds the parameters of games that the model itself has played."""

from argparse import ArgumentParser, Namespace

from vod_engine.cli.fit import add_hold, add_search, held_study
from vod_engine.cli.options import add_parameters, workers
from vod_engine.cli.output import output_folder, progress_bar, show
from vod_engine.search.options import SETS, TRUTH
from vod_engine.search.recovery import EFFORT, FILES, recover


def add_arguments(parser: ArgumentParser) -> None:
    add_hold(parser)
    add_search(parser, without=("protocol", "folds", "games"))
    add_parameters(parser, SETS, TRUTH)
    parser.add_argument(
        "--figure", choices=("png", "svg", "pdf"), default="png", help="The plot's format."
    )


def main(arguments: Namespace) -> None:
    from vod_engine.figures import save_figure
    from vod_engine.figures.recovery import recovery_figure

    study = held_study(arguments, effort=EFFORT)
    picture = f"recovery.{arguments.figure}"
    with output_folder(arguments, *FILES, picture) as folder:
        with progress_bar("steps") as progress:
            recovery = recover(study, workers=workers(arguments), progress=progress)
        recovery.save(folder)
        save_figure(recovery_figure(recovery.table), folder / picture)
    show(recovery.coverage)
    fit = recovery.study.fit
    print(
        "covered: the % of 95% intervals that hold the true value. width: their mean % of the "
        f"searched range.\n{fit['sets']:,} data sets of the size of {study.target.name}, matching "
        f"{fit['match']} with effort {fit['effort']:g}, seed {study.seed}. Wrote {arguments.out}."
    )
