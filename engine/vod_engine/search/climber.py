"""Climbs one peak of the likelihood in few steps, since each score may take many particles.

The scores of a slope are taken well apart, where neither the particles' noise nor a jump in the
rules misleads.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.search.judge import Aim, Scores
from vod_engine.search.slopes import Slopes, bounded_step
from vod_engine.search.space import Shape

# In the unit cube, how far the scores of a slope lie from the point. Without a least distance,
# noise would pass for ever sharper curvature.
WIDEST, NEAR_A_WALL, NARROWEST = 0.15, 0.04, 0.001
STRIDES, SHORT_STRIDES, LEAPS, CORRECTIONS = (0.15, 0.5, 1, 2.5, 8), 2, (1.0,), 2
Score = Callable[[Shape, Array], Scores]


def _root(precision: Array) -> Array:
    """Rows that span the ellipsoid of this precision."""
    values, axes = np.linalg.eigh(precision)
    return np.asarray((axes / np.sqrt(values.clip(WIDEST**-2, NARROWEST**-2))) @ axes.T)


@dataclass(eq=False)
class Climber:
    aim: Aim
    shape: Shape
    point: Array
    loss: float = np.inf
    slopes: Slopes | None = None
    """At its last step."""
    trail: tuple[Array, ...] = ()
    """Its last few points."""

    @property
    def distance(self) -> float:
        """The loss a choice."""
        return self.loss / max(self.aim.choices, 1)

    def _probes(self, rise: float) -> tuple[Array, Array]:
        """Pairs of opposite points, at which the loss should be about `rise` higher."""
        room = np.clip(np.minimum(self.point, 1 - self.point), NEAR_A_WALL, WIDEST)
        known = self.slopes.curvature / (2 * rise) if self.slopes else 0
        steps = _root(known + np.diag(room**-2))
        return (self.point + steps).clip(0, 1), (self.point - steps).clip(0, 1)

    def step(self, score: Score, rise: float) -> None:
        point = self.point
        if not len(point):
            self.loss = float(self.aim.loss(score(self.shape, point[None]))[0])
            return
        ahead, behind = self._probes(rise)
        probed = np.vstack([point, ahead, behind])
        scores = score(self.shape, probed)
        self.slopes = slopes = Slopes.of(self.aim, scores, ahead - behind)
        moves = []
        for stride in STRIDES:
            # Damped, so that a direction in which the loss is flat does not take the step over.
            damping = (np.linalg.norm(slopes.total) * 0.05 / stride**2 + 1) * np.eye(len(point))
            moves.append(bounded_step(slopes.curvature / stride + damping, slopes.total, point))
        # Newton steps zigzag along a bent ridge, whose line their trail shows.
        moves += [leap * (point - self.trail[0]) for leap in LEAPS if self.trail]
        tried = (point + np.array(moves)).clip(0, 1)
        points, found, here = [probed, tried], [scores, score(self.shape, tried)], scores.of([0])
        # A long move leaves the ridge, so it is led back before it is judged.
        bold, theirs = tried[SHORT_STRIDES:], found[-1].of(slice(SHORT_STRIDES, None))
        kept = np.abs(bold - point).argmax(axis=1)
        for _ in range(CORRECTIONS):
            points.append(bold := slopes.corrected(bold, kept, theirs, here))
            found.append(theirs := score(self.shape, bold))
        losses = self.aim.loss(Scores.joined(found))
        self.point, self.loss = np.vstack(points)[losses.argmin()], float(losses.min())
        self.trail = (*self.trail[-1:], point)
