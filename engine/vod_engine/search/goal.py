"""What a search aims at, and how far a population of settings is from it."""

from dataclasses import dataclass, replace

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.games.measures import compared_names
from vod_engine.games.protocols import Protocol
from vod_engine.games.target import Target
from vod_engine.rules.patterns import SOLE
from vod_engine.search.space import Shape
from vod_engine.simulation.batch import play_cells
from vod_engine.simulation.cells import study_cells
from vod_engine.simulation.scores import game_rounds
from vod_engine.studies.study import Study

# No percentage can vary more. It stands in for the SD of a single human game.
WIDEST_SD = 50.0


def _by_game(counts: Array, rounds: Array, protocol: Protocol) -> Array:
    percent = (100 / rounds).astype(np.float32)
    return np.asarray(protocol.compared_counts(counts, rounds).astype(np.float32) * percent)


def behaviour(counts: Array, rounds: Array, protocol: Protocol, spread: bool) -> Array:
    """From counts by (kind, ..., condition, game) to figures by (..., condition, figure).

    The figures are the compared values and, with `spread`, their SDs and then the efficiency.
    """
    values = protocol.average(counts, rounds)
    if not spread:
        return values
    sd = np.moveaxis(_by_game(counts, rounds, protocol).std(axis=-1), 0, -1)
    efficiency = (counts[SOLE] * (100 / rounds)).mean(axis=-1, keepdims=True)
    return np.concatenate([values, sd, efficiency], axis=-1)


def influences(counts: Array, rounds: Array, protocol: Protocol, spread: bool) -> Array:
    """How far each game pulls each figure of `behaviour`, by (figure, ..., game).

    A figure's sampling error is about that of a mean of these.
    """
    pulls = _by_game(counts, rounds, protocol)
    pulls -= pulls.mean(axis=-1, keepdims=True)
    if spread:
        sd = np.maximum(pulls.std(axis=-1, keepdims=True), 1e-6)
        efficiency = (counts[SOLE] * (100 / rounds)).astype(np.float32)
        pulls = np.concatenate([pulls, pulls**2 / (2 * sd), efficiency[None]])
        pulls -= pulls.mean(axis=-1, keepdims=True)
    return pulls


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

    def distance(self, played: Array) -> Array:
        """By point of a `Bench.play`, the root mean square gap: the RMSE, if figures are means.

        The dice add their variance to a squared gap. Left in, it would count against settings
        whose games differ, as people's do. Taking it out can leave a distance below zero.
        """
        squares = (played[:, 0] - self.figures) ** 2 - played[:, 1]
        mean = squares[:, ~np.isnan(self.figures)].mean(axis=-1)
        return np.asarray(np.sign(mean) * np.sqrt(np.abs(mean)))


@dataclass(frozen=True, eq=False)
class Bench:
    """Plays candidates, with a seed that no reported score uses."""

    study: Study
    spread: bool
    seed: int

    def counts(
        self, shape: Shape, points: Array, games: int, stream: int, calls: float = 1
    ) -> Array:
        """By kind, point, condition and game. The points share dice, which sharpens their order.

        `calls` is about how many like this one the shape will get.
        """
        study = self.study
        cells = study_cells(study, np.full(len(points), stream), shape.values(points))
        cells = replace(cells, seats=(shape.setting,) * study.players)
        counts = play_cells(
            cells, self.seed, games, study.lengths, workers=1, job_calls=calls
        ).counts
        return counts.reshape(len(counts), len(points), len(study.conditions), games)

    def summarise(self, counts: Array) -> Array:
        """By point, its `behaviour` and then the variance that the dice give to each mean in it."""
        study, games = self.study, counts.shape[-1]
        rounds = game_rounds(study.lengths, games)
        figures = behaviour(counts, rounds, study.protocol, self.spread)
        variances = np.zeros_like(figures)
        if not study.protocol.takes_median:
            by_game = _by_game(counts, rounds, study.protocol)
            squares = np.einsum("v...g,v...g->...v", by_game, by_game) / games
            means = figures[..., : len(by_game)]
            variances[..., : len(by_game)] = (squares - means**2) / (games - 1)
        return np.stack([figures, variances], axis=1)

    def play(self, shape: Shape, points: Array, games: int, stream: int, calls: float = 1) -> Array:
        return self.summarise(self.counts(shape, points, games, stream, calls))
