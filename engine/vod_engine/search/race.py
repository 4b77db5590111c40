"""The search: a random scan of every shape, then CMA-ES runs of which ever fewer go on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil
from typing import Any

import numpy as np

from vod_engine.lanes import Lanes
from vod_engine.search.goal import Bench, Goal
from vod_engine.search.space import Shape
from vod_engine.setting import Setting

Map = Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]]
"""Like `map`, but on all cores."""

SCAN_POINTS, SCAN_BATCH, SCAN_GAMES = 8192, 64, 32
POPULATION, FIRST_STEP = 24, 0.15


@dataclass(frozen=True)
class Heat:
    runners: int
    generations: int
    games: int
    """In each condition, for each candidate."""


def heats(effort: float) -> tuple[Heat, ...]:
    """More games as the field narrows, since ever smaller differences have to be told apart."""
    plan = ((12, 12, 48), (4, 24, 96), (2, 24, 288))
    return tuple(Heat(runners, ceil(length * effort), games) for runners, length, games in plan)


class Runner:
    """One CMA-ES run within one shape."""

    def __init__(self, bench: Bench, goal: Goal, shape: Shape, start: Lanes, seed: int) -> None:
        from cmaes import CMA

        self.bench, self.goal, self.shape = bench, goal, shape
        self.point, self.distance = start, np.inf
        # The library needs two dimensions at least. Spare ones change nothing.
        mean = np.pad(start, (0, max(2 - len(start), 0)), constant_values=0.5)
        self.optimiser = CMA(mean, FIRST_STEP, seed=seed, population_size=POPULATION)

    @property
    def setting(self) -> Setting:
        return self.shape.at(self.point)

    def _fold(self, unbounded: Lanes) -> Lanes:
        """The cube's walls are mirrors, so that every candidate is allowed."""
        return np.asarray(np.abs((unbounded[..., : len(self.shape.reals)] + 1) % 2 - 1))

    def step(self, games: int, stream: int) -> None:
        """One generation. The centre stands for the run: its luckiest candidate would flatter."""
        if not self.shape.reals or self.optimiser.should_stop():
            self.judge(games, stream)
            return
        asked = np.array([self.optimiser.ask() for _ in range(POPULATION)])
        points = self._fold(np.vstack([self.optimiser.mean, asked]))
        distances = self.goal.distance(self.bench.play(self.shape, points, games, stream))
        self.optimiser.tell(list(zip(asked, distances[1:], strict=True)))
        self.point, self.distance = self._fold(self.optimiser.mean), float(distances[0])

    def judge(self, games: int, stream: int) -> None:
        figures = self.bench.play(self.shape, self.point[None], games, stream)
        self.distance = float(self.goal.distance(figures)[0])


class Race:
    """Searches for several goals side by side. They share the scan, which looks at no goal."""

    def __init__(
        self, bench: Bench, shapes: Sequence[Shape], goals: Sequence[Goal], effort: float
    ) -> None:
        self.bench, self.goals, self.heats = bench, goals, heats(effort)
        dice = np.random.default_rng(bench.seed)
        each = ceil(SCAN_POINTS * effort / len(shapes))
        self.batches = [
            (shape, dice.random((min(each - first, SCAN_BATCH), len(shape.reals))))
            for shape in shapes
            for first in (range(0, each, SCAN_BATCH) if shape.reals else [each - 1])
        ]
        self.fields: list[list[Runner]] = []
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
        self.fields = [self._line_up(goal, scanned) for goal in self.goals]
        for heat in self.heats:
            yield from self._run_heat(heat, spread_out)

    def _scan(self, batch: tuple[Shape, Lanes]) -> Lanes:
        return self.bench.play(*batch, SCAN_GAMES, 0)

    def _line_up(self, goal: Goal, scanned: Sequence[Lanes]) -> list[Runner]:
        """A runner at the best point of each of the best batches."""
        distances = [goal.distance(figures) for figures in scanned]
        runners: list[Runner] = []
        for index in np.argsort([each.min() for each in distances], kind="stable"):
            if len(runners) < self.heats[0].runners:
                shape, points = self.batches[index]
                start, seed = points[distances[index].argmin()], (self.bench.seed + index) % 2**32
                runners.append(Runner(self.bench, goal, shape, start, int(seed)))
        return runners

    def _run_heat(self, heat: Heat, spread_out: Map) -> Iterator[int]:
        for field in self.fields:
            field.sort(key=lambda runner: runner.distance)
            del field[heat.runners :]
        runners = [runner for field in self.fields for runner in field]
        for left in reversed(range(heat.generations)):
            self.generation += 1
            stream = 2 * self.generation
            list(spread_out(partial(Runner.step, games=heat.games, stream=stream), runners))
            if not left:
                games = POPULATION * heat.games
                list(spread_out(partial(Runner.judge, games=games, stream=stream + 1), runners))
            yield self._generation_work(heat)
