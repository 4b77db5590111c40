"""Runs a study in all its conditions and compares it with the humans."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from vod_engine.batch import Cells, Progress, game_id, play_cells
from vod_engine.errors import InputError
from vod_engine.fit import (
    MEASURES,
    average,
    bootstrap,
    fit_by_condition,
    game_rounds,
    human_values,
    interval,
)
from vod_engine.game import Game
from vod_engine.lanes import Lanes
from vod_engine.measures import compared_counts, compared_names, percentages
from vod_engine.study import Study

if TYPE_CHECKING:
    import pandas as pd

MAX_GAMES_IN_ALL = 30_000_000
MAX_SAMPLED_ACTIONS = 20_000_000


def study_cells(
    study: Study, streams: Sequence[int] | Lanes = (), varied: Mapping[str, Lanes] | None = None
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
    )


@dataclass(frozen=True, eq=False)
class Results:
    """`games`, `lni` and `fit` are the tables that `vod run` writes."""

    study: Study
    counts: Lanes
    """Rounds by kind of mark, condition and game."""

    @cached_property
    def rounds(self) -> Lanes:
        return game_rounds(self.study.lengths, self.study.games)

    @cached_property
    def values(self) -> Lanes:
        """The LNI by condition and compared value."""
        return average(self.counts, self.rounds, self.study.protocol)

    @cached_property
    def human(self) -> Lanes:
        return human_values(self.study)

    @cached_property
    def _resampled(self) -> Lanes:
        protocol = self.study.protocol
        by_game = 100.0 * compared_counts(self.counts, self.rounds, protocol) / self.rounds
        conditions = range(len(self.study.conditions))
        median = protocol == "thesis"
        return np.stack([bootstrap(by_game[:, c], median=median, sample=c) for c in conditions], 1)

    @cached_property
    def value_interval(self) -> Lanes:
        return interval(self._resampled)

    @cached_property
    def fits(self) -> Lanes:
        """RMSE, NRMSE and R² by condition, and combined last."""
        return fit_by_condition(self.values, self.human)

    @cached_property
    def rmse_interval(self) -> Lanes:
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
        return not np.isnan(self.human).all()

    @property
    def condition_names(self) -> list[str]:
        return [condition.name for condition in self.study.conditions]

    @cached_property
    def games(self) -> "pd.DataFrame":
        import pandas as pd

        names, games = self.condition_names, self.study.games
        described = {
            "condition": pd.Index(names).repeat(games),
            "game": np.tile(np.arange(1, games + 1), len(names)),
            "rounds": self.rounds.ravel(),
        }
        indices = percentages(self.counts.reshape(len(self.counts), -1), self.rounds.ravel())
        return pd.DataFrame(described | indices)

    @cached_property
    def lni(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [self.condition_names, compared_names(self.study.players)]
        index = pd.MultiIndex.from_product(rows, names=["condition", "pattern"])
        low, high = self.value_interval
        columns = {"value": self.values, "low": low, "high": high, "human": self.human}
        return pd.DataFrame({k: v.ravel() for k, v in columns.items()}, index).reset_index()

    @cached_property
    def fit(self) -> "pd.DataFrame":
        import pandas as pd

        table = pd.DataFrame(self.fits, columns=list(MEASURES))
        table.insert(0, "condition", [*self.condition_names, "combined"])
        return table.assign(rmse_low=self.rmse_interval[0], rmse_high=self.rmse_interval[1])


def run(study: Study, *, workers: int | None = None, progress: Progress | None = None) -> Results:
    """Play `study.games` games in each condition. People and forks take no part."""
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
    """The run's first games in each condition, as many as `most` and a bound on memory allow."""
    one_each = len(study.conditions) * max(map(max, study.lengths)) * study.players
    games = min(study.games, most, max(MAX_SAMPLED_ACTIONS // one_each, 1))
    outcome = play_cells(
        study_cells(study), study.seed, games, study.lengths, keep_actions=True, progress=progress
    )
    assert outcome.actions is not None
    sampled: list[Game] = []
    rounds = game_rounds(study.lengths, games)
    for condition, actions, lengths in zip(study.conditions, outcome.actions, rounds, strict=True):
        name, strong = condition.name, condition.strong
        sampled += (Game(actions[g, : lengths[g]], name, f"{g + 1}", strong) for g in range(games))
    return sampled


def draw_fits(study: Study, draws: int, progress: Progress | None = None) -> Lanes:
    """The fits of many independent repeats of a run, by (draw, condition or combined, measure)."""
    cells = study_cells(study, study.stream + np.arange(draws))
    counts = play_cells(cells, study.seed, study.games, study.lengths, progress=progress).counts
    counts = counts.reshape(len(counts), draws, len(study.conditions), study.games)
    values = average(counts, game_rounds(study.lengths, study.games), study.protocol)
    return fit_by_condition(values, human_values(study))
