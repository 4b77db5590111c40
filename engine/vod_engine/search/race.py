"""The search: a random scan of every shape, then CMA-ES runs of which ever fewer go on."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil, sqrt
from typing import Any

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.search.goal import Bench, Goal
from vod_engine.search.runner import POPULATION, Runner
from vod_engine.search.space import Shape

Map = Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]]
"""Like `map`, but on all cores."""

SCAN_POINTS, SCAN_BATCH, SCAN_GAMES, POINTS_AN_AXIS = 65_536, 256, 16, 64
# The scan is rough, so for each place in the race this many batches get a second look.
SECOND_LOOKS, SECOND_POINTS, SECOND_GAMES = 5, 6, 96


@dataclass(frozen=True)
class Heat:
    runners: int
    generations: int
    games: int
    """In each condition, for each candidate."""


def heats(effort: float) -> tuple[Heat, ...]:
    """More games as the field narrows, since ever smaller differences have to be told apart."""
    plan = ((12, 16, 32), (4, 30, 64), (2, 40, 128))
    # Extra effort goes as much into more runs as into longer ones.
    scale = sqrt(effort)
    return tuple(
        Heat(ceil(runs * scale), ceil(length * scale), games) for runs, length, games in plan
    )


def _scan_batches(
    bench: Bench, shapes: Sequence[Shape], points: float
) -> list[tuple[Shape, Array]]:
    """Random points, fewer in shapes with larger tables, which are slower to play."""
    dice, batches = np.random.default_rng(bench.seed), []
    weights = np.array([1 / max(shape.rows, 4) for shape in shapes])
    for shape, share in zip(shapes, weights / weights.sum(), strict=True):
        # Some points lie on the cube's walls, where the best setting often is.
        count = min(ceil(points * share), POINTS_AN_AXIS ** len(shape.reals))
        drawn = dice.uniform(-0.05, 1.05, (count, len(shape.reals))).clip(0, 1)
        batches += [(shape, part) for part in np.array_split(drawn, ceil(count / SCAN_BATCH))]
    return batches


def _qualify(entries: Sequence[tuple[float, Shape]], places: int) -> list[int]:
    """The closest entries, but only a third of them of one size while other sizes are waiting.

    Each size of plan or memory has its own optimum, and the one that is easiest to find would
    otherwise crowd out a better one.
    """
    ahead: Counter[tuple[int, ...]] = Counter()
    ranked: list[tuple[bool, int, int]] = []
    for index in sorted(range(len(entries)), key=lambda index: entries[index][0]):
        sizes = entries[index][1].sizes
        ranked.append((ahead[sizes] >= ceil(places / 3), len(ranked), index))
        ahead[sizes] += 1
    return [index for *_, index in sorted(ranked)[:places]]


class Race:
    """Searches for several goals side by side. They share the scan, which looks at no goal."""

    def __init__(
        self, bench: Bench, shapes: Sequence[Shape], goals: Sequence[Goal], effort: float
    ) -> None:
        self.bench, self.goals, self.heats = bench, goals, heats(effort)
        self.batches = _scan_batches(bench, shapes, SCAN_POINTS * effort)
        self.fields: list[list[Runner]] = []
        self.entrants: list[Runner] = []  # for the first goal, with those that dropped out
        self.generation, self.generations = 0, sum(heat.generations for heat in self.heats)

    @property
    def work(self) -> int:
        """The games a condition that `run` will play."""
        scan = sum(len(points) for _, points in self.batches) * SCAN_GAMES
        return scan + sum(heat.generations * self._generation_work(heat) for heat in self.heats)

    def _generation_work(self, heat: Heat) -> int:
        return len(self.goals) * min(heat.runners, len(self.batches)) * POPULATION * heat.games

    def leaders(self) -> list[Runner]:
        """One for each goal, once the scan is over."""
        return [min(field, key=lambda runner: runner.distance) for field in self.fields]

    def run(self, spread_out: Map) -> Iterator[int]:
        """Yields the work done by each small step."""
        scanned = []
        for figures in spread_out(self._scan, self.batches):
            scanned.append(figures)
            yield len(figures) * SCAN_GAMES
        for field in spread_out(partial(self._line_up, scanned=scanned), self.goals):
            self.fields.append(field)
            yield 0
        self.entrants = list(self.fields[0])
        for heat in self.heats:
            yield from self._run_heat(heat, spread_out)

    def _scan(self, batch: tuple[Shape, Array]) -> Array:
        return self.bench.play(*batch, SCAN_GAMES, 0)

    def _line_up(self, goal: Goal, scanned: Sequence[Array]) -> list[Runner]:
        """Runners at the best points, by a second look at each promising batch's best few."""
        distances = [goal.distance(figures) for figures in scanned]
        shapes = [shape for shape, _ in self.batches]
        entries = [(each.min(), shape) for each, shape in zip(distances, shapes, strict=True)]
        starts, finalists = [], []
        for index in _qualify(entries, SECOND_LOOKS * self.heats[0].runners):
            shape, points = self.batches[index]
            best = points[np.argsort(distances[index], kind="stable")[:SECOND_POINTS]]
            again = goal.distance(self.bench.play(shape, best, SECOND_GAMES, 1))
            starts.append(best[again.argmin()])
            finalists.append((again.min(), shape))
        return [
            Runner(self.bench, goal, finalists[i][1], starts[i], (self.bench.seed + i) % 2**32)
            for i in _qualify(finalists, self.heats[0].runners)
        ]

    def _run_heat(self, heat: Heat, spread_out: Map) -> Iterator[int]:
        for field in self.fields:
            entries = [(runner.distance, runner.shape) for runner in field]
            field[:] = [field[index] for index in _qualify(entries, heat.runners)]
        runners = [runner for field in self.fields for runner in field]
        for left in reversed(range(heat.generations)):
            stream = 2 * (self.generation + 1)
            tasks = [partial(Runner.step, games=heat.games, stream=stream)]
            if not left:
                tasks += [partial(Runner.judge, games=POPULATION * heat.games, stream=stream + 1)]
            for task in tasks:
                # A chance to stop after each runner.
                yield from (0 for _ in spread_out(task, runners))
            self.generation += 1
            yield self._generation_work(heat)
