"""`vod sweep`: every setting of a grid, against the humans."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from vod_engine.base.errors import InputError
from vod_engine.base.results import locked, record
from vod_engine.base.toml import read_toml
from vod_engine.cli.options import (
    WORKERS,
    add_parameters,
    add_setting,
    add_target,
    setting_overrides,
    study_from,
    with_scalars,
    with_target,
    workers,
)
from vod_engine.cli.output import add_output, progress_bar, show_notes, show_rows
from vod_engine.cli.question import add_during
from vod_engine.design.blind_spots import unused_forks
from vod_engine.design.question import asking
from vod_engine.games.catalogue import measure_title
from vod_engine.games.payoffs import ROUNDS
from vod_engine.games.protocols import PROTOCOL
from vod_engine.studies.study import GAMES, SEED, Study, usual_protocol
from vod_engine.studies.study_file import SUFFIXES
from vod_engine.sweep import (
    Grid,
    Sweep,
    check_folder,
    estimate_sweep,
    read_grid,
    run_sweep,
    study_grid,
    thesis_grid,
    unfinished_seed,
)
from vod_engine.sweep.folder import ORIGIN


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "grid", nargs="?", metavar="GRID",
        help="thesis, a study file with axes, or a CSV with one setting a row.",
    )  # fmt: skip
    parser.add_argument(
        "--axis", action="append", default=[], metavar="NAME=VALUES",
        help="Vary a parameter, as in alpha=0.2,0.4 or gamma=0:1:0.1. Repeatable.",
    )  # fmt: skip
    add_setting(parser)
    add_parameters(parser, GAMES, SEED, PROTOCOL, ROUNDS, WORKERS)
    add_target(parser)
    parser.add_argument(
        "--measure", action="append", metavar="M",
        help="Also record the mean of this column of games.csv, or of all. Repeatable.",
    )  # fmt: skip
    add_during(parser)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
    parser.add_argument("--figure", choices=("png", "svg", "pdf"), help="Also draw the effects.")
    parser.add_argument("--dry-run", action="store_true", help="Only give the size and time.")
    add_output(parser)


def main(arguments: Namespace) -> None:
    grid, folder = _grid(arguments), arguments.out
    if arguments.dry_run:
        print(f"{estimate_sweep(grid, workers(arguments))}.")
        return
    with locked(folder):
        sweep = _sweep(grid, arguments)
    _show_means(sweep) if grid.mean_titles else _show_leaders(sweep)
    show_notes(grid.study, *grid.caveats, *grid.blind_spots())
    print(
        f"{grid.study.games:,} games a condition, {grid.study.protocol} protocol, "
        f"seed {grid.study.seed}. Wrote {folder}."
    )


def _sweep(grid: Grid, arguments: Namespace) -> Sweep:
    folder, cores = arguments.out, workers(arguments)
    picture = arguments.figure and folder / f"effects.{arguments.figure}"
    resuming = check_folder(grid, folder, arguments.force)
    if picture and not grid.varied:
        raise InputError("No parameter varies in this grid, so leave out --figure.")
    if picture and picture.exists() and not arguments.force:
        raise InputError(f"{picture} already exists. Choose another --out, or add --force.")
    size = f"{grid.size:,} settings" if arguments.scheduler else estimate_sweep(grid, cores)
    print(f"{'Resuming' if resuming else 'Sweeping'} {size}.", end="\n\n", flush=True)
    with progress_bar("games") as progress:
        sweep = run_sweep(
            grid, folder, force=arguments.force, workers=cores, scheduler=arguments.scheduler,
            progress=progress,
        )  # fmt: skip
    if picture:
        from vod_engine.figures import save_figure
        from vod_engine.sweep.figures import effects_figure

        save_figure(effects_figure(sweep, figure=grid.first_figure), picture)
        record(folder, ORIGIN, picture.name)
    return sweep


def _grid(arguments: Namespace) -> Grid:
    source = arguments.grid
    given = arguments.study or arguments.preset or arguments.model
    if source and source.lower().endswith(SUFFIXES):
        if given:
            raise InputError(f"{source} is a study, so leave out --study, --preset and --model.")
        arguments.study, source, given = Path(source), None, True
    elif not source and not given:
        raise InputError("No grid given. Add thesis, a study file, a CSV, or --model with --axis.")
    if source and arguments.axis:
        raise InputError(f"{source} already lists its settings. Leave out --axis.")
    learner_flags = arguments.preset or arguments.model or arguments.seat
    learner_flags = learner_flags or setting_overrides(arguments)
    if not given:
        if learner_flags:
            raise InputError("A grid's own columns set its learners, unless you give --model.")
        arguments.model = "random"
    study = _study(arguments)
    for note in unused_forks(study):
        print(f"Note: {note}")

    def build(study: Study) -> Grid:
        if not source:
            return study_grid(study, arguments.study.parent if arguments.study else ".")
        if source.lower() == "thesis":
            return thesis_grid(study)
        return read_grid(source, study, has_setting=bool(given))

    grid = build(study)
    # Only now is it known which models the rows bring.
    usual = usual_protocol((seat for own in grid.groups for seat in own.study.seats), study.data)
    if usual is not study.protocol and not (arguments.protocol or arguments.study):
        grid = build(with_scalars(study.with_protocol(usual), arguments))
    if learner_flags and grid.names_learners:
        raise InputError("The grid names its own models. Leave out the flags that set a learner.")
    return grid


def _study(arguments: Namespace) -> Study:
    study = with_target(study_from(arguments), arguments)
    study = asking(study, sweep_measures=arguments.measure, during=arguments.during)
    if arguments.during and not study.design.get("sweep_measures"):
        raise InputError("--during sets the rounds of a measure. Add --measure, such as nobody.")
    axes: dict[str, str] = {}
    for axis in arguments.axis:
        name, equals, values = axis.partition("=")
        if not equals:
            raise InputError(f"--axis is {axis!r}, but must look like alpha=0.2,0.4.")
        name = name.strip().lower().replace("-", "_")
        if axes.setdefault(name, values) != values:
            raise InputError(f"--axis {name} is given twice. Put all its values in one list.")
    study = study.replace(sweep={**study.sweep, **axes})
    drawn = arguments.seed is None and not (
        arguments.study and "seed" in read_toml(arguments.study)
    )
    if drawn and not arguments.force and (seed := unfinished_seed(arguments.out)) is not None:
        study = study.replace(seed=seed)
    return study


def _show_means(sweep: Sweep) -> None:
    grid = sweep.grid
    names, means = ["id", *grid.varied[:6]], list(grid.mean_titles)
    means = means[:: len(grid.recorded.measures)][: len(grid.study.conditions)][:6]
    rows = [
        [sweep.text(row, name) or "-" for name in (*names, *means)]
        for row in range(min(grid.size, 20))
    ]
    span, title = grid.recorded.spans[0], measure_title(grid.recorded.measures[0])
    print(
        f"{title} {span.phrase}" + f", in the first {len(rows)} settings" * (grid.size > 20) + ":"
    )
    show_rows([[*names, *(each.name for each in grid.study.conditions[:6])], *rows])


def _show_leaders(sweep: Sweep) -> None:
    if not sweep.leaders:
        print("No humans played these conditions, so fits.csv has each LNI but no fit.")
        return
    names = ["id", *(name for name in sweep.grid.varied if len(sweep.grid.varied) <= 6)]
    fresh = any(leader.is_fresh for leader in sweep.leaders)
    table = [[*names, "rmse", *["95% interval", "games", "in the sweep"] * fresh]]
    for own in sweep.leaders:
        again = [f"{own.rmse_low:.2f} to {own.rmse_high:.2f}", f"{own.games:,}"]
        cells = [sweep.text(own.row, name) or "-" for name in names]
        table.append([*cells, f"{own.rmse:.2f}", *[*again, f"{own.sweep_rmse:.2f}"] * fresh])
    print("The leaders, scored again with fresh dice:" if fresh else "The leaders:")
    show_rows(table)
