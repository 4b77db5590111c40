"""How norms come and go in a set of games, simulated or human."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.games.condition import Condition
from vod_engine.games.game import Game
from vod_engine.games.measures import (
    complete_rounds,
    convergence_bands,
    count_marks,
    earnings_end_to_end,
    end_to_end,
    percentages,
)

BINS = 10
NORM_ROUNDS = 10
"""A pattern is a norm once it has held this many rounds on end."""


@dataclass(frozen=True, eq=False)
class Spread:
    """How one index differs between games."""

    counts: Array
    """The games in each of BINS equal steps from 0 to 100%."""
    mean: float
    sd: float

    @classmethod
    def of(cls, values: Array) -> "Spread":
        known = values[~np.isnan(values)]
        sd = float(known.std(ddof=1)) if len(known) > 1 else np.nan
        return cls(np.histogram(known, BINS, (0, 100))[0], _mean(known), sd)


@dataclass(frozen=True, eq=False)
class Dynamics:
    """One condition's games. Of the 2016 experiment's, only the summaries are shipped."""

    count: int
    spread: dict[str, Spread]
    """For each index, by its column in games.csv."""
    by_round: Array
    """By band and round, the per cent of the games still going that are in that band."""
    norms: dict[str, float]
    """`formed`, `holds_from`, `breaks`, `efficiency` and `inequality`, over all the games."""
    games: Sequence[Game] = ()
    by_game: dict[str, Array] = field(default_factory=dict)
    """The indices of games.csv, and `holds_from`, `breaks` and `inequality`."""


def _over_games(by_game: dict[str, Array]) -> dict[str, float]:
    starts = by_game["holds_from"]
    formed = starts[~np.isnan(starts)]
    means = {name: _mean(by_game[name]) for name in ("breaks", "efficiency", "inequality")}
    holds_from = float(np.median(formed)) if len(formed) else np.nan
    return {"formed": 100 * len(formed) / len(starts), "holds_from": holds_from} | means


def _mean(values: Array) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else np.nan


def _norms(bands: Array, starts: Array, lengths: Array) -> dict[str, Array]:
    """The round in which each game's first norm starts, and how many of its norms end early."""
    edges = np.nonzero(np.diff(bands, axis=1, prepend=False))[1].reshape(-1, 2)
    first, last = edges[edges[:, 1] - edges[:, 0] >= NORM_ROUNDS].T
    game = np.searchsorted(starts, first, side="right") - 1
    holds_from = np.full(len(starts), np.nan)
    np.fmin.at(holds_from, game, first - starts[game] + 1.0)
    ends = np.unique(last[last < starts[game] + lengths[game] - 1])
    broken = np.searchsorted(starts, ends, side="right") - 1
    return {"holds_from": holds_from, "breaks": np.bincount(broken, minlength=len(starts)) * 1.0}


def _gini(totals: Array) -> Array:
    gaps = np.abs(totals[:, :, None] - totals[:, None, :]).mean(axis=(1, 2))
    mean = totals.mean(axis=1)
    return np.asarray(gaps / (2 * np.where(mean > 0, mean, np.nan)))


def find_dynamics(games: Sequence[Game], condition: Condition) -> Dynamics:
    """Of one or more games that were played in this condition."""
    actions, lengths = end_to_end(games)
    starts, bands = np.cumsum(lengths) - lengths, convergence_bands(actions)
    indices = percentages(*count_marks(games))
    by_game = indices | _norms(bands[: condition.players], starts, lengths)
    payoffs = earnings_end_to_end(games, condition)
    by_game["inequality"] = _gini(np.add.reduceat(payoffs, starts))
    round_of = np.arange(len(actions)) - np.repeat(starts, lengths)
    going = np.bincount(round_of, complete_rounds(actions))[:-1]
    shares = np.array([np.bincount(round_of, band)[:-1] for band in bands])
    by_round = 100 * shares / np.where(going > 0, going, np.nan)
    spread = {name: Spread.of(values) for name, values in indices.items()}
    return Dynamics(len(games), spread, by_round, _over_games(by_game), games, by_game)
