"""The benefit and the costs that a file states, or that its payoffs show."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.base.numbers import readings
from vod_engine.data.choices import named
from vod_engine.data.entries import Entries
from vod_engine.data.layouts import OWN
from vod_engine.data.payoffs import Kind, Stated, standard_name
from vod_engine.data.roles import quoted
from vod_engine.data.seating import Seating
from vod_engine.data.table import combine
from vod_engine.games.game import BENEFIT, DEFECT, MISSING, VOLUNTEER, Condition
from vod_engine.studies.study import MAX_CONDITIONS

DECIMALS = 6
# More distinct payoffs than this cannot come from a few benefits and costs.
MOST_PAYOFFS = 5000


def _kinds(entries: Entries, seating: Seating) -> dict[Kind, list[int]]:
    """The games of each condition and group size."""
    names, kinds = entries.conditions(), defaultdict(list)
    standard = {name: standard_name(name) for name in set(names)}
    for game, (name, size) in enumerate(zip(names, np.diff(seating.starts).tolist(), strict=True)):
        kinds[standard[name], size].append(game)
    return kinds if len(kinds) <= MAX_CONDITIONS else {}


def _exported(entries: Entries, seating: Seating) -> Stated:
    """From the first rows of each condition's first game. Assumed payoffs are exported empty."""
    columns, stated = entries.table.columns, {}

    def number(column: str, row: int) -> float:
        return float(columns[column][row].replace(",", "."))

    for (name, size), (game, *_) in _kinds(entries, seating).items():
        rows = entries.row[seating.entry[seating.starts[game] :][:size]]
        paid = entries.row[(entries.game == game) & (entries.action == VOLUNTEER)]
        if not any(columns["cost"][row] for row in rows):
            continue
        try:
            benefit = float(BENEFIT.default)
            if "benefit" in columns:
                benefit = number("benefit", rows[0])
            elif "payoff" in columns and len(paid):
                benefit = round(number("payoff", paid[0]) + number("cost", paid[0]), 4)
            stated[name, size] = Condition(name, tuple(number("cost", r) for r in rows), benefit)
        except ValueError as error:
            raise entries.error(
                f"the payoffs from row {entries.table.rows[rows[0]]} on cannot be used ({error}). "
                "Correct them, or delete the cost column."
            ) from error
    return stated


def _common_costs(costs: Array) -> Array | None:
    """From the costs seen by game and seat: those of every game, in whatever order of seats."""
    seen = ~np.isnan(costs)
    whole = costs[seen.all(axis=1).argmax()] if seen.all(axis=1).any() else np.fmax.reduce(costs)
    if not seen.all(axis=1).any() and (whole != np.fmin.reduce(costs)).any():
        return None
    values, times = np.unique(whole, return_counts=True)
    found = (costs[:, :, None] == values).sum(axis=1)
    return whole if (found <= times).all() and found.sum() == seen.sum() else None


def _earned(
    entries: Entries, seating: Seating, pay: Array, name: str, games: list[int]
) -> tuple[Condition, Array] | None:
    """A condition's payoffs and the costs seen in its games, if every payoff bears them out."""
    size, own = (
        seating.starts[games[0] + 1] - seating.starts[games[0]],
        np.isin(entries.game, games),
    )
    game, seat, action, pay = entries.game[own], seating.seat[own], entries.action[own], pay[own]
    meeting = combine(game, entries.round[own] - entries.round.min())
    known = (np.bincount(meeting, action != MISSING) == size)[meeting] & ~np.isnan(pay)
    provided = (np.bincount(meeting, action == VOLUNTEER) > 0)[meeting]
    gained = np.unique(pay[known & provided & (action == DEFECT)])
    # An endowment is paid whatever happens.
    without = np.unique(pay[known & ~provided])
    if len(gained) != 1 or len(without) > 1:
        return None
    paid = known & (action == VOLUNTEER)
    cost = (gained[0] - pay[paid]).round(DECIMALS)
    place = np.searchsorted(games, game[paid]), seat[paid]
    costs = np.full((len(games), size), np.nan)
    costs[place] = cost
    if (costs[place] != cost).any() or (common := _common_costs(costs)) is None:
        return None
    try:
        benefit = round(float(gained[0] - without.sum()), DECIMALS)
        return Condition(name, tuple(common.tolist()), benefit), costs
    except InputError:
        return None


def _cheapest(condition: Condition, costs: Array) -> list[int | None]:
    """In each game, the seat that paid the lowest cost, or the only one whose cost is unseen."""
    if condition.strong is None:
        return [None] * len(costs)
    lowest = costs == condition.costs[condition.strong]
    seats = np.where(lowest.any(axis=1, keepdims=True), lowest, np.isnan(costs))
    return [int(own.argmax()) if own.sum() == 1 else None for own in seats]


def file_payoffs(
    entries: Entries, seating: Seating, marked: Sequence[int | None], notes: list[str]
) -> tuple[Stated, list[int | None]]:
    """The payoffs by condition, and each game's strong seat: the marked one, or the cheapest."""
    table, strong = entries.table, list(marked)
    if table.layout == OWN and "cost" in table.columns:
        return _exported(entries, seating), strong
    names = [] if entries.roles.players else named(table, entries.roles, "payoff")
    names = [name for name in names if len(entries.column(name).tally) > 1]
    stated: Stated = {}
    kinds = _kinds(entries, seating) if names else {}
    for column in (entries.column(name) for name in names):
        if len(column.values) > MOST_PAYOFFS:
            continue
        numbers = [own[0] if len(own := readings(text)) == 1 else np.nan for text in column.values]
        pay = np.array(numbers, float)[column.codes].round(DECIMALS)
        for kind, games in kinds.items():
            if kind not in stated and (found := _earned(entries, seating, pay, kind[0], games)):
                stated[kind] = found[0]
                for game, seat in zip(games, _cheapest(*found), strict=True):
                    strong[game] = seat if strong[game] is None else strong[game]
    notes += [
        f"Column {quoted(names[0])} does not show one benefit and every cost for {quoted(name)}."
        for name, size in kinds if (name, size) not in stated
    ]  # fmt: skip
    return stated, strong
