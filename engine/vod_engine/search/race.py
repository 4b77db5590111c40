"""The search: a scan of every shape, colonies in ever fewer, then CMA-ES on their best peaks."""

from collections.abc import Callable, Iterator, Sequence
from math import ceil
from operator import attrgetter, methodcaller
from typing import Any

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.search import colony, runner
from vod_engine.search.colony import Colony, scan
from vod_engine.search.goal import Bench, Goal
from vod_engine.search.heats import COLONY_HEATS, RUNNER_HEATS, Heat, qualify
from vod_engine.search.runner import Runner
from vod_engine.search.space import Shape

Map = Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]]
"""Like `map`, but on all cores."""

SCAN_POINTS, STREAMS_A_STEP = 98_304, 16
# The best of a scan owe too much to luck, so a few of each shape get a second look.
SECOND_POINTS, SECOND_GAMES = 12, 48
DISTANCE = attrgetter("distance")


def _narrow(settled: list[Colony], heat: Heat) -> list[Colony]:
    """One that dropped out comes back if another of its size has since done well."""
    shapes, distances = [each.shape for each in settled], [each.distance for each in settled]
    return [settled[index] for index in qualify(shapes, distances, heat)]


def _grow(
    fields: list[list[Colony]], settled: list[list[Colony]], heat: Heat, spread_out: Map
) -> Iterator[int]:
    pairs = [(each, own) for field, own in zip(fields, settled, strict=True) for each in field]
    yield from (0 for _ in spread_out(lambda pair: pair[0].grow(heat.size, pair[1]), pairs))


class Race:
    """Searches for several goals side by side. They share the scan, which looks at no goal."""

    def __init__(
        self, bench: Bench, shapes: Sequence[Shape], goals: Sequence[Goal], effort: float
    ) -> None:
        self.bench, self.shapes, self.goals = bench, shapes, goals
        self.colony_heats = [heat.scaled(effort) for heat in COLONY_HEATS]
        self.runner_heats = [heat.scaled(effort) for heat in RUNNER_HEATS]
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
        return [min(field, key=DISTANCE) for field in self.fields]

    def run(self, spread_out: Map) -> Iterator[int]:
        """Yields the work done by each small step."""
        scanned = []
        for index, own in enumerate(spread_out(self._scan, range(len(self.shapes)))):
            scanned.append(own)
            yield int(self.scan_points[index]) * colony.GLANCE_GAMES
        settled = [self._settle(goal, scanned, spread_out) for goal in self.goals]
        self.fields = colonies = settled
        self.entrants += settled[0]
        for heat in self.colony_heats:
            if self.generation:
                self.fields = colonies = [_narrow(field, heat) for field in settled]
                yield from _grow(colonies, settled, heat, spread_out)
            for step in range(heat.steps):
                leniency = 1 - step / heat.steps if heat is self.colony_heats[-1] else 1
                yield from self._step(spread_out, self._colony_work(heat), leniency)
        self.fields = runners = [
            self._line_up(*both, spread_out) for both in zip(colonies, settled, strict=True)
        ]
        self.entrants += runners[0]
        for heat in self.runner_heats:
            for field in runners:
                field[:] = sorted(field, key=DISTANCE)[: heat.places]
            for _ in range(heat.steps):
                yield from self._step(spread_out, self._runner_work(heat), heat.size)

    @property
    def _stream(self) -> int:
        return STREAMS_A_STEP * (self.generation + 1)

    def _scan(self, index: int) -> tuple[Array, Array]:
        dice = np.random.default_rng([self.bench.seed, index, 1])
        return scan(self.bench, self.shapes[index], self.scan_points[index], dice)

    def _settle(
        self, goal: Goal, scanned: Sequence[tuple[Array, Array]], spread_out: Map
    ) -> list[Colony]:
        """Colonies of the best points of the best shapes."""
        heat = self.colony_heats[0]
        best = [
            points[np.argsort(goal.distance(played), kind="stable")[: heat.size]]
            for points, played in scanned
        ]

        def look_again(index: int) -> float:
            points = best[index][:SECOND_POINTS]
            played = self.bench.play(self.shapes[index], points, SECOND_GAMES, 1)
            return float(goal.distance(played).min())

        scores = list(spread_out(look_again, range(len(self.shapes))))
        return [
            Colony(self.bench, goal, self.shapes[index], best[index], index)
            for index in qualify(self.shapes, scores, heat)
        ]

    def _line_up(self, field: list[Colony], settled: list[Colony], spread_out: Map) -> list[Runner]:
        """Runners on the last colonies' peaks, and a few on those of the best that dropped out."""
        places, stream = self.runner_heats[0].places, self._stream + 2
        dropped = sorted((each for each in settled if each not in field), key=DISTANCE)
        asked = [(each, 1) for each in dropped[: places // 5]]
        asked += [(each, ceil((places - len(asked)) / len(field))) for each in field]
        found = spread_out(lambda own: own[0].runners(own[1], stream), asked)
        return [each for own in found for each in own]

    def _step(self, spread_out: Map, work: int, how: float) -> Iterator[int]:
        everyone = [each for field in self.fields for each in field]
        # A chance to stop after each entrant.
        yield from (0 for _ in spread_out(methodcaller("step", self._stream, how), everyone))
        self.generation += 1
        yield work
