"""One run of the CMA-ES optimiser, which ranks whole populations and so stands noisy scores."""

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.search.goal import Bench, Goal
from vod_engine.search.space import Shape
from vod_engine.studies.setting import Setting

POPULATION, FIRST_STEP = 24, 0.15


class Runner:
    """Stays within one shape."""

    def __init__(self, bench: Bench, goal: Goal, shape: Shape, start: Array, seed: int) -> None:
        from cmaes import CMA

        self.bench, self.goal, self.shape = bench, goal, shape
        self.point, self.distance = start, np.inf
        # The library needs two dimensions at least. Spare ones change nothing.
        mean = np.pad(start, (0, max(2 - len(start), 0)), constant_values=0.5)
        self.optimiser = CMA(mean, FIRST_STEP, seed=seed, population_size=POPULATION)

    @property
    def setting(self) -> Setting:
        return self.shape.at(self.point)

    def _fold(self, unbounded: Array) -> Array:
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
