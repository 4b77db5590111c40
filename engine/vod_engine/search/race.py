"""The search: a scan of every shape, colonies in ever fewer, then CMA-ES on their best peaks."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from operator import methodcaller
from typing import Any

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.search import colony, runner
from vod_engine.search.colony import Colony, scan
from vod_engine.search.goal import Bench, Goal
from vod_engine.search.runner import Runner
from vod_engine.search.space import Shape

Map = Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]]
"""Like `map`, but on all cores."""

SCAN_POINTS, STREAMS_A_STEP = 131_072, 16
# In RMSE, for each real parameter: a shape with more of them has further to climb.
HEAD_START = 0.25


@dataclass(frozen=True)
class Heat:
    places: int
    steps: int
    size: int
    """A colony's points, or the games a condition for each of a runner's candidates."""


COLONY_HEATS = Heat(30, 2, 64), Heat(9, 5, 192), Heat(4, 16, 320)
# More games as the field narrows, since ever smaller differences have to be told apart.
RUNNER_HEATS = Heat(10, 4, 48), Heat(4, 6, 128), Heat(2, 4, 384)


def _scaled(heats: Sequence[Heat], effort: float) -> list[Heat]:
    """Effort goes evenly into more entrants, longer heats and larger samples."""
    return [Heat(*(ceil(n * effort ** (1 / 3)) for n in vars(heat).values())) for heat in heats]


def _qualify(shapes: Sequence[Shape], distances: Sequence[float], places: int) -> list[int]:
    """The shapes that look best, but only half of one size while other sizes are waiting.

    Each size of plan or memory has its own optimum, and the one that is easiest to find would
    otherwise crowd out a better one.
    """
    promise = np.array(distances) - [HEAD_START * len(shape.reals) for shape in shapes]
    ahead: Counter[tuple[int, ...]] = Counter()
    ranked: list[tuple[bool, int, int]] = []
    for index in np.argsort(promise, kind="stable").tolist():
        ranked.append((ahead[shapes[index].sizes] >= max(places // 3, 3), len(ranked), index))
        ahead[shapes[index].sizes] += 1
    return [index for *_, index in sorted(ranked)[:places]]


class Race:
    """Searches for several goals side by side. They share the scan, which looks at no goal."""

    def __init__(
        self, bench: Bench, shapes: Sequence[Shape], goals: Sequence[Goal], effort: float
    ) -> None:
        self.bench, self.shapes, self.goals = bench, shapes, goals
        self.colony_heats = _scaled(COLONY_HEATS, effort)
        self.runner_heats = _scaled(RUNNER_HEATS, effort)
        # Shapes with larger tables are slower to play, and get fewer points.
        weights = np.array([1 / max(shape.rows, 4) for shape in shapes])
        self.scan_points = np.ceil(SCAN_POINTS * effort * weights / weights.sum()).astype(int)
        self.fields: Sequence[Sequence[Colony | Runner]] = []
        self.entrants: list[Colony | Runner] = []  # for the first goal, with those that dropped out
        self.generation = 0
        self.generations = sum(heat.steps for heat in (*self.colony_heats, *self.runner_heats))

    @property
    def work(self) -> int:
        """About the games a condition that `run` will play."""
        work = int(self.scan_points.sum()) * colony.GLANCE_GAMES
        work += sum(heat.steps * self._colony_work(heat) for heat in self.colony_heats)
        return work + sum(heat.steps * self._runner_work(heat) for heat in self.runner_heats)

    def _colony_work(self, heat: Heat) -> int:
        points = len(self.goals) * min(heat.places, len(self.shapes)) * heat.size
        return points * colony.GENERATIONS_A_STEP * colony.GAMES

    def _runner_work(self, heat: Heat) -> int:
        candidates = len(self.goals) * heat.places * runner.POPULATION
        return candidates * runner.GENERATIONS_A_STEP * heat.size

    def leaders(self) -> list[Colony | Runner]:
        """One for each goal, once the scan is over."""
        return [min(field, key=lambda each: each.distance) for field in self.fields]

    def run(self, spread_out: Map) -> Iterator[int]:
        """Yields the work done by each small step."""
        scanned = []
        for index, own in enumerate(spread_out(self._scan, range(len(self.shapes)))):
            scanned.append(own)
            yield int(self.scan_points[index]) * colony.GLANCE_GAMES
        colonies = [self._settle(goal, scanned) for goal in self.goals]
        self.fields, self.entrants = colonies, list(colonies[0])
        for heat in self.colony_heats:
            if self.generation:
                yield from self._narrow(colonies, heat, spread_out)
            for _ in range(heat.steps):
                yield from self._step(spread_out, self._colony_work(heat))
        peaks = methodcaller("runners", self.runner_heats[0].places, self._stream + 2)
        self.fields = runners = [
            [each for own in spread_out(peaks, field) for each in own] for field in colonies
        ]
        for heat in self.runner_heats:
            for field in runners:
                field[:] = sorted(field, key=lambda each: each.distance)[: heat.places]
            self.entrants += [each for each in runners[0] if each not in self.entrants]
            for _ in range(heat.steps):
                yield from self._step(spread_out, self._runner_work(heat), heat.size)

    @property
    def _stream(self) -> int:
        return STREAMS_A_STEP * (self.generation + 1)

    def _scan(self, index: int) -> list[Array]:
        dice = np.random.default_rng([self.bench.seed, index, 1])
        return scan(self.bench, self.shapes[index], self.scan_points[index], dice)

    def _settle(self, goal: Goal, scanned: Sequence[list[Array]]) -> list[Colony]:
        """Colonies of the best points of the best shapes."""
        heat, distances = self.colony_heats[0], [goal.distance(played) for _, played in scanned]
        best = [np.argsort(own, kind="stable")[: heat.size] for own in distances]
        # One point's glance owes too much to luck.
        scores = [own[order[:4]].mean() for own, order in zip(distances, best, strict=True)]
        return [
            Colony(self.bench, goal, self.shapes[index], scanned[index][0][best[index]], index)
            for index in _qualify(self.shapes, scores, heat.places)
        ]

    def _narrow(self, fields: list[list[Colony]], heat: Heat, spread_out: Map) -> Iterator[int]:
        growing = []
        for field in fields:
            before, distances = list(field), [each.distance for each in field]
            kept = _qualify([each.shape for each in field], distances, heat.places)
            field[:] = [before[index] for index in kept]
            growing += [(each, before) for each in field]
        yield from (0 for _ in spread_out(lambda own: own[0].grow(heat.size, own[1]), growing))

    def _step(self, spread_out: Map, work: int, *games: int) -> Iterator[int]:
        everyone = [each for field in self.fields for each in field]
        # A chance to stop after each entrant.
        yield from (0 for _ in spread_out(methodcaller("step", self._stream, *games), everyone))
        self.generation += 1
        yield work
