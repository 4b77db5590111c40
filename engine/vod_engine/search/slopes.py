"""How each player's loss, and each figure, changes with the parameters around one point.

The products of the players' slopes approximate the likelihood's curvature (the method of Berndt,
Hall, Hall and Hausman), so a Newton step needs only two scores an axis.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.search.judge import Aim, Scores


def _parts(aim: Aim, scores: Scores) -> tuple[Array, Array]:
    """By point, each player's loss, and gaps whose squares sum to twice the figures' loss."""
    losses = scores.losses[:, aim.kept].reshape(len(scores.losses), -1)
    if not aim.weight:
        return losses, losses[:, :0]
    gaps = (scores.played[:, 0] - aim.goal.figures)[:, ~np.isnan(aim.goal.figures)]
    return losses, gaps * np.sqrt(2 * aim.weight / gaps.shape[1])


def _effects(losses: Array, gaps: Array, scale: float) -> Array:
    return np.hstack([scale * (losses - losses.mean(axis=1, keepdims=True)), gaps])


def bounded_step(curvature: Array, slope: Array, point: Array) -> Array:
    """To the lowest point of a quadratic loss that lies within the unit cube."""
    from scipy.optimize import lsq_linear

    # Or rounding could leave a flat direction beside a very steep one bent the wrong way.
    root = np.linalg.cholesky(curvature + 1e-13 * np.trace(curvature) * np.eye(len(point)))
    return lsq_linear(root.T, -np.linalg.solve(root, slope), (-point, 1 - point), "bvls").x


@dataclass(frozen=True, eq=False)
class Slopes:
    aim: Aim
    total: Array
    """Of the whole loss, by axis."""
    effects: Array
    """By axis, and by player or figure."""
    scale: float

    @classmethod
    def of(cls, aim: Aim, scores: Scores, spans: Array) -> "Slopes":
        """From scores at the point, then at one end of each of the `spans`, then at the other."""
        axes, inverse, (losses, gaps) = len(spans), np.linalg.pinv(spans, 1e-4), _parts(aim, scores)
        changes, moves = (each[1 : axes + 1] - each[axes + 1 :] for each in (losses, gaps))
        # People differ more than a model allows, which inflates the products. The scores on both
        # sides say by how much.
        measured = 4 * (losses[1:].sum() - 2 * axes * losses[0].sum())
        scale = np.sqrt(
            np.clip(measured / max(changes.var(axis=1).sum() * changes.shape[1], 1e-9), 0.1, 1)
        )
        total = changes.sum(axis=1) + moves @ gaps[0]
        return cls(aim, inverse @ total, inverse @ _effects(changes, moves, scale), scale)

    @property
    def of_choices(self) -> "Slopes":
        """Without the figures."""
        figures = (~np.isnan(self.aim.goal.figures)).sum() * bool(self.aim.weight)
        effects = self.effects[:, : self.effects.shape[1] - figures]
        return replace(self, aim=replace(self.aim, weight=0), effects=effects)

    @cached_property
    def curvature(self) -> Array:
        return np.asarray(self.effects @ self.effects.T)

    def corrected(self, points: Array, kept: Array, scores: Scores, best: Scores) -> Array:
        """Each point, with the others making up for the move along its `kept` axis.

        Who is predicted better and who worse shows which way the point has left the ridge.
        """
        (losses, gaps), (best_losses, best_gaps) = _parts(self.aim, scores), _parts(self.aim, best)
        pulls = _effects(losses - best_losses, gaps - best_gaps, self.scale) @ self.effects.T
        moved = points.copy()
        for point, axis, pull in zip(moved, kept, pulls, strict=True):
            if (free := np.arange(len(point)) != axis).any():
                curvature = self.curvature[free][:, free] + 10 * np.eye(len(point) - 1)
                point[free] += bounded_step(curvature, pull[free], point[free])
        return moved.clip(0, 1)
