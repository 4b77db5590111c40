"""The flags that describe a study, made from the parameter declarations."""

from argparse import Action, ArgumentError, ArgumentParser, Namespace, _ActionsContainer
from dataclasses import replace
from functools import partial
from pathlib import Path

from vod_engine.base.errors import InputError
from vod_engine.base.names import free_name
from vod_engine.base.parameters import Parameter
from vod_engine.games.condition import TREATMENT, Condition
from vod_engine.games.payoffs import BENEFIT, PLAYERS, read_named_costs
from vod_engine.games.protocols import PROTOCOL
from vod_engine.learners import learners
from vod_engine.learners.own import reserved_name
from vod_engine.studies.presets import presets
from vod_engine.studies.setting import Setting, all_parameters
from vod_engine.studies.stored_conditions import setting_from_table
from vod_engine.studies.study import SCALARS, Study, usual_protocol
from vod_engine.studies.study_file import load_study

WORKERS = Parameter(
    "workers", "Workers", 1, "Cores to use; all by default. It never changes a result.",
    low=1, high=1024,
)  # fmt: skip


class Once(Action):
    """For a flag that a user may repeat in the hope of getting both, where only one would count."""

    def __call__(
        self, parser: object, namespace: Namespace, value: object, flag: object = None
    ) -> None:
        if getattr(namespace, self.dest) not in (None, value):
            raise InputError(f"{flag} is given twice. Give it once.")
        setattr(namespace, self.dest, value)


def add_parameters(group: _ActionsContainer, *parameters: Parameter, prefix: str = "") -> None:
    for each in parameters:
        group.add_argument(
            f"--{each.name.replace('_', '-')}",
            dest=prefix + each.name,
            metavar="|".join(each.choices) or ("X" if each.is_real else "N"),
            help=each.help.replace("%", "%%"),
        )


def _add_learner_flags(parser: ArgumentParser, group: _ActionsContainer) -> None:
    """After all of a command's own flags, so that no user's parameter can take one of them."""
    taken = []
    for each in all_parameters().values():
        try:
            add_parameters(group, each, prefix="set_")
        except ArgumentError:
            taken.append(each.name)
    parser.set_defaults(taken_names=taken)


def _check_names(study: Study, arguments: Namespace) -> None:
    for learner in (seat.learner for seat in study.seats):
        for name in (each.name for each in learner.parameters):
            if name in arguments.taken_names:
                raise reserved_name(learner, name)


def add_setting(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "setting",
        "One of the first three, then any overrides. "
        "With a range, as in --alpha 0.2..0.6, each player draws its own value.",
    )
    source = group.add_mutually_exclusive_group()
    source.add_argument("--preset", action=Once, metavar="NAME", help=", ".join(presets()))
    source.add_argument("--study", action=Once, metavar="FILE", type=Path, help="A saved study.")
    source.add_argument("--model", action=Once, metavar="NAME", help=", ".join(learners()))
    parser.set_defaults(add_last=partial(_add_learner_flags, parser, group))
    group.add_argument(
        "--seat", action="append", default=[], metavar="N:KEY=VALUE,...",
        help="Change one seat, as in 2:model=random or 1:preset=CQ.362,alpha=0.1. Repeatable.",
    )  # fmt: skip
    payoffs = parser.add_argument_group("payoffs", "The experiment's three conditions by default.")
    add_parameters(payoffs, PLAYERS, BENEFIT, *TREATMENT)
    payoffs.add_argument(
        "--costs", action="append", default=[], metavar="[NAME=]K,K,...",
        help="A condition, 'custom' unless named: a cost a player. Repeatable.",
    )  # fmt: skip


def workers(arguments: Namespace) -> int | None:
    return None if arguments.workers is None else int(WORKERS.check(arguments.workers))


def setting_overrides(arguments: Namespace) -> dict[str, object]:
    given = {name: getattr(arguments, f"set_{name}", None) for name in all_parameters()}
    return {name: value for name, value in given.items() if value is not None}


