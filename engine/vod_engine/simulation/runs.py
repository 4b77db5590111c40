"""Runs a study in all its conditions and compares it with the humans."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.games.bootstrap import bootstrap, interval
from vod_engine.games.dynamics import Dynamics, find_dynamics
from vod_engine.games.game import Game
from vod_engine.games.measures import compared_names, percentages
from vod_engine.games.payoffs import costs_text
from vod_engine.games.spans import Span
from vod_engine.games.tallies import tally_measures, tally_names
from vod_engine.simulation.batch import play_cells
from vod_engine.simulation.cells import study_cells
from vod_engine.simulation.measuring import measure_cells, turned
from vod_engine.simulation.scores import (
    MEASURES,
    fit_by_condition,
    game_rounds,
    human_values,
)
from vod_engine.studies.changes import Fork
from vod_engine.studies.study import Study

if TYPE_CHECKING:
    import pandas as pd

MAX_GAMES_IN_ALL = 30_000_000
MAX_SAMPLED_ACTIONS = 20_000_000
MAX_KEPT_TALLIES = 30_000_000
GAMES_A_TABLE = 100_000


@dataclass(frozen=True, eq=False)
class Results:
    """What `run` returns. `games`, `lni` and `fit` are the tables that `vod run` writes."""

    study: Study
    """The study that was run."""
    counts: Array
    """Rounds by kind of pattern, condition and game."""
    fork: Fork | None = None
    """The changes that were made in every game, if any."""
    tallies: Array | None = None
    """Behind `nobody`, the payoffs and the shares; None if `games` has yet to work them out."""
    workers: int | None = None
    """The cores that it may use for that."""

    @cached_property
    def rounds(self) -> Array:
        """The length of each game, by condition and game."""
        return game_rounds(self.study.lengths, self.study.games)

    @cached_property
    def values(self) -> Array:
        """The LNI by condition and compared value."""
        # One condition at a time, since averaging copies the counts.
        by_condition = zip(self.counts.swapaxes(0, 1), self.rounds, strict=True)
        return np.array([self.study.protocol.average(*each) for each in by_condition])

    @cached_property
    def human(self) -> Array:
        """The humans' `values`; NaN where they did not play."""
        return human_values(self.study)

    @cached_property
    def _resampled(self) -> Array:
        protocol, draws = self.study.protocol, []
        for number, rounds in enumerate(self.rounds):
            by_game = 100.0 * protocol.compared_counts(self.counts[:, number], rounds)
            by_game /= rounds
            draws.append(bootstrap(by_game, median=protocol.takes_median, sample=number))
            del by_game  # a gigabyte in the largest run
        return np.stack(draws, 1)

    @cached_property
    def value_interval(self) -> Array:
        """The low and high ends of the 95% bootstrap intervals of `values`."""
        return interval(self._resampled)

    @cached_property
    def fits(self) -> Array:
        """RMSE, NRMSE and R² by condition, and combined last."""
        return fit_by_condition(self.values, self.human)

    @cached_property
    def rmse_interval(self) -> Array:
        """The low and high ends of the RMSE's 95% interval, by condition and combined last."""
        return interval(fit_by_condition(self._resampled, self.human)[..., 0])

    def ready(self) -> "Results":
        """With the figures worked out now, on this thread, rather than on first use."""
        _ = self.fits, self.value_interval, self.rmse_interval
        return self

    @property
    def rmse(self) -> float:
        """The combined fit."""
        return float(self.fits[-1, 0])

    @property
    def has_humans(self) -> bool:
        """Whether the humans played any of its conditions."""
        return not np.isnan(self.human).all()

    @property
    def condition_names(self) -> list[str]:
        """In the study's order."""
        return [condition.name for condition in self.study.conditions]

    def _measured(self, number: int, part: slice, span: Span) -> dict[str, Array]:
        """Tallies take much memory, so a large run plays its games again for them."""
        study, rounds = self.study, self.rounds[number, part]
        if self.tallies is not None and span == Span():
            counts, tallies = self.counts[:, number, part], self.tallies[:, number, part]
            return percentages(counts, rounds) | tally_measures(tallies, rounds)
        cells = study_cells(study, fork=self.fork).of_condition(number, part.start)
        lengths, calls = [turned(study.lengths[number], part.start)], self.rounds.size / len(rounds)
        found = measure_cells(
            cells, study.seed, len(rounds), lengths, span, workers=self.workers, job_calls=calls
        )
        return {name: values[0] for name, values in found.items()}

    def game_tables(
        self, progress: Progress | None = None, during: object = None
    ) -> Iterator["pd.DataFrame"]:
        """`games` in parts, for a run that is too large to hold.

        Args:
            progress: As for `run`.
            during: The rounds to measure, such as (31, 60) or "31-"; all by default.
        """
        import pandas as pd

        study, span = self.study, Span.of(during)
        for number, condition in enumerate(study.conditions):
            played_for = {"costs": costs_text(condition.costs), "benefit": condition.benefit}
            for first in range(0, study.games, GAMES_A_TABLE):
                if progress:
                    progress(number * study.games + first, self.rounds.size)
                part = slice(first, first + GAMES_A_TABLE)
                rounds = (self.rounds[number, part].clip(max=span.last) - span.first + 1).clip(0)
                games = np.arange(len(rounds)) + first + 1
                described = {"condition": condition.name, "game": games, "rounds": rounds}
                measured = self._measured(number, part, span)
                tallied = {name: measured.pop(name) for name in tally_names(study.players)}
                yield pd.DataFrame(
                    described | measured | {"model": study.models} | played_for | tallied
                )

    def games_during(self, rounds: object) -> "pd.DataFrame":
        """`games` with every measure taken over these `rounds` alone, such as (31, 60) or "31-"."""
        import pandas as pd

        return pd.concat(self.game_tables(during=rounds), ignore_index=True)

    @cached_property
    def games(self) -> "pd.DataFrame":
        """games.csv: a row for each game."""
        return self.games_during(None)

    @cached_property
    def lni(self) -> "pd.DataFrame":
        """lni.csv: a row for each condition and pattern."""
        import pandas as pd

        rows = [self.condition_names, compared_names(self.study.players)]
        index = pd.MultiIndex.from_product(rows, names=["condition", "pattern"])
        low, high = self.value_interval
        columns = {"value": self.values, "low": low, "high": high, "human": self.human}
        return pd.DataFrame({k: v.ravel() for k, v in columns.items()}, index).reset_index()

    @cached_property
    def fit(self) -> "pd.DataFrame":
        """fit.csv: a row for each condition, and `combined`."""
        import pandas as pd

        table = pd.DataFrame(self.fits, columns=list(MEASURES))
        table.insert(0, "condition", [*self.condition_names, "combined"])
        return table.assign(rmse_low=self.rmse_interval[0], rmse_high=self.rmse_interval[1])


