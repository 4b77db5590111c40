"""Which parameters the data pins down: how far each can go before the fit is clearly worse.

Walkers set out from the best setting and may go wherever the fit stays close to the best. They
move all the real parameters, so one that another can make up for does not look pinned down.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil, hypot

import numpy as np

from vod_engine.lanes import Lanes
from vod_engine.parameters import Parameter, Value
from vod_engine.search.race import Map
from vod_engine.search.runner import Runner
from vod_engine.search.space import Shape, Space, levels

WALKERS, STEPS, GAMES, STREAM = 32, 60, 288, 2**30
PINNED_SHARE = 0.5


@dataclass(frozen=True)
class Range:
    parameter: Parameter
    best: Value
    fitting: tuple[Value, ...]
    """The values that fit about as well: a real's lowest and highest, otherwise all of them."""

    @property
    def share(self) -> float:
        """How much of what was searched fits about as well, from 0 to 1."""
        if self.parameter.is_real:
            low, high = self.parameter.span
            return (float(self.fitting[1]) - float(self.fitting[0])) / (high - low or 1)
        return (len(self.fitting) - 1) / max(len({*levels(self.parameter), self.best}) - 1, 1)

    @property
    def pinned(self) -> bool:
        return self.share < PINNED_SHARE

    def __str__(self) -> str:
        if self.parameter.is_real:
            return f"{self.fitting[0]:.3g} to {self.fitting[1]:.3g}"
        return ", ".join(map(str, self.fitting))


class Survey:
    def __init__(self, effort: float) -> None:
        self.steps = ceil(STEPS * effort)
        self.work = self.steps * WALKERS * GAMES
        self.ranges: tuple[Range, ...] = ()

    def run(self, space: Space, best: Runner, spread_out: Map) -> Iterator[int]:
        """Fills `ranges`, and yields the work done by each small step."""

        def distances(shape: Shape, points: Lanes) -> Lanes:
            return best.goal.distance(best.bench.play(shape, points, GAMES, STREAM))

        limit = hypot(distances(best.shape, best.point[None])[0], best.goal.noise)
        dice = np.random.default_rng([best.bench.seed, STREAM])
        walkers = np.tile(best.point, (WALKERS, 1))
        visited = [walkers]
        for _ in range(self.steps):
            if best.shape.reals:
                tried = _propose(walkers, dice)
                parts = spread_out(lambda part: distances(best.shape, part), np.split(tried, 2))
                fits = np.concatenate(list(parts)) <= limit
                walkers = np.where(fits[:, None], tried, walkers)
                visited.append(walkers)
            yield WALKERS * GAMES

        def some_walker_fits(change: tuple[str, Value]) -> bool:
            shape = space.shape(setting.values | dict([change]))
            if shape is None:
                return False
            # A real that only the other shape has is drawn at random.
            known = dict(zip(best.shape.reals, np.vstack([best.point, walkers]).T, strict=True))
            points = np.random.default_rng(best.bench.seed).random((WALKERS + 1, len(shape.reals)))
            for axis, each in enumerate(shape.reals):
                points[:, axis] = known.get(each, points[:, axis])
            return bool(distances(shape, points).min() <= limit)

        setting, reached = best.setting, best.shape.values(np.vstack(visited))
        for each in space.free_in(setting):
            value = setting.values[each.name]
            if each.is_real:
                ends = np.append(reached[each.name], value)
                fitting: list[Value] = [float(ends.min()), float(ends.max())]
            else:
                order = each.choices or sorted({*levels(each), value})
                verdicts = spread_out(some_walker_fits, [(each.name, level) for level in order])
                fitting = []
                for level, verdict in zip(order, verdicts, strict=True):
                    fitting += [level] * (verdict or level == value)
                    yield 0
            self.ranges += (Range(each, value, tuple(fitting)),)


def _propose(walkers: Lanes, dice: np.random.Generator) -> Lanes:
    """Half step along the gap between two others, which follows a ridge; half along one axis."""
    count, reals = walkers.shape
    gaps = walkers[dice.permutation(count)] - walkers[dice.permutation(count)]
    along_axis = np.eye(reals)[dice.integers(reals, size=count)] * 10 ** dice.uniform(
        -2, 0, (count, 1)
    )
    steps = np.where(dice.random((count, 1)) < 0.5, gaps, along_axis)
    return np.asarray(np.clip(walkers + steps * dice.normal(0, 0.7, (count, 1)), 0, 1))
