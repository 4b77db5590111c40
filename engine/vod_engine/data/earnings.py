"""The benefit and the costs that a file states, or that its payoffs show.

A game's pay scale is what a player earns if nobody volunteers, what it earns if only others do,
the rule for several volunteers, and then what a volunteer earns in each seat. It is NaN where that
never happened, and infinite throughout if the choices do not explain the payoffs.
"""

import re
from typing import NamedTuple

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.base.numbers import readings
from vod_engine.data.candidates import free_columns
from vod_engine.data.column import Column, blank
from vod_engine.data.entries import Entries
from vod_engine.data.layouts import OWN
from vod_engine.data.numbering import count, totals
from vod_engine.data.people import sole_seats
from vod_engine.data.words import PAYOFFS, key
from vod_engine.games.condition import SEVERAL, Condition
from vod_engine.games.game import VOLUNTEER
from vod_engine.games.payoffs import BENEFIT, PLAYERS
from vod_engine.rules.seat import SPOIL

NOBODY, OTHERS, RULE, SEATS = range(4)
WIDTH, DECIMALS = SEATS + int(PLAYERS.high), 8
ENOUGH = 0.9
"""The share of a game's payoffs that must fit its scale. A timeout may have been paid nothing."""
UNIT = re.compile(r"^[$€£¥] ?| ?([$€£¥]|[a-z]+\.?)$", re.IGNORECASE)


class Shown(NamedTuple):
    condition: Condition
    strong: list[int | None]
    """By game."""
    whole: bool
    """False if a cost was never paid, and is taken to equal the highest that was."""


def _amounts(column: Column) -> Array:
    found = (readings(UNIT.sub("", text)) for text in column.values)
    return column.mapped(float(own[0]) if own else np.nan for own in found)


def _scales(entries: Entries, place: Array | int, pay: Array) -> Array:
    """From each row's pay and its place in its game's scale."""
    import pandas as pd

    found = pd.Series(pay).groupby(entries.game * WIDTH + place).median()
    scales = np.array(found.reindex(range(count(entries.game) * WIDTH))).reshape(-1, WIDTH)
    fitting = np.bincount(entries.game, scales[entries.game, place] == pay)
    scales[fitting < ENOUGH * np.bincount(entries.game, ~np.isnan(pay))] = np.inf
    return scales


def _stated(entries: Entries) -> Array:
    """Our own exports have the costs, unless they were assumed."""
    cost, benefit, payoff = (
        _amounts(entries.table.columns.get(name) or blank(len(entries.table)))
        for name in ("cost", "benefit", "payoff")
    )
    unstated = np.isnan(benefit) & (entries.action == VOLUNTEER)
    benefit = np.where(unstated, (payoff + cost).round(4), benefit)
    gain = _scales(entries, OTHERS, benefit)[:, [OTHERS]]
    gain = np.nan_to_num(gain, nan=float(BENEFIT.default))
    costs = _scales(entries, SEATS + entries.seat, cost)
    costs[np.isfinite(costs[:, SEATS]), OTHERS] = 0
    return np.asarray(gain - costs)


def _costs_shown(scales: Array) -> int:
    return int((scales[:, SEATS:] < scales[:, [OTHERS]]).sum())


def _earned(entries: Entries, column: Column) -> Array:
    chose = entries.action == VOLUNTEER
    went, pay = totals(chose, entries.meeting), np.where(entries.complete, _amounts(column), np.nan)
    # Clashes are spoiled in a game where they all pay just what a round without a volunteer does.
    without = np.nan_to_num(_scales(entries, NOBODY, np.where(went, np.nan, pay))[:, NOBODY])
    clash = (went > 1) & ~np.isnan(pay)
    clashes, unpaid = (
        np.bincount(entries.game, f) for f in (clash, clash & (pay == without[entries.game]))
    )
    spoiled = (clashes > 0) & (clashes == unpaid)
    place = np.where(
        clash & spoiled[entries.game], NOBODY, np.where(chose, SEATS + entries.seat, went > 0)
    )
    scales = _scales(entries, place, pay)
    scales[spoiled, RULE] = SPOIL
    return scales if _costs_shown(scales) else np.full_like(scales, np.inf)


def pay_scales(entries: Entries) -> Array:
    """By game, from the column of payoffs that the choices explain best."""
    table = entries.table
    if table.layout == OWN and "cost" in table.columns:
        return _stated(entries)
    names = [name for name in free_columns(table, entries.roles) if PAYOFFS.match(key(name))]
    found = (_earned(entries, table.columns[n]) for n in names if table.columns[n].variety > 1)
    return max(found, key=_costs_shown, default=np.full((count(entries.game), WIDTH), np.nan))


def shown_payoffs(name: str, size: int, scales: Array) -> Shown | None:
    """The one benefit and set of costs that these games' scales fit, in any order of seats."""
    unexplained = np.isinf(scales).any(axis=1, keepdims=True)
    scales = np.where(unexplained, np.nan, scales)
    # What is earned if nobody volunteers is an endowment, which is paid whatever happens.
    without, gained = (np.unique(own[~np.isnan(own)]) for own in scales.T[:RULE])
    if len(gained) != 1 or len(without) > 1 or unexplained.mean() > 0.5:
        return None
    costs = seen = (gained[0] - scales[:, SEATS : SEATS + size]).round(DECIMALS)
    if np.isfinite(costs).sum(axis=1).max() < 2:
        return None
    if np.array_equal(np.fmax.reduce(costs), np.fmin.reduce(costs)):
        seen = np.vstack([np.fmax.reduce(costs), costs])
    values = np.unique(costs[np.isfinite(costs)])[: size + 1]
    common = np.repeat(values, (seen[:, :, None] == values).sum(axis=1).max(axis=0))
    if len(common) > size:
        return None
    padded = np.pad(common, (0, size - len(common)), "maximum")
    by_seat = next((own for own in seen if np.isfinite(own).all()), padded)
    try:
        benefit = round(float(gained[0] - without.sum()), DECIMALS)
        several = SEVERAL.choices[int(np.nanmax(scales[:, RULE], initial=0))]
        condition = Condition(name, tuple(by_seat.tolist()), benefit, several=several)
    except InputError:
        return None
    # The strong seat paid the lowest cost, or else is the only one whose cost is unseen.
    lowest = costs == common[0]
    seats = np.where(lowest.any(axis=1, keepdims=True), lowest, np.isnan(costs))
    return Shown(condition, sole_seats(seats & (condition.strong is not None)), len(common) == size)
