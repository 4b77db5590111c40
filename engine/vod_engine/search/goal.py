"""What a search aims at, and how far a population of settings is from it."""

from dataclasses import dataclass

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.games.measures import compared_names
from vod_engine.games.protocols import Protocol
from vod_engine.games.target import Target
from vod_engine.rules.patterns import SOLE
from vod_engine.search.space import Shape
from vod_engine.simulation.batch import play_cells
from vod_engine.simulation.runs import study_cells
from vod_engine.simulation.scores import game_rounds
from vod_engine.studies.study import Study

# No percentage can vary more. It stands in for the SD of a single human game.
WIDEST_SD = 50.0


def behaviour(counts: Array, rounds: Array, protocol: Protocol, spread: bool) -> Array:
    """From counts by (kind, ..., condition, game) to figures by (..., condition, figure).

    The figures are the compared values and, with `spread`, their SDs and then the efficiency.
    """
    values = protocol.average(counts, rounds)
    if not spread:
        return values
    percent = (100 / rounds).astype(np.float32)
    by_game = protocol.compared_counts(counts, rounds).astype(np.float32) * percent
    efficiency = (counts[SOLE] * percent).mean(axis=-1, keepdims=True)
    return np.concatenate([values, np.moveaxis(by_game.std(axis=-1), 0, -1), efficiency], axis=-1)


@dataclass(frozen=True, eq=False)
class Goal:
    figures: Array
    """The humans' `behaviour`; NaN where it is unknown."""
    noise: float
    """The sampling error of their means, as an RMSE."""

    @classmethod
    def of(cls, target: Target, study: Study, spread: bool) -> "Goal":
        values = len(compared_names(study.players))
        figures, variances = np.full((len(study.conditions), 2 * values + 1), np.nan), []
        for row, condition in zip(figures, study.conditions, strict=True):
            if humans := target.find(condition.name, study.players):
                row[:] = [*humans.mean, *humans.sd, humans.efficiency]
                variances.append(np.nan_to_num(humans.sd, nan=WIDEST_SD) ** 2 / humans.games)
        return cls(figures if spread else figures[:, :values], float(np.sqrt(np.mean(variances))))

    def distance(self, figures: Array) -> Array:
        """The root mean square gap over the known figures: the RMSE, if they are the means."""
        gaps = (figures - self.figures)[..., ~np.isnan(self.figures)]
        return np.asarray(np.sqrt((gaps**2).mean(axis=-1)))


@dataclass(frozen=True, eq=False)
class Bench:
    """Plays candidates, with a seed that no reported score uses."""

    study: Study
    spread: bool
    seed: int

    def play(self, shape: Shape, points: Array, games: int, stream: int) -> Array:
        """`behaviour` by point. The points share their dice, which sharpens their ranking."""
        study = self.study.with_setting(shape.setting)
        cells = study_cells(study, np.full(len(points), stream), shape.values(points))
        counts = play_cells(cells, self.seed, games, study.lengths, workers=1).counts
        counts = counts.reshape(len(counts), len(points), len(study.conditions), games)
        return behaviour(counts, game_rounds(study.lengths, games), study.protocol, self.spread)
