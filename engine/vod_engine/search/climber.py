"""Climbs one peak of the likelihood in few steps, since each score may take many particles.

Every player's choices give their own slope, and the slopes' products approximate the curvature
(the method of Berndt, Hall, Hall and Hausman). So a Newton step needs only two scores an axis.
They are taken well apart, where neither the particles' noise nor a jump in the rules misleads.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.search.judge import Aim, Scores
from vod_engine.search.space import Shape

# In the unit cube, the furthest that the scores of a slope lie from the point.
WIDEST, NEAR_A_WALL = 0.15, 0.04
STRIDES, LEAPS = (0.15, 0.5, 1, 2, 4, 10), np.array([[0.5], [1.5]])
Score = Callable[[Shape, Array], Scores]


def _root(precision: Array) -> Array:
    """Rows that span the ellipsoid of this precision."""
    values, axes = np.linalg.eigh(precision)
    return np.asarray((axes / np.sqrt(values)) @ axes.T)


@dataclass(eq=False)
class Climber:
    aim: Aim
    shape: Shape
    point: Array
    loss: float = np.inf
    curvature: Array = field(default_factory=lambda: np.zeros((0, 0)))
    """Of the loss, at the last step."""
    trail: tuple[Array, ...] = ()
    """Its last few points."""

    @property
    def distance(self) -> float:
        """The loss a choice."""
        return self.loss / max(self.aim.choices, 1)

    def _probes(self, rise: float) -> tuple[Array, Array]:
        """Pairs of opposite points, at which the loss should be about `rise` higher."""
        room = np.clip(np.minimum(self.point, 1 - self.point), NEAR_A_WALL, WIDEST)
        known = self.curvature / (2 * rise) if len(self.curvature) else 0
        steps = _root(known + np.diag(room**-2))
        return (self.point + steps).clip(0, 1), (self.point - steps).clip(0, 1)

    def _model(self, scores: Scores, spans: Array) -> tuple[Array, Array]:
        """The slope and the curvature, from scores at the point and then at its probes."""
        aim, axes, inverse = self.aim, len(spans), np.linalg.pinv(spans)
        losses = scores.losses[:, aim.kept].reshape(len(scores.losses), -1)
        changes = losses[1 : axes + 1] - losses[axes + 1 :]
        slope, changes = changes.sum(axis=1), changes - changes.mean(axis=1, keepdims=True)
        products = changes @ changes.T
        # People differ more than a model allows, which inflates the products. The probes say how
        # much.
        totals = losses.sum(axis=1)
        measured = 4 * (totals[1:].sum() - 2 * axes * totals[0])
        products *= np.clip(measured / max(np.trace(products), 1e-9), 0.1, 1)
        if aim.weight:
            gaps = (scores.played[:, 0] - aim.goal.figures)[:, ~np.isnan(aim.goal.figures)]
            moves, weight = gaps[1 : axes + 1] - gaps[axes + 1 :], 2 * aim.weight / gaps.shape[1]
            slope += weight * moves @ gaps[0]
            products += weight * moves @ moves.T
        return inverse @ slope, inverse @ products @ inverse.T

    def step(self, score: Score, rise: float) -> None:
        from scipy.optimize import lsq_linear

        point = self.point
        if not len(point):
            self.loss = float(self.aim.loss(score(self.shape, point[None]))[0])
            return
        ahead, behind = self._probes(rise)
        probed = np.vstack([point, ahead, behind])
        scores = score(self.shape, probed)
        slope, self.curvature = self._model(scores, ahead - behind)
        # Damped, so that a direction in which the loss is flat does not take the step over.
        moves = []
        for stride in STRIDES:
            damping = np.linalg.norm(slope) * 0.05 / stride**2 + 1
            root = np.linalg.cholesky(self.curvature / stride + damping * np.eye(len(point)))
            wanted = -np.linalg.solve(root, slope)
            moves.append(lsq_linear(root.T, wanted, (-point, 1 - point), "bvls").x)
        tried = (point + np.array(moves)).clip(0, 1)
        losses = self.aim.loss(Scores.joined([score(self.shape, tried), scores]))
        tried = np.vstack([tried, probed])
        if self.trail:
            # Newton steps zigzag along a bent ridge, whose line their trail shows.
            best = tried[losses.argmin()]
            leaps = (best + LEAPS * (best - self.trail[0])).clip(0, 1)
            tried = np.vstack([tried, leaps])
            losses = np.append(losses, self.aim.loss(score(self.shape, leaps)))
        self.point, self.loss = tried[losses.argmin()], float(losses.min())
        self.trail = (*self.trail[-1:], point)
