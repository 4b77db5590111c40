"""`vod predict`: the chance that one setting gives to each choice that people made."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from math import isinf
from pathlib import Path

from vod_engine.base.errors import InputError
from vod_engine.cli.fit import add_people, own_study, with_games
from vod_engine.cli.options import (
    WORKERS,
    add_parameters,
    add_setting,
    workers,
)
from vod_engine.cli.output import add_output, output_folder, progress_bar, show_notes
from vod_engine.data import read_games
from vod_engine.games.payoffs import read_named_costs
from vod_engine.prediction import PARTICLES, TREMBLE, predict
from vod_engine.prediction.tables import TABLES
from vod_engine.search import FitOptions
from vod_engine.studies.study import SEED, Study
from vod_engine.studies.study_file import SUFFIXES, save_study

STATED, UNSTATED = ("costs", "benefit", "several"), ("players", "rotate", "focal", "part")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "target", nargs="?", type=Path, metavar="FILE",
        help="Games that vod analyse reads. By default, those that --study holds.",
    )  # fmt: skip
    parser.add_argument("--decision", metavar="COLUMN", help="The file's column of choices.")
    parser.add_argument("--volunteer", metavar="VALUE", help="The choice that means volunteering.")
    add_people(parser)
    add_setting(parser)
    parser.add_argument(
        "--tremble", metavar="T|fit",
        help=f"{TREMBLE.help} {TREMBLE.default} by default; fit finds the most likely.",
    )  # fmt: skip
    add_parameters(parser, PARTICLES, SEED, WORKERS)
    add_output(parser)


def _study(arguments: Namespace) -> Study:
    """Here the flags for payoffs say what the file's games were played for."""
    given = {name: getattr(arguments, name) for name in (*STATED, *UNSTATED)}
    given = {name: value for name, value in given.items() if value}
    is_study = not arguments.target or arguments.target.suffix.lower() in SUFFIXES
    for name in given:
        if is_study or name in UNSTATED:
            source = "A study's games bring their" if is_study else "The file's games bring their"
            raise InputError(f"{source} own {name}. Leave --{name} out.")
    bare = Namespace(**vars(arguments) | dict.fromkeys(given) | {"target": None})
    study = own_study(bare)
    if arguments.target:
        given["costs"] = read_named_costs(arguments.costs)
        roles = {"decision": arguments.decision, "volunteer": arguments.volunteer}
        study = study.with_data(read_games(arguments.target, **given, **roles))
        bare.decision = bare.volunteer = None
    return with_games(study, bare)


def main(arguments: Namespace) -> None:
    study = _study(arguments)
    if study.data is None:
        raise InputError("There are no games to predict. Name a data file: vod predict FILE ...")
    if study.setting is None:
        raise InputError("A prediction needs the same setting in every seat. Make the seats alike.")
    options = FitOptions.of(study)
    options = replace(options, particles=arguments.particles or options.particles)
    with output_folder(arguments, *(f"{name}.csv" for name in TABLES)) as folder:
        with progress_bar("seats") as progress:
            prediction = predict(
                study.data, study.setting, tremble=arguments.tremble or options.tremble,
                particles=options.particles, seed=study.seed, workers=workers(arguments),
                progress=progress,
            )  # fmt: skip
        prediction.save(folder)
        used = {"tremble": prediction.tremble, "particles": options.particles}
        save_study(study.replace(fit={**study.fit, **used}), folder / "study.toml")
    print(prediction.scores.to_string(index=False, float_format="{:.4f}".format), end="\n\n")
    show_notes(study)
    if isinf(prediction.log_loss):
        print("Note: a choice was given no chance at all. Give a --tremble above 0.")
    method = f"{prediction.particles:,} particles a player" if prediction.particles else "exact"
    print(
        f"{study.title}: log loss {prediction.log_loss:.4f} with tremble {prediction.tremble:g} "
        f"({method}), seed {study.seed}. Wrote {arguments.out}."
    )
