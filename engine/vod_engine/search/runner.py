"""One run of the CMA-ES optimiser, which ranks whole populations and so stands noisy scores."""

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.search.goal import Bench, Goal
from vod_engine.search.space import Shape

POPULATION, GENERATIONS_A_STEP, FIRST_STEP = 24, 10, 0.3
# About how often the runners of one shape play, which decides whether to compile code for it.
CALLS = 1000


class Runner:
    """Climbs one peak of one shape to its top."""

    def __init__(
        self, bench: Bench, goal: Goal, shape: Shape, start: Array, around: Array, seed: int
    ) -> None:
        """The points `around` the start show which way its ridge runs."""
        from cmaes import CMA

        self.bench, self.goal, self.shape = bench, goal, shape
        self.point, self.distance = start, np.inf
        # The library needs two dimensions at least. Spare ones change nothing.
        spare = (0, max(2 - len(start), 0))
        gaps = np.pad(around - around.mean(axis=0), ((0, 0), spare))
        spread = gaps.T @ gaps / len(gaps) + 1e-4 * np.eye(gaps.shape[1])
        size = np.diag(spread).mean()
        self.optimiser = CMA(
            np.pad(start, spare), FIRST_STEP * np.sqrt(size), seed=seed,
            population_size=POPULATION, cov=spread / size,
        )  # fmt: skip

    def _fold(self, unbounded: Array) -> Array:
        """The cube's walls are mirrors, so that every candidate is allowed."""
        return np.asarray(np.abs((unbounded[..., : len(self.shape.reals)] + 1) % 2 - 1))

    def _distances(self, points: Array, games: int, stream: int) -> Array:
        return self.goal.distance(self.bench.play(self.shape, points, games, stream, CALLS))

    def step(self, stream: int, games: int) -> None:
        """A few generations. The centre stands for the run, since its luckiest point flatters."""
        for generation in range(GENERATIONS_A_STEP):
            if not self.shape.reals or self.optimiser.should_stop():
                break
            asked = np.array([self.optimiser.ask() for _ in range(POPULATION)])
            distances = self._distances(self._fold(asked), games, stream + 1 + generation)
            self.optimiser.tell(list(zip(asked, distances, strict=True)))
        self.point = self._fold(self.optimiser.mean)
        self.distance = float(self._distances(self.point[None], POPULATION * games, stream)[0])
