"""How norms come and go in a set of games, simulated or human."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vod_engine.batch import Progress
from vod_engine.game import Condition, Game
from vod_engine.lanes import Lanes
from vod_engine.measures import (
    complete_rounds,
    convergence_lanes,
    count_marks,
    end_to_end,
    percentages,
)
from vod_engine.seat import game_payoffs

NORM_ROUNDS = 10
"""A pattern is a norm once it has held this many rounds on end."""


@dataclass(frozen=True, eq=False)
class Dynamics:
    """One condition's games."""

    condition: Condition
    games: Sequence[Game]
    by_game: dict[str, Lanes]
    """The columns of games.csv, and `holds_from`, `breaks` and `inequality`."""
    by_round: Lanes
    """By lane and round, the per cent of the games still going that are in that lane."""

    def summary(self) -> dict[str, float]:
        formed = self.by_game["holds_from"][~np.isnan(self.by_game["holds_from"])]
        means = {name: _mean(self.by_game[name]) for name in ("breaks", "efficiency", "inequality")}
        holds_from = float(np.median(formed)) if len(formed) else np.nan
        return {"formed": 100 * len(formed) / len(self.games), "holds_from": holds_from} | means


def _mean(values: Lanes) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else np.nan


def _norms(lanes: Lanes, starts: Lanes, lengths: Lanes) -> dict[str, Lanes]:
    """The round in which each game's first norm starts, and how many of its norms end early."""
    edges = np.nonzero(np.diff(lanes, axis=1, prepend=False))[1].reshape(-1, 2)
    first, last = edges[edges[:, 1] - edges[:, 0] >= NORM_ROUNDS].T
    game = np.searchsorted(starts, first, side="right") - 1
    holds_from = np.full(len(starts), np.nan)
    np.fmin.at(holds_from, game, first - starts[game] + 1.0)
    ends = np.unique(last[last < starts[game] + lengths[game] - 1])
    broken = np.searchsorted(starts, ends, side="right") - 1
    return {"holds_from": holds_from, "breaks": np.bincount(broken, minlength=len(starts)) * 1.0}


def _gini(totals: Lanes) -> Lanes:
    gaps = np.abs(totals[:, :, None] - totals[:, None, :]).mean(axis=(1, 2))
    mean = totals.mean(axis=1)
    return np.asarray(gaps / (2 * np.where(mean > 0, mean, np.nan)))


def find_dynamics(
    games: Sequence[Game], conditions: Sequence[Condition], progress: Progress | None = None
) -> list[Dynamics]:
    """One for each condition that has games."""
    found = []
    for done, condition in enumerate(conditions):
        if progress:
            progress(done, len(conditions))
        key = condition.name, condition.players
        if own := [game for game in games if (game.condition, game.players) == key]:
            found.append(_condition_dynamics(own, condition))
    return found


def _condition_dynamics(games: Sequence[Game], condition: Condition) -> Dynamics:
    actions, lengths = end_to_end(games)
    starts, lanes = np.cumsum(lengths) - lengths, convergence_lanes(actions)
    by_game = percentages(*count_marks(games)) | _norms(lanes[: condition.players], starts, lengths)
    by_strong = {game.strong: game for game in games}
    costs_of = {strong: condition.costs_in(game) for strong, game in by_strong.items()}
    costs = np.repeat([costs_of[game.strong] for game in games], lengths, axis=0)
    payoffs = np.nan_to_num(game_payoffs(actions, condition.benefit, costs))
    by_game["inequality"] = _gini(np.add.reduceat(payoffs, starts))
    round_of = np.arange(len(actions)) - np.repeat(starts, lengths)
    going = np.bincount(round_of, complete_rounds(actions))[:-1]
    shares = np.array([np.bincount(round_of, lane)[:-1] for lane in lanes])
    return Dynamics(condition, games, by_game, 100 * shares / np.where(going > 0, going, np.nan))
