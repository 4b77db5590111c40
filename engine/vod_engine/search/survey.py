"""Finds each parameter's interval: how far it can go before the data rules the setting out.

The other parameters are free to make up for it.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import ceil, sqrt
from typing import Protocol

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.parameters import Parameter, Value
from vod_engine.search.frontier import Frontier
from vod_engine.search.intervals import Interval
from vod_engine.search.judge import Aim, Judge, Scores
from vod_engine.search.margins import STREAM, Margins
from vod_engine.search.race import Map
from vod_engine.search.slopes import Slopes
from vod_engine.search.space import Shape, Space, rounded_at

# Steps, and tries a step at each end, by what a score needs.
FIGURES, EXACT, WITH_PARTICLES = (20, 10), (12, 6), (5, 2)
# A try is corrected again if the last correction left at most this share of its excess.
CORRECTIONS, GAIN = 3, 0.8
PARTICLES, POINTS_A_TASK = 192, 128
# How far outside a point may be and still say where an end lies, and how much the reach is then
# stretched. The few tries that particles allow fall short of the ends, as `vod recover` shows.
# They fall shortest where resampling makes the likelihood rough.
COUNTED, COUNTED_WITH_PARTICLES, COUNTED_IF_RESAMPLED = (1.3, 1.0), (2.0, 1.15), (2.0, 2.0)


class Entrant(Protocol):
    shape: Shape
    point: Array

    @property
    def distance(self) -> float: ...


class Survey:
    def __init__(self, judge: Judge, aim: Aim, space: Space, hidden: bool) -> None:
        """`hidden` says that the scores need particles."""
        self.judge, self.aim, self.space, self.hidden = judge, aim, space, hidden
        steps, self.tries = WITH_PARTICLES if hidden else EXACT if judge.observed else FIGURES
        # A short survey would give intervals that are too narrow, so low effort saves little here.
        effort = judge.options.effort
        self.steps = ceil(steps * (min(10 * effort, 1) if effort < 1 else sqrt(effort)))
        self.dice = np.random.default_rng([judge.bench.seed, STREAM])
        self.intervals: tuple[Interval, ...] = ()

    def _first(self, frontier: Frontier, slopes: Slopes | None) -> tuple[Array, Array]:
        lengths = np.array([0.06, 0.2, 0.5]) if self.hidden else np.geomspace(0.001, 1, 10)
        tried = [frontier.along_axes(lengths)]
        if slopes:
            tried.append(frontier.along_ridges(slopes.curvature, np.array([2.5, 7])))
        anywhere = 0 if slopes else self.steps * self.tries * frontier.axes // 3
        points = np.vstack([*tried, self.dice.random((anywhere, frontier.axes))])
        return points, np.arange(len(points)) % frontier.axes

    def _explore(
        self, judged: Callable[[Array], tuple[Array, Scores]], frontier: Frontier,
        slopes: Slopes | None, best: Scores,
    ) -> Iterator[None]:  # fmt: skip
        for step in range(self.steps):
            tried, axes = frontier.propose(self.tries) if step else self._first(frontier, slopes)
            before = np.full(len(tried), np.inf)
            # A try that falls outside may only have missed a narrow ridge, so it is led back.
            for corrections in range(CORRECTIONS if slopes else 0, -1, -1):
                if not len(tried):
                    break
                excess, scores = judged(tried)
                frontier.add(tried, excess)
                if slopes and corrections:
                    hopeful = (excess > 1) & (excess < GAIN * before)
                    tried = slopes.corrected(tried, axes, scores, best)[hopeful]
                    axes, before = axes[hopeful], excess[hopeful]
            yield

    def run(
        self, spread_out: Map, best: Entrant, entrants: Sequence[Entrant], slopes: Slopes | None
    ) -> Iterator[None]:
        """Fills `intervals`, and yields after each of its `steps`."""
        judge, shape = self.judge, best.shape
        particles = 16 * ceil(PARTICLES * max(judge.options.effort, 1) ** (1 / 3) / 16)
        (margins,) = spread_out(partial(Margins, judge, self.aim, shape, best.point), [particles])

        def judged(points: Array) -> tuple[Array, Scores]:
            tasks = ceil(len(points) * (16 if self.hidden else 1) / POINTS_A_TASK)
            parts = np.array_split(points, min(max(tasks, 2), len(points)))
            excess, scores = zip(*spread_out(partial(margins.excess, shape), parts), strict=True)
            return np.hstack(excess), Scores.joined(scores)

        frontier = Frontier(best.point, self.dice)
        # Other runs may have ended far away.
        ended = np.array([best.point, *(each.point for each in entrants if each.shape == shape)])
        frontier.add(ended, judged(ended)[0])
        if frontier.axes:
            yield from self._explore(judged, frontier, slopes and slopes.of_choices, margins.best)
        seen: dict[Parameter, set[Value]] = {}
        counted = COUNTED_WITH_PARTICLES if self.hidden else COUNTED
        if self.hidden and next(spread_out(judge.resamples, [shape])):
            counted = COUNTED_IF_RESAMPLED
        for point in frontier.ends(*counted):
            self._note(seen, shape, point)
        # Other shapes may suit the best point too, or the ends.
        inside = frontier.ends(1)[: 1 if self.hidden else None]
        rivals = [(each.shape, each.point[None]) for each in entrants if each.shape != shape]
        rivals += (
            (each, judge.moved(inside, shape, each)) for each in self.space.neighbours(shape)
        )
        excesses = spread_out(lambda rival: margins.excess(*rival)[0], rivals)
        for (other, tried), theirs in zip(rivals, excesses, strict=True):
            for point in tried[theirs <= 1]:
                self._note(seen, other, point)
        for each, value in self._values(shape, best.point).items():
            ordered = sorted(seen[each] | {value}, key=partial(_position, each))
            values = (ordered[0], ordered[-1]) if each.is_real else tuple(ordered)
            self.intervals += (Interval(each, value, values),)

    def _values(self, shape: Shape, point: Array) -> dict[Parameter, Value]:
        values = {
            each: shape.setting.values[each.name] for each in self.space.free_in(shape.setting)
        }
        reals = zip((*shape.reals, *self.judge.extra), point, strict=True)
        return values | {each: rounded_at(each, place) for each, place in reals}

    def _note(self, seen: dict[Parameter, set[Value]], shape: Shape, point: Array) -> None:
        for each, value in self._values(shape, point).items():
            seen.setdefault(each, set()).add(value)


def _position(parameter: Parameter, value: Value) -> float:
    return parameter.choices.index(value) if isinstance(value, str) else value
