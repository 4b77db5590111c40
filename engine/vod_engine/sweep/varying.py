"""What a sweep can vary, and how each thing changes a study."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.base.parameters import Parameter, Value
from vod_engine.games.condition import TREATMENT, Condition
from vod_engine.games.payoffs import BENEFIT, COST, PLAYERS, ROUNDS, resized
from vod_engine.learners import find_learner, learners
from vod_engine.simulation.cells import Cells, study_cells
from vod_engine.studies.presets import find_preset
from vod_engine.studies.setting import Setting
from vod_engine.studies.study import Study

PAYOFFS = (
    BENEFIT,
    replace(COST, help="What volunteering costs. A player with a lower cost than others keeps it."),
    replace(
        COST, name="first_cost", label="Player 1's cost", symbol="K₁",
        help="What volunteering costs the first player, in every condition.",
    ),
)  # fmt: skip
CHANGE_ROUND = replace(
    ROUNDS, name="change_round", label="Round of the change", usual=(10, 40),
    help="When a condition's first change comes. Its later ones keep their distance from that.",
)  # fmt: skip
OF_THE_TREATMENT = (*TREATMENT, CHANGE_ROUND)
OF_THE_GAME = (*PAYOFFS, PLAYERS, replace(ROUNDS, usual=(25, 300)), *OF_THE_TREATMENT)


def declared(models: Iterable[str] | None = None) -> dict[str, Parameter]:
    """All that can vary with these models in play, or with any model."""
    names = tuple(learners())
    found = {"model": Parameter("model", "Model", names[0], "How players learn.", choices=names)}
    for model in models or names:
        for each in find_learner(model).parameters:
            found.setdefault(each.name, each)
    return found | {each.name: each for each in OF_THE_GAME}


def sweepable(study: Study) -> tuple[Parameter, ...]:
    """The axes to offer for `study`. Some apply only once another axis changes a choice."""
    model, *rest = declared(seat.model for seat in study.seats).values()
    changes = any(each.changes for each in study.conditions)
    return (*(each for each in rest if changes or each is not CHANGE_ROUND), model)


def real_names() -> set[str]:
    """Rows that differ only in these share the kernel's vectors."""
    every = [*(each for learner in learners().values() for each in learner.parameters), *PAYOFFS]
    return {each.name for each in every} - {each.name for each in every if not each.is_real}


def seats_with(seats: tuple[Setting, ...], values: Mapping[str, Value]) -> tuple[Setting, ...]:
    """Each seat takes the values that apply to it."""
    changed = {}
    for before in dict.fromkeys(seats):
        seat = before.replace(model=values["model"]) if "model" in values else before
        taken: dict[str, Value] = {}
        for each in seat.learner.parameters:
            if each.name in values and each.applies(seat.values | taken):
                taken[each.name] = each.check(values[each.name])
        changed[before] = seat.replace(**taken)
    return tuple(changed[seat] for seat in seats)


def applies(name: str, seats: Iterable[Setting]) -> bool:
    general = ("model", "preset", *(each.name for each in OF_THE_GAME))
    return name in general or any(name in seat.values for seat in seats)


def _payoffs(benefit: Array, costs: Array, values: Mapping[str, Array]) -> tuple[Array, Array]:
    """By cell. NaN leaves a payoff as it is."""
    nothing = np.full(len(benefit), np.nan)
    new_benefit, cost, first = (values.get(each.name, nothing) for each in PAYOFFS)
    dearest = costs == costs.max(axis=1, keepdims=True)
    costs = np.where(dearest & ~np.isnan(cost)[:, None], cost[:, None], costs)
    costs[:, 0] = _or_else(first, costs[:, 0])
    return _or_else(new_benefit, benefit), costs


def _or_else(values: Array, usual: Array | float) -> Array:
    return np.where(np.isnan(values), usual, values)


def _treated(condition: Condition, values: Mapping[str, Value], **fields: Any) -> Condition:
    fields |= {each.name: values[each.name] for each in TREATMENT if each.name in values}
    if CHANGE_ROUND.name in values and (changes := condition.changes):
        later = int(CHANGE_ROUND.check(values[CHANGE_ROUND.name])) - changes[0].round
        fields["changes"] = [replace(each, round=each.round + later) for each in changes]
    return replace(condition, **fields)


def study_with(study: Study, values: Mapping[str, Value]) -> Study:
    """The study that one row of a grid describes."""
    seats, conditions, rounds = study.seats, study.conditions, study.rounds
    if CHANGE_ROUND.name in values and not any(each.changes for each in conditions):
        raise InputError("change_round moves a condition's changes, but none has any. Add one.")
    if "preset" in values:
        preset = find_preset(str(values["preset"]))
        seats = (preset.setting,) * len(seats)
        rounds = rounds or preset.rounds_under(study.protocol)
    players = int(PLAYERS.check(values.get("players", study.players)))
    benefit, costs = _payoffs(
        np.array([each.benefit for each in conditions]),
        np.array([resized(each.costs, players) for each in conditions]),
        {p.name: np.full(len(conditions), values[p.name]) for p in PAYOFFS if p.name in values},
    )
    return study.replace(
        seats=seats_with(resized(seats, players), values),
        conditions=tuple(
            _treated(each.with_players(players), values, costs=own, benefit=gain)
            for each, own, gain in zip(conditions, costs.tolist(), benefit.tolist(), strict=True)
        ),
        rounds=values.get("rounds", rounds),
        sweep={},
    )


def cells_with(study: Study, streams: Array, values: Mapping[str, Array]) -> Cells:
    """`study_with` for many rows at once, given their real values (NaN where empty)."""
    cells = study_cells(study, streams)
    given = {name: own for name, own in values.items() if not np.isnan(own).all()}
    by_cell = {name: np.repeat(own, len(study.conditions)) for name, own in given.items()}
    benefit, costs = _payoffs(cells.benefit, cells.costs, by_cell)
    varied = {
        seat: {n: _or_else(by_cell[n], float(usual)) for n, usual in seat.items if n in by_cell}
        for seat in set(study.seats)
    }
    return replace(cells, benefit=benefit, costs=costs, varied=[varied[s] for s in study.seats])
