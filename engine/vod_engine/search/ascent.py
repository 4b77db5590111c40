"""The search for a fit to choices: a scan, then ever fewer climbers with ever more particles."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import ceil
from operator import attrgetter

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.search.climber import Climber, Score
from vod_engine.search.colony import APART
from vod_engine.search.judge import Aim, Judge, Scores
from vod_engine.search.race import Map
from vod_engine.search.space import Shape, Space

SCAN_POINTS, SCAN_PARTICLES = 512, 32
# Climbers, steps, particles, and how much higher the loss is at a slope's probes, in nats.
HEATS = (4, 4, 64, 100), (2, 4, 128, 40), (1, 4, 256, 20), (1, 3, 512, 10)
FOLD_STEPS, GAMES_A_PARTICLE = 2, 2
# Exact chances are cheap and free of noise, so they get a wider search and finer slopes.
EXACT_MORE, EXACT_RISE = 2, 0.1
# Points are scored in tasks of about this many particles in all.
PARTICLES_A_TASK = 2048


class Ascent:
    """Searches for the first aim. The others, which are folds, then go on from its peak."""

    def __init__(
        self, judge: Judge, space: Space, shapes: Sequence[Shape], aims: Sequence[Aim], hidden: bool
    ) -> None:
        """`hidden` says that the chances need particles."""
        self.judge, self.space, self.shapes, self.aims = judge, space, shapes, aims
        self.hidden, effort = hidden, judge.options.effort
        more, share = 1 if self.hidden else EXACT_MORE, effort ** (1 / 3)
        self.scan_points = ceil(SCAN_POINTS * more * effort / len(shapes))
        self.heats = [
            (
                ceil(places * share * more), ceil(steps * share**0.5 * more**0.5),
                16 * ceil(particles * share / 16), rise if self.hidden else rise * EXACT_RISE,
            )
            for places, steps, particles, rise in HEATS
        ]  # fmt: skip
        self.fold_steps = FOLD_STEPS * more**2
        self.entrants: list[Climber] = []
        self.field: list[Climber] = []
        self.folds: list[Climber] = []
        self.generation, self.generations = 0, sum(steps for _, steps, _, _ in self.heats)

    @property
    def work(self) -> int:
        """In particles of a step."""
        folds = (len(self.aims) - 1) * self.fold_steps * self.heats[-2][2]
        return int(folds + sum(places * steps * size for places, steps, size, _ in self.heats))

    def leaders(self) -> list[Climber]:
        return [min(self.field, key=attrgetter("loss")), *self.folds]

    def _scorer(self, spread_out: Map, particles: int, stream: int) -> Score:
        def score(shape: Shape, points: Array) -> Scores:
            tasks = ceil(len(points) * (particles if self.hidden else 16) / PARTICLES_A_TASK)
            own = partial(self._score, particles, stream, shape)
            return Scores.joined(
                list(spread_out(own, np.array_split(points, min(tasks, len(points)))))
            )

        return score

    def _score(self, particles: int, stream: int, shape: Shape, points: Array) -> Scores:
        return self.judge.score(shape, points, particles, GAMES_A_PARTICLE * particles, stream)

    def _scan(self, score: Score) -> Iterator[int]:
        """A climber at the study's own setting, and at the best points that lie apart."""
        judge, aim, own = self.judge, self.aims[0], self.shapes[0]
        start = judge.widened(own.locate(self.space.start.rule_values()))
        dice, found = np.random.default_rng([judge.bench.seed, 1]), []
        for shape in self.shapes:
            drawn = dice.random((self.scan_points, len(shape.reals) + len(judge.extra)))
            points = np.vstack([judge.moved(start, own, shape), drawn])
            losses = aim.loss(score(shape, points))
            found += [Climber(aim, shape, *pair) for pair in zip(points, losses, strict=True)]
            yield 0
        self.field = found[:1]
        for each in sorted(found, key=attrgetter("loss")):
            near = (
                other.shape == each.shape and np.linalg.norm(other.point - each.point) < APART
                for other in self.field
            )
            if len(self.field) < max(self.heats[0][0], 2) and not any(near):
                self.field.append(each)
        self.entrants += self.field

    def _change_shape(self, climber: Climber, score: Score) -> None:
        """Take the best single change of a choice or a whole number, if one helps."""
        old, point = climber.shape, climber.point[None]
        others = list(self.space.neighbours(old))
        moved = [self.judge.moved(point, old, shape) for shape in others]
        losses = [climber.aim.loss(score(*pair))[0] for pair in zip(others, moved, strict=True)]
        if others and min(losses) < climber.loss:
            self.entrants.append(replace(climber))
            best = int(np.argmin(losses))
            climber.shape, climber.point, climber.loss = others[best], moved[best][0], losses[best]
            if climber.shape.reals != old.reals:
                climber.slopes, climber.trail = None, ()

    def run(self, spread_out: Map) -> Iterator[int]:
        """Yields the work done by each small step."""
        yield from self._scan(self._scorer(spread_out, SCAN_PARTICLES, 0))
        for number, (places, steps, particles, rise) in enumerate(self.heats):
            if number:
                self.field = sorted(self.field, key=attrgetter("loss"))[:places]
            for step in range(steps):
                score = self._scorer(spread_out, particles, self.generation + 1)
                for climber in self.field:
                    climber.step(score, rise)
                    if step % 2 and number < len(self.heats) - 1:
                        self._change_shape(climber, score)
                    yield 0
                self.generation += 1
                yield places * particles
        best, (_, _, particles, rise) = self.leaders()[0], self.heats[-2]
        for aim in self.aims[1:]:
            self.folds.append(climber := replace(best, aim=aim, trail=()))
            for step in range(self.fold_steps):
                climber.step(self._scorer(spread_out, particles, self.generation + 1 + step), rise)
                yield particles
