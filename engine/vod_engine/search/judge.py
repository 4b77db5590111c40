"""Scores candidate settings on whatever a fit matches: figures of the LNI, choices, or both."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.parameters import Parameter
from vod_engine.games.dataset import Dataset
from vod_engine.prediction import TREMBLE
from vod_engine.prediction.chances import Predictors
from vod_engine.prediction.observed import Observed
from vod_engine.search.goal import Bench, Goal
from vod_engine.search.options import FitOptions
from vod_engine.search.space import Shape, place_of, rounded_at, value_at

# Under `both`, an RMSE of 10 weighs as much as 0.02 of log loss.
LOSS_A_SQUARE = 2e-4
# No choice counts as less likely, so that a search can rank even the hopeless.
FLOOR = 1e-7


@dataclass(frozen=True, eq=False)
class Scores:
    """Of some points. What the match does not use is empty."""

    losses: Array
    """By point, game and seat, the summed log loss."""
    played: Array
    """As from `Bench.play`."""

    def of(self, points: slice | list[int]) -> "Scores":
        return Scores(self.losses[points], self.played[points])

    @classmethod
    def joined(cls, parts: Sequence["Scores"]) -> "Scores":
        losses, played = zip(*((each.losses, each.played) for each in parts), strict=True)
        return cls(np.concatenate(losses), np.concatenate(played))


@dataclass(frozen=True, eq=False)
class Aim:
    """The loss that one search lowers: for all the games, or for a fold's training games."""

    goal: Goal
    weight: float
    """Of the mean squared gap to the goal."""
    kept: Array
    """The places of the games whose choices count."""
    choices: int

    def loss(self, scores: Scores) -> Array:
        loss: Array = scores.losses[:, self.kept].sum(axis=(1, 2))
        if not self.weight:
            return loss
        distance = self.goal.distance(scores.played)
        return np.asarray(loss + self.weight * distance * np.abs(distance))


@dataclass(frozen=True, eq=False)
class Judge:
    """A point has a place for each real of its shape, and then for each of `extra`."""

    bench: Bench
    options: FitOptions
    data: Dataset | None
    """The raw games that the study's conditions cover."""

    @cached_property
    def observed(self) -> Observed | None:
        return Observed(self.data) if self.data and self.options.by_choices else None

    @property
    def extra(self) -> tuple[Parameter, ...]:
        return (TREMBLE,) * (self.options.by_choices and TREMBLE.name not in self.options.hold)

    def tremble_at(self, point: Array) -> float:
        return rounded_at(TREMBLE, point[-1]) if self.extra else self.options.tremble

    def widened(self, points: Array) -> Array:
        """A shape's own points, with the study's tremble."""
        extra = np.full((len(points), len(self.extra)), place_of(TREMBLE, self.options.tremble))
        return np.hstack([points, extra])

    def moved(self, points: Array, shape: Shape, other: Shape) -> Array:
        """Points of `shape` in the `other` one."""
        return np.hstack([other.adopt(shape, points), points[:, len(shape.reals) :]])

    def aim(self, training: Dataset | None = None) -> Aim:
        study = self.bench.study
        target = training.target(study.protocol) if training else study.target
        goal = Goal.of(target, study, self.bench.spread)
        if not self.observed:
            return Aim(goal, 1, np.zeros(0, int), 0)
        games = self.observed.data.games
        wanted = set(training.games if training else games)
        kept = np.flatnonzero([game in wanted for game in games])
        choices = int(self.observed.counts[kept].sum())
        return Aim(goal, choices * LOSS_A_SQUARE * (self.options.match == "both"), kept, choices)

    def hides(self, shape: Shape) -> bool:
        """Whether its chances need particles."""
        predictors, observed = Predictors(shape.setting, np.zeros(1)), self.observed
        return bool(observed and predictors.follow(observed.batches[0], 0, 0, 0).particles)

    def resamples(self, shape: Shape) -> bool:
        """Whether its particles are resampled, which makes its likelihood rough."""
        predictors, observed = Predictors(shape.setting, np.zeros(1)), self.observed
        return bool(observed and predictors.follow(observed.batches[0], 0, 1, 0).resampled)

    def losses(self, shape: Shape, points: Array, particles: int, stream: int) -> Array:
        if not self.observed:
            return np.zeros((len(points), 0, 0))
        held = np.full(len(points), self.options.tremble)
        trembles = value_at(TREMBLE, points[:, -1]) if self.extra else held
        predictors = Predictors(shape.setting, trembles, shape.values(points))
        return predictors.losses(self.observed, particles, self.bench.seed + stream, FLOOR)

    def score(self, shape: Shape, points: Array, particles: int, games: int, stream: int) -> Scores:
        played = np.zeros((len(points), 0))
        if self.options.match != "choices":
            played = self.bench.play(shape, points, games, stream)
        return Scores(self.losses(shape, points, particles, stream), played)
