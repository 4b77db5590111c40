"""Runs a study in all its conditions and compares it with the humans."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.games.bootstrap import bootstrap, interval
from vod_engine.games.dynamics import Dynamics, find_dynamics
from vod_engine.games.game import Game, costs_text
from vod_engine.games.measures import compared_names, percentages
from vod_engine.simulation.batch import Cells, game_id, play_cells
from vod_engine.simulation.scores import (
    MEASURES,
    fit_by_condition,
    game_rounds,
    human_values,
)
from vod_engine.studies.study import Study

if TYPE_CHECKING:
    import pandas as pd

MAX_GAMES_IN_ALL = 30_000_000
MAX_SAMPLED_ACTIONS = 20_000_000
GAMES_A_TABLE = 100_000


def study_cells(
    study: Study, streams: Sequence[int] | Array = (), varied: Mapping[str, Array] | None = None
) -> Cells:
    """The study's conditions once a stream. `varied` has a value a stream, for all seats."""
    streams = np.asarray(streams if len(streams) else [study.stream])
    count = len(study.conditions)
    by_cell = {name: np.repeat(values, count) for name, values in (varied or {}).items()}
    return Cells(
        study.seats,
        benefit=np.tile([condition.benefit for condition in study.conditions], len(streams)),
        costs=np.tile([condition.costs for condition in study.conditions], (len(streams), 1)),
        ids=game_id(streams[:, None], np.arange(count)).ravel(),
        varied=[by_cell] * study.players,
        conditions=study.conditions,
        protocol=study.protocol,
    )


@dataclass(frozen=True, eq=False)
class Results:
    """What `run` returns. `games`, `lni` and `fit` are the tables that `vod run` writes."""

    study: Study
    """The study that was run."""
    counts: Array
    """Rounds by kind of pattern, condition and game."""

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

    def game_tables(self, progress: Progress | None = None) -> Iterator["pd.DataFrame"]:
        """`games` in parts, for a run that is too large to hold. `progress` is as for `run`."""
        import pandas as pd

        study = self.study
        for number, condition in enumerate(study.conditions):
            played_for = {"costs": costs_text(condition.costs), "benefit": condition.benefit}
            for first in range(0, study.games, GAMES_A_TABLE):
                if progress:
                    progress(number * study.games + first, self.rounds.size)
                part = slice(first, first + GAMES_A_TABLE)
                rounds = self.rounds[number, part]
                games = np.arange(len(rounds)) + first + 1
                described = {"condition": condition.name, "game": games, "rounds": rounds}
                indices = percentages(self.counts[:, number, part], rounds)
                yield pd.DataFrame(described | indices | {"model": study.models} | played_for)

    @cached_property
    def games(self) -> "pd.DataFrame":
        """games.csv: a row for each game."""
        import pandas as pd

        return pd.concat(self.game_tables(), ignore_index=True)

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


def run(study: Study, *, workers: int | None = None, progress: Progress | None = None) -> Results:
    """Play `study.games` games in each condition. People and forks take no part.

    Args:
        study: What to play.
        workers: How many cores to use; all by default. It never changes a result.
        progress: Called with the games done and the games in all. It stops the run by raising.
    """
    if study.games * len(study.conditions) > MAX_GAMES_IN_ALL:
        raise InputError(f"A run holds at most {MAX_GAMES_IN_ALL:,} games in all. Lower games.")
    outcome = play_cells(
        study_cells(study),
        study.seed,
        study.games,
        study.lengths,
        workers=workers,
        progress=progress,
    )
    return Results(study, outcome.counts)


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
