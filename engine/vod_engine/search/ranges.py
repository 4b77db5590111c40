"""Which parameters the data pins down: how far each can go before the fit is clearly worse.

Walkers set out from the best setting and may go wherever the fit stays close to the best. They
move all the real parameters, so one that another can make up for does not look pinned down.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from math import ceil, hypot, sqrt

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.parameters import Parameter, Value
from vod_engine.search.race import Map, Race
from vod_engine.search.space import Shape, Space, levels

WALKERS, STEPS, GAMES, STREAM = 32, 60, 288, 2**30
PINNED_SHARE = 0.5


@dataclass(frozen=True)
class Range:
    """How far one parameter can move from its best value before the fit is clearly worse."""

    parameter: Parameter
    """Its declaration."""
    best: Value
    """Its value in the best setting."""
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
        """Whether less than half of what was searched fits about as well."""
        return self.share < PINNED_SHARE

    def __str__(self) -> str:
        if self.parameter.is_real:
            return f"{self.fitting[0]:.3g} to {self.fitting[1]:.3g}"
        return ", ".join(map(str, self.fitting))


class Survey:
    """Runs once the race is over."""

    def __init__(self, space: Space, race: Race, effort: float) -> None:
        self.space, self.race, self.steps = space, race, ceil(STEPS * sqrt(effort))
        self.games = ceil(GAMES * min(sqrt(effort), 1))
        self.work = self.steps * WALKERS * self.games
        self.ranges: tuple[Range, ...] = ()

    def _distances(self, shape: Shape, points: Array) -> Array:
        return self.race.goals[0].distance(self.race.bench.play(shape, points, self.games, STREAM))

    def run(self, spread_out: Map) -> Iterator[int]:
        """Fills `ranges`, and yields the work done by each small step."""
        best = self.race.leaders()[0]
        setting = best.shape.at(best.point)
        limit = hypot(max(self._distances(best.shape, best.point[None])[0], 0), best.goal.noise)
        dice = np.random.default_rng([best.bench.seed, STREAM])
        walkers = np.tile(best.point, (WALKERS, 1))
        visited = [walkers]
        for _ in range(self.steps):
            if best.shape.reals:
                tried = _propose(walkers, dice)
                parts = spread_out(partial(self._distances, best.shape), np.split(tried, 2))
                walkers = np.where(np.concatenate(list(parts))[:, None] <= limit, tried, walkers)
                visited.append(walkers)
            yield WALKERS * self.games
        seen: dict[str, set[Value]] = {name: {value} for name, value in setting.items}
        for name, values in best.shape.values(np.vstack(visited)).items():
            seen[name] |= {float(values.min()), float(values.max())}
        # Other runs may have ended far away, and other shapes may suit the walkers too.
        rivals = [(each.shape, each.point[None]) for each in self.race.entrants]
        rivals += self._neighbours(best.shape, np.vstack([best.point, walkers]), dice)
        distances = spread_out(lambda rival: self._distances(*rival), rivals)
        for (shape, points), distance in zip(rivals, distances, strict=True):
            if distance.min() <= limit:
                for name, value in shape.at(points[distance.argmin()]).items:
                    seen.setdefault(name, set()).add(value)
            yield 0
        for each in self.space.free_in(setting):
            found = sorted(seen[each.name], key=partial(_position, each))
            fitting = (found[0], found[-1]) if each.is_real else tuple(found)
            self.ranges += (Range(each, setting.values[each.name], fitting),)

    def _neighbours(
        self, shape: Shape, points: Array, dice: np.random.Generator
    ) -> Iterator[tuple[Shape, Array]]:
        """The points in each shape that differs in one value. New reals are drawn at random."""
        known = dict(zip(shape.reals, points.T, strict=True))
        for each in self.space.free_in(shape.setting):
            for level in () if each.is_real else levels(each):
                other = self.space.shape(shape.setting.values | {each.name: level})
                if other and other != shape:
                    moved = dice.random((len(points), len(other.reals)))
                    for axis, real in enumerate(other.reals):
                        moved[:, axis] = known.get(real, moved[:, axis])
                    yield other, moved


def _position(parameter: Parameter, value: Value) -> float:
    return parameter.choices.index(value) if isinstance(value, str) else value


def _propose(walkers: Array, dice: np.random.Generator) -> Array:
    """Half step along the gap between two others, which follows a ridge; half along one axis."""
    count, reals = walkers.shape
    gaps = walkers[dice.permutation(count)] - walkers[dice.permutation(count)]
    along_axis = np.eye(reals)[dice.integers(reals, size=count)] * 10 ** dice.uniform(
        -2, 0, (count, 1)
    )
    steps = np.where(dice.random((count, 1)) < 0.5, gaps, along_axis)
    return np.asarray(np.clip(walkers + steps * dice.normal(0, 0.7, (count, 1)), 0, 1))