def run(
    study: Study, fork: Fork | None = None, *, workers: int | None = None,
    progress: Progress | None = None, tally: bool = False,
) -> Results:  # fmt: skip
    """Play `study.games` games in each condition. The study's people take no part.

    Args:
        study: What to play.
        fork: Changes to make in every game, such as one of `study.forks`.
        workers: How many cores to use; all by default. It never changes a result.
        progress: Called with the games done and the games in all. It stops the run by raising.
        tally: Work out all of `Results.games` on the way, which is quicker if it will be needed.
    """
    total = study.games * len(study.conditions)
    if total > MAX_GAMES_IN_ALL:
        raise InputError(f"A run holds at most {MAX_GAMES_IN_ALL:,} games in all. Lower games.")
    if fork:
        study.replace(forks=(fork,), people=())  # checks that the fork fits the game
    tally = tally and total * (1 + 2 * study.players) <= MAX_KEPT_TALLIES
    cells = study_cells(study, fork=fork)
    outcome = play_cells(
        cells,
        study.seed,
        study.games,
        study.lengths,
        tally=tally,
        workers=workers,
        progress=progress,
    )
    return Results(study, outcome.counts, fork, outcome.tallies, workers)


def sample_games(study: Study, most: int = 1000, progress: Progress | None = None) -> list[Game]:
    """The first games of a run in each condition, with every action.

    Args:
        study: What to play.
        most: How many games a condition to return; fewer if they pass 20 million actions.
        progress: As for `run`.
    """
    one_each = len(study.conditions) * max(map(max, study.lengths)) * study.players
    games = min(study.games, most, max(MAX_SAMPLED_ACTIONS // one_each, 1))
    outcome = play_cells(
        study_cells(study), study.seed, games, study.lengths, keep_actions=True, progress=progress
    )
    assert outcome.actions is not None
    sampled: list[Game] = []
    rounds = game_rounds(study.lengths, games)
    for condition, actions, lengths in zip(study.conditions, outcome.actions, rounds, strict=True):
        sampled += (condition.game(actions[g, : lengths[g]], f"{g + 1}") for g in range(games))
    return sampled


def sample_dynamics(
    study: Study, most: int = 1000, progress: Progress | None = None
) -> dict[str, Dynamics]:
    """Of `sample_games`, by condition."""
    games, found = sample_games(study, most, progress), {}
    for done, condition in enumerate(study.conditions):
        if progress:
            progress(done, len(study.conditions))
        own = [game for game in games if game.condition == condition.name]
        found[condition.name] = find_dynamics(own, condition)
    return found
