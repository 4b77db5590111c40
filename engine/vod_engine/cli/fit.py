"""`vod fit`: the setting of one model that best matches human games."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Any

from vod_engine.cli.options import (
    WORKERS,
    add_parameters,
    add_setting,
    add_target,
    setting_overrides,
    study_from,
    with_target,
    workers,
)
from vod_engine.cli.output import add_output, output_folder, progress_bar, show, show_notes
from vod_engine.games.game import ROUNDS
from vod_engine.search import OPTIONS, FitOptions, fit
from vod_engine.search.fitter import FILES
from vod_engine.studies.study import SEED, Study


def add_search(parser: ArgumentParser) -> None:
    """The flags that `vod leaderboard` has too."""
    add_target(parser)
    add_parameters(parser, *OPTIONS, SEED, ROUNDS, WORKERS)
    add_output(parser)


def with_search(study: Study, arguments: Namespace, **lists: tuple[str, ...]) -> Study:
    """The study with the flags of `add_search`, which the study's own options yield to."""
    given: dict[str, Any] = {each.name: getattr(arguments, each.name) for each in OPTIONS}
    given |= lists
    options = replace(FitOptions.of(study), **{k: v for k, v in given.items() if v is not None})
    study = options.applied_to(with_target(study, arguments))
    return study.replace(rounds=arguments.rounds) if arguments.rounds else study


def listed(names: list[str] | None) -> list[str]:
    return " ".join(names or ()).lower().replace(",", " ").split()


def add_arguments(parser: ArgumentParser) -> None:
    add_setting(parser)
    parser.add_argument(
        "--hold", action="append", metavar="NAME,...",
        help="Parameters that keep their values. One given by its own flag is held too.",
    )  # fmt: skip
    add_search(parser)


def main(arguments: Namespace) -> None:
    study = study_from(arguments)
    named = [name.replace("-", "_") for name in listed(arguments.hold)]
    hold = dict.fromkeys([*FitOptions.of(study).hold, *named, *setting_overrides(arguments)])
    study = with_search(study, arguments, hold=tuple(hold))
    with output_folder(arguments, *FILES) as folder:
        with progress_bar("games") as progress:
            fitted = fit(study, workers=workers(arguments), progress=progress)
        fitted.save(folder)
    results, validation = fitted.results, fitted.validation
    for table in (fitted.parameters.astype({"best": str}), fitted.spread, results.fit):
        if len(table):
            show(table)
    low, high = results.rmse_interval[:, -1]
    print(
        f"{fitted.setting.learner.title} against {study.target.name}: RMSE {results.rmse:.2f} "
        f"(95% interval {low:.2f} to {high:.2f}) on {study.games:,} fresh games a condition.\n"
        f"The human means' own sampling error is {fitted.noise:.1f}."
    )
    if validation:
        print(
            f"Held-out groups, {len(validation.folds)} folds: RMSE {validation.rmse:.2f}. "
            f"The other groups' means predict them with {validation.human_rmse:.2f}."
        )
    show_notes(study)
    print(f"{study.protocol.capitalize()} protocol, seed {study.seed}. Wrote {arguments.out}.")
