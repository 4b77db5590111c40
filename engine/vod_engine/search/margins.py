"""Whether the data tells a setting apart from the best one.

A setting is inside a 95% interval if its loss exceeds the best's by at most 0.98 standard errors
of that difference. If the model is right, this is the likelihood-ratio test: a difference of D has
the variance 2D, so the limit is D = 1.92. The standard error is the largest of those that the
setting itself implies, that the games show, and that the lab sessions show.
"""

from functools import cached_property
from math import ceil

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.games.experiment import experiment_errors
from vod_engine.games.measures import count_marks
from vod_engine.search.goal import influences
from vod_engine.search.judge import Aim, Judge, Scores
from vod_engine.search.space import Shape
from vod_engine.simulation.scores import game_rounds

NORMAL, STREAM = 1.96, 2**30
GAMES_A_HUMAN_GAME, FEWEST_GAMES, MOST_GAMES = 6, 96, 4096
FEWEST_SESSIONS = 3


def half_width(parts: Array) -> Array:
    """Of the 95% interval of a sum of independent parts, which lie along the last axis."""
    from scipy.special import stdtrit

    count = parts.shape[-1]
    if count < 2:
        return np.full(parts.shape[:-1], np.nan)
    return np.asarray(stdtrit(count - 1, 0.975) * np.sqrt(count) * parts.std(axis=-1, ddof=1))


class Margins:
    def __init__(self, judge: Judge, aim: Aim, shape: Shape, best: Array, particles: int) -> None:
        self.judge, self.aim, self.particles = judge, aim, particles
        study = self.study = judge.bench.study
        humans = [study.target.find(each.name, study.players) for each in study.conditions]
        self.sizes = np.array([each.games if each else 1 for each in humans])
        games = np.clip(GAMES_A_HUMAN_GAME * self.sizes.max(), FEWEST_GAMES, MOST_GAMES)
        self.games = 16 * ceil(games / 16)
        self.best = self._score(shape, best[None])[0]

    def _score(self, shape: Shape, points: Array) -> tuple[Scores, Array]:
        bench, losses = self.judge.bench, self.judge.losses(shape, points, self.particles, STREAM)
        if not self.aim.weight:
            return Scores(losses, np.zeros((len(points), 0))), np.zeros(0)
        counts = bench.counts(shape, points, self.games, STREAM)
        rounds = game_rounds(self.study.lengths, self.games)
        pulls = influences(counts, rounds, self.study.protocol, bench.spread)
        return Scores(losses, bench.summarise(counts)), pulls

    @cached_property
    def _pulls(self) -> Array:
        """By raw game, condition and figure, how far that game has moved the humans' figure."""
        assert self.judge.data
        games, figures = self.judge.data.games, self.aim.goal.figures
        pulls, (counts, rounds) = np.zeros((len(games), *figures.shape)), count_marks(games)
        for number, condition in enumerate(self.study.conditions):
            own = np.flatnonzero([game.condition == condition.name for game in games])
            if len(own):
                spread = self.judge.bench.spread
                found = influences(counts[:, own], rounds[own], self.study.protocol, spread)
                pulls[own, number] = found.T / len(own)
        return pulls

    @cached_property
    def _errors_of_2016(self) -> Array:
        """Like `_pulls`, by draw. Only the means' errors are known."""
        drawn = experiment_errors(500, np.random.default_rng(0))
        by_name = dict(zip(self.study.target.conditions, drawn.swapaxes(0, 1), strict=True))
        errors = np.zeros((len(drawn), *self.aim.goal.figures.shape))
        for number, condition in enumerate(self.study.conditions):
            errors[:, number, : drawn.shape[-1]] = by_name.get(condition.name, 0)
        return errors

    @cached_property
    def _sessions(self) -> Array:
        """By game and lab session, whether it is in it. Empty unless people played repeatedly."""
        assert self.judge.data
        names, number = np.unique([g.session for g in self.judge.data.games], return_inverse=True)
        linked = len(names) >= FEWEST_SESSIONS and self.judge.data.recurring
        return np.asarray(number[:, None] == np.arange(len(names) if linked else 0))

    def _margin(self, variance: Array, by_game: Array) -> Array:
        """From a difference's variance if the setting is true, and each game's part in it."""
        widths = [NORMAL * np.sqrt(variance) + 1e-9]
        if self.judge.data:
            widths += [half_width(by_game), half_width(by_game @ self._sessions)]
        return np.asarray(np.nanmax(widths, axis=0) / 2)

    def excess(self, shape: Shape, points: Array) -> tuple[Array, Scores]:
        """By point, its extra loss as a share of what chance explains. Up to 1 is inside."""
        aim, (scores, pulls) = self.aim, self._score(shape, points)
        by_game, found = (scores.losses - self.best.losses).sum(axis=-1), []
        variance = 2 * np.abs(by_game.sum(axis=-1))
        # Under `both` the choices are also tested alone, or the figures' noise would drown them.
        if self.judge.observed:
            found.append(by_game.sum(axis=-1) / self._margin(variance, by_game))
        if aim.weight:
            # The difference in loss changes by this much for each point of a human figure.
            known = ~np.isnan(aim.goal.figures)
            gaps = self.best.played[:, 0] - scores.played[:, 0]
            slopes = np.where(known, gaps, 0) * (2 * aim.weight / known.sum())
            own = np.einsum("pcf,fpcg->pcg", slopes.astype(np.float32), pulls).var(axis=-1)
            variance += own @ (1 / self.sizes + 1 / self.games)
            if self.judge.data:
                moved = np.einsum("pcf,gcf->pg", slopes, self._pulls)
                by_game = by_game + moved if self.judge.observed else moved
            else:
                moved = np.einsum("pcf,dcf->pd", slopes, self._errors_of_2016)
                variance = np.maximum(variance, moved.var(axis=-1))
            found.append((aim.loss(scores) - aim.loss(self.best)) / self._margin(variance, by_game))
        return np.max(found, axis=0), scores