def with_scalars(study: Study, arguments: Namespace) -> Study:
    """The study with --seed, --games and the like, for those that the command has."""
    given = {each.name: getattr(arguments, each.name, None) for each in SCALARS}
    if given["protocol"] and PROTOCOL.check(given["protocol"]) != study.protocol:
        study = study.with_protocol(given["protocol"], forks=())
    return study.replace(**{name: value for name, value in given.items() if value is not None})


def study_from(arguments: Namespace) -> Study:
    """The study that the flags of `add_setting`, and any scalar flags, describe."""
    overrides = setting_overrides(arguments)
    payoffs = arguments.costs or arguments.benefit or arguments.players
    payoffs = payoffs or any(getattr(arguments, each.name) for each in TREATMENT)
    if payoffs and getattr(arguments, "target", None):
        raise InputError(
            "--target brings its own group size and payoffs. To state those, run 'vod analyse' "
            "with --costs and --benefit, and give its study.toml as the target."
        )
    if arguments.study:
        study = load_study(arguments.study)
    elif arguments.preset:
        study = Study.of(arguments.preset)
    elif arguments.model:
        study = Study.of(Setting(arguments.model))
    else:
        raise InputError("No setting given. Add --preset NAME, --study FILE or --model NAME.")
    study = _with_payoffs(study, arguments)
    study = study.replace(seats=tuple(seat.replace(**overrides) for seat in study.seats))
    for change in arguments.seat:
        study = _with_seat(study, change)
    _check_names(study, arguments)
    if not arguments.study and (usual := usual_protocol(study.seats)) is not study.protocol:
        study = study.with_protocol(usual)
    return with_scalars(study, arguments)


def _with_payoffs(study: Study, arguments: Namespace) -> Study:
    conditions = study.conditions
    players = arguments.players and int(PLAYERS.check(arguments.players))
    if arguments.costs:
        named: list[Condition] = []
        for name, costs in read_named_costs(arguments.costs):
            name = name or free_name("custom", {each.name for each in named}.__contains__)
            named.append(Condition(name, costs, study.payoffs.benefit))
            if players and players != len(costs):
                raise InputError(f"--costs must have {players} values, one for each of --players.")
        conditions = tuple(named)
    elif players:
        conditions = study.with_players(players).conditions
    given = {each.name: getattr(arguments, each.name) for each in (BENEFIT, *TREATMENT)}
    for_all = {name: value for name, value in given.items() if value is not None}
    return study.with_conditions([replace(each, **for_all) for each in conditions])


def _with_seat(study: Study, change: str) -> Study:
    number, _, pairs = change.partition(":")
    if not all("=" in pair for pair in pairs.split(",")):
        raise InputError(f"--seat is {change!r}, but must look like 2:model=random,ratio=0.5.")
    seat = int(replace(PLAYERS, name="--seat", low=1, high=study.players).check(number)) - 1
    values = {
        k.strip().replace("-", "_"): v for k, v in (p.split("=", 1) for p in pairs.split(","))
    }
    seats = list(study.seats)
    seats[seat] = (
        setting_from_table(values) if "preset" in values else seats[seat].replace(**values)
    )
    return study.replace(seats=tuple(seats))


def add_target(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--target", action=Once, type=Path, metavar="FILE",
        help="Games that vod analyse reads, in place of the 2016 figures.",
    )  # fmt: skip
    parser.add_argument("--decision", metavar="COLUMN", help="The target's column of choices.")
    parser.add_argument("--volunteer", metavar="VALUE", help="The choice that means volunteering.")


def with_target(study: Study, arguments: Namespace) -> Study:
    """The study with the flags of `add_target`. --protocol and --rounds overrule the target's."""
    if not arguments.target:
        if arguments.decision or arguments.volunteer:
            raise InputError("--decision and --volunteer describe a file. Add --target FILE.")
        return study
    from vod_engine.data import read_games

    data = read_games(arguments.target, decision=arguments.decision, volunteer=arguments.volunteer)
    return with_scalars(study.with_data(data), arguments)
