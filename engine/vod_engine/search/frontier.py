"""The settings that have been scored around the best one, and where to look next for the ends.

Each end of each interval is a small search of its own, and all share what any of them has scored.
They move in shares of each parameter's range, where ridges are straighter than in the unit cube.
"""

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.search.space import to_places, to_shares

PARENTS = 4
# A point that is outside by up to this much still shows the way.
NEAR = 2.0


class Frontier:
    def __init__(self, best: Array, dice: np.random.Generator) -> None:
        self.best, self.dice, self.axes = best, dice, len(best)
        self.offsets, self.excess = np.zeros((1, len(best))), np.zeros(1)

    def add(self, points: Array, excess: Array) -> None:
        near = excess <= NEAR
        self.offsets = np.vstack([self.offsets, to_shares(points[near]) - to_shares(self.best)])
        self.excess = np.append(self.excess, excess[near])

    def _points(self, offsets: Array) -> Array:
        return to_places((to_shares(self.best) + offsets).clip(0, 1))

    def ends(self, limit: float, stretch: float = 1) -> Array:
        """The points that reach furthest along each axis. Those outside, up to `limit`, count too.

        The excess grows about in step with the distance, so such a point is drawn back by it.
        """
        reached = (stretch * self.offsets / self.excess.clip(1)[:, None])[self.excess <= limit]
        return self._points(reached[[0, *reached.argmin(axis=0), *reached.argmax(axis=0)]])

    def along_axes(self, lengths: Array) -> Array:
        ways = np.vstack([np.eye(self.axes), -np.eye(self.axes)])
        return self._points(np.vstack([length * ways for length in lengths]))

    def along_ridges(self, curvature: Array, errors: Array) -> Array:
        """Each parameter moved by so many standard `errors`, with the others making up for it."""
        spread = np.linalg.inv(curvature + (4 + 1e-13 * np.trace(curvature)) * np.eye(self.axes))
        ridges = spread / np.sqrt(np.diag(spread))[:, None]
        moves = [sign * length * ridges for sign in (1, -1) for length in errors]
        return np.asarray((self.best + np.vstack(moves)).clip(0, 1))

    def propose(self, tries: int) -> tuple[Array, Array]:
        """For each end, variations on the points that promise to reach furthest, and its axis."""
        dice, offsets, excess = self.dice, self.offsets, self.excess.clip(0.4)
        reach = np.hstack([offsets, -offsets]).T / np.sqrt(excess) / np.sqrt(excess.clip(1))
        leading = np.argsort(-reach, axis=1, kind="stable")[:, :PARENTS]
        # An end that has reached the edge of the range needs no more tries.
        inside = (to_shares(self.best) + offsets)[self.excess <= 1]
        unsettled = np.flatnonzero(
            np.hstack([inside.max(axis=0) < 0.9999, inside.min(axis=0) > 1e-4])
        )
        ends = np.repeat(unsettled, tries)
        parents = leading[ends, dice.integers(leading.shape[1], size=len(ends))]
        each = len(ends), 1
        onward = offsets[parents] * excess[parents, None] ** -dice.random(each)
        # The gap between two other leaders tends to lie along the ridge that they share.
        gaps = np.subtract(*offsets[dice.choice(leading.ravel(), (2, len(ends)))])
        outward = np.vstack([np.eye(self.axes), -np.eye(self.axes)])[ends]
        gaps *= np.where((gaps * outward).sum(axis=1, keepdims=True) < 0, -1, 1)
        size = np.abs(offsets[parents] * outward).sum(axis=1, keepdims=True) + 0.002
        steps = np.where(dice.random(each) < 0.7, gaps, outward * size * 2)
        return self._points(onward + steps * 10 ** dice.uniform(-1.2, 0, each)), ends % self.axes
