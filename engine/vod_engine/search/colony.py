"""A population that climbs many of one shape's peaks at once.

A narrow optimum scores worse than a broad one until it has been climbed most of the way, so a
search that follows its best points abandons it. Here a point competes only with its own offspring.
"""

from collections.abc import Sequence
from math import ceil

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.search.goal import Bench, Goal
from vod_engine.search.runner import Runner
from vod_engine.search.space import Shape

# Most points are plainly bad, which a glance at a few games shows.
GLANCE_GAMES, GAMES, JUDGING_GAMES = 4, 16, 128
DRAWS_A_PLACE, POINTS_AN_AXIS, BATCH = 24, 64, 1024
NEIGHBOURS, GENERATIONS_A_STEP = 10, 10
# In RMSE. Offspring that are this little worse still win, or a lucky parent would never move.
TOLERANCE, GLANCE_TOLERANCE = 1.0, 0.5
# The share of a colony that moves to better ground after each step.
MOVERS = 0.2
# In the unit cube. Points that are further apart count as different peaks.
APART = 0.25
# About how often a colony plays, which decides whether to compile code for its shape.
CALLS = 250


def scan(bench: Bench, shape: Shape, count: int, dice: np.random.Generator) -> tuple[Array, Array]:
    """Random points, and the `Bench.play` of a glance at them."""
    reals = len(shape.reals)
    points = dice.random((min(count, POINTS_AN_AXIS**reals), reals))
    batches = np.array_split(points, ceil(len(points) / BATCH))
    return points, np.concatenate([bench.play(shape, own, GLANCE_GAMES, 0) for own in batches])


class Colony:
    """Differential evolution in which each point borrows its steps from its nearest neighbours."""

    def __init__(self, bench: Bench, goal: Goal, shape: Shape, points: Array, number: int) -> None:
        self.bench, self.goal, self.shape, self.points = bench, goal, shape, points
        self.dice = np.random.default_rng([bench.seed, number])
        self.point, self.distance = points[0], np.inf

    def _distances(self, points: Array, games: int, stream: int) -> Array:
        return self.goal.distance(self.bench.play(self.shape, points, games, stream, CALLS))

    def _nearest(self, points: Array, count: int) -> Array:
        """For each of these points, the places of the nearest members, with the furthest last."""
        squares = (self.points**2).sum(axis=1) - 2 * points @ self.points.T
        count = min(count, len(self.points))
        return np.argpartition(squares, count - 1, axis=1)[:, :count]

    def grow(self, size: int, others: Sequence["Colony"]) -> None:
        """Fill up with the others' best points, and with the best of many random ones."""
        guests = [self.shape.adopt(each.shape, each.point[None]) for each in others]
        known = np.vstack([self.points, *guests])
        places = max(size - len(known), 1)
        points, played = scan(self.bench, self.shape, DRAWS_A_PLACE * places, self.dice)
        best = np.argsort(self.goal.distance(played), kind="stable")[:places]
        self.points = np.unique(np.vstack([known, points[best]]), axis=0)

    def step(self, stream: int, leniency: float) -> None:
        """A few generations on one set of dice. New dice then undo what luck has won.

        As `leniency` falls from 1 to 0, the points stop wandering and settle on their peaks.
        """
        distances = self._distances(self.points, GAMES, stream)
        for generation in range(GENERATIONS_A_STEP if self.shape.reals else 0):
            if generation % 5 == 0:
                neighbours = self._nearest(self.points, NEIGHBOURS)
            self._breed(distances, neighbours, stream, TOLERANCE * leniency)
        order = np.argsort(distances, kind="stable")
        best = self.points[order[: ceil(len(order) / 24)]]
        judged = self._distances(best, JUDGING_GAMES, stream + 1)
        self.point, self.distance = best[judged.argmin()], float(judged.min())
        self._resettle(order)

    def _resettle(self, order: Array) -> None:
        """The worst points move in beside good ones, and mostly beside those that stand alone."""
        good = self.points[order[: ceil(len(order) / 2)]]
        furthest = self.points[self._nearest(good, NEIGHBOURS // 2 + 1)[:, -1]]
        room = np.linalg.norm(good - furthest, axis=1) ** 3 + 1e-9
        movers = order[::-1][: int(MOVERS * len(order))]
        hosts = good[self.dice.choice(len(good), len(movers), p=room / room.sum())]
        self.points[movers] = (hosts + self.dice.normal(0, 0.01, hosts.shape)).clip(0, 1)

    def _breed(self, distances: Array, neighbours: Array, stream: int, tolerance: float) -> None:
        dice, (count, reals) = self.dice, self.points.shape
        picks = dice.integers(neighbours.shape[1], size=(2, count))
        one, other = self.points[neighbours[np.arange(count), picks]]
        # The gap between two neighbours tends to lie along the ridge that they share.
        steps = (one - other) * dice.uniform(0.1, 0.9, (count, 1))
        steps += dice.normal(size=(count, reals)) * 10 ** dice.uniform(-3, -1.3, (count, 1))
        offspring = (self.points + steps).clip(0, 1)
        glance = self._distances(offspring, GLANCE_GAMES, stream)
        tried = np.flatnonzero(glance < distances + tolerance + GLANCE_TOLERANCE)
        if len(tried):
            theirs = self._distances(offspring[tried], GAMES, stream)
            wins = theirs < distances[tried] + tolerance
            self.points[tried[wins]], distances[tried[wins]] = offspring[tried[wins]], theirs[wins]

    def runners(self, most: int, stream: int) -> list[Runner]:
        """One on each of the highest peaks, with first steps in the shape of its neighbourhood."""
        distances = self._distances(self.points, JUDGING_GAMES, stream)
        found: list[Runner] = []
        for index in np.argsort(distances, kind="stable"):
            point = self.points[index]
            if len(found) < most and all(np.linalg.norm(point - r.point) > APART for r in found):
                around = self.points[self._nearest(point[None], 2 * NEIGHBOURS)[0]]
                seed = int(self.dice.integers(2**32))
                found.append(Runner(self.bench, self.goal, self.shape, point, around, seed))
                found[-1].distance = float(distances[index])
        return found
