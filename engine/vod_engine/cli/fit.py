"""`vod fit`: the setting of one model that best matches human games."""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from vod_engine.base.errors import InputError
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
from vod_engine.games.payoffs import ROUNDS
from vod_engine.prediction import PARTICLES, TREMBLE
from vod_engine.search import OPTIONS, FitOptions, fit
from vod_engine.search.fitter import FILES
from vod_engine.search.options import MORE
from vod_engine.search.roster import with_people
from vod_engine.studies.study import SEED, Study


def add_people(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--people", type=Path, metavar="FILE",
        help="Who sat where, if the games do not say: the columns game, player, session, person.",
    )  # fmt: skip


def with_games(study: Study, arguments: Namespace) -> Study:
    """The study with --target and --people."""
    study = with_target(study, arguments)
    if arguments.people and not study.data:
        raise InputError("--people describes games. Give the file of those games too.")
    if arguments.people and study.data:
        return study.replace(data=with_people(study.data, arguments.people))
    return study


def own_study(arguments: Namespace) -> Study:
    """As `study_from`. A user's learner may have a parameter with the name of a flag of ours."""
    ours = {each.name for each in MORE}
    arguments.taken_names = [name for name in arguments.taken_names if name not in ours]
    return study_from(arguments)


def add_search(parser: ArgumentParser, without: Collection[str] = ()) -> None:
    """The flags that `vod leaderboard` and `vod recover` have too."""
    add_target(parser)
    add_people(parser)
    options = (each for each in OPTIONS if each.name not in without)
    tremble = replace(TREMBLE, help=f"{TREMBLE.help} It is fitted, unless it is given here.")
    add_parameters(parser, *options, tremble, PARTICLES, SEED, ROUNDS, WORKERS)
    add_output(parser)


def with_search(study: Study, arguments: Namespace, **lists: tuple[str, ...]) -> Study:
    """The study with the flags of `add_search`, which the study's own options yield to."""
    given: dict[str, Any] = {p.name: getattr(arguments, p.name, None) for p in (*OPTIONS, *MORE)}
    given |= lists
    options = replace(FitOptions.of(study), **{k: v for k, v in given.items() if v is not None})
    study = with_games(study, arguments)
    if arguments.tremble is not None:
        if not (study.data or options.by_choices):
            raise InputError("--tremble applies to single choices. Add --target FILE.")
        options = replace(options, hold=tuple(dict.fromkeys([*options.hold, TREMBLE.name])))
    study = options.applied_to(study)
    return study.replace(rounds=arguments.rounds) if arguments.rounds else study


def listed(names: list[str] | None) -> list[str]:
    return " ".join(names or ()).lower().replace(",", " ").split()


def add_hold(parser: ArgumentParser) -> None:
    add_setting(parser)
    parser.add_argument(
        "--hold", action="append", metavar="NAME,...",
        help="Parameters that keep their values. One given by its own flag is held too.",
    )  # fmt: skip


def held_study(arguments: Namespace, **defaults: object) -> Study:
    """The study that `add_hold` and `add_search` describe, with `defaults` for its options."""
    study = own_study(arguments)
    study = study.replace(fit={**defaults, **study.fit})
    named = [name.replace("-", "_") for name in listed(arguments.hold)]
    hold = dict.fromkeys([*FitOptions.of(study).hold, *named, *setting_overrides(arguments)])
    return with_search(study, arguments, hold=tuple(hold))


def add_arguments(parser: ArgumentParser) -> None:
    add_hold(parser)
    add_search(parser)


def main(arguments: Namespace) -> None:
    study = held_study(arguments)
    with output_folder(arguments, *FILES) as folder:
        with progress_bar("steps") as progress:
            fitted = fit(study, workers=workers(arguments), progress=progress)
        fitted.save(folder)
    parameters = fitted.parameters.drop(columns=["low", "high"]).astype({"best": str})
    parameters = parameters.rename(columns={"interval": "95% interval"})
    for table in (parameters, fitted.spread, fitted.results.fit):
        if len(table):
            show(table)
    print(f"{fitted.setting.learner.title} against {study.target.name}.", *fitted.verdict, sep="\n")
    show_notes(study)
    print(f"{study.protocol.capitalize()} protocol, seed {study.seed}. Wrote {arguments.out}.")
