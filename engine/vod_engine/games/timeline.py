"""A game as it stood after any round, at a cost that does not depend on its length."""

from functools import cached_property

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.games.game import MISSING, VOLUNTEER, Game
from vod_engine.games.measures import bands_from_marks, complete_rounds, find_marks, percentages
from vod_engine.rules.patterns import TURNS


def running_totals(rows: Array, dtype: type = np.int32) -> Array:
    """Each row's sums of its first 0, 1, 2… values."""
    totals: Array = np.zeros((len(rows), rows.shape[1] + 1), dtype)
    # Row by row, because accumulating along an axis holds the GIL and would freeze the window.
    for row, total in zip(rows, totals[:, 1:], strict=True):
        np.add.accumulate(row, out=total)
    return totals


class Timeline:
    """Running totals of rows of flags. `volunteers`, `missing` and `bands` select rows."""

    def __init__(self, game: Game) -> None:
        self.game, self._strong = game, game.strong_seats
        players = game.players
        self.volunteers = slice(0, players)
        self.missing = slice(players, 2 * players)
        self.bands = slice(2 * players, 3 * players + 2)
        self._marks = slice(self.bands.stop, -1)
        self._totals = running_totals(self._flags(0, game.rounds))
        self._tail = (-1, self._totals)

    def _flags(self, first: int, last: int) -> Array:
        actions = self.game.actions[first:last]
        marks = find_marks(actions, self._strong[first:last])
        bands = bands_from_marks(actions, marks)
        rows = [
            actions.T == VOLUNTEER,
            actions.T == MISSING,
            bands,
            marks,
            complete_rounds(actions),
        ]
        return np.vstack(rows)

    def totals(self, rounds: Array, until: int) -> Array:
        """By row, the flagged among the first `rounds`, had the game stopped after `until`."""
        until = min(until, self.game.rounds)
        rounds = np.clip(rounds, 0, until)
        if until == self.game.rounds:
            return self._totals[:, rounds]
        # The last rounds may be in a pattern only thanks to later ones. Score them again without.
        reach = max(self.game.players, 3) - 1
        settled = max(until - reach, 0)
        if self._tail[0] != until:
            first = max(settled - reach, 0)
            flags = self._flags(first, until)[:, settled - first :]
            self._tail = until, running_totals(flags)
        early = np.minimum(rounds, settled)
        return np.asarray(self._totals[:, early] + self._tail[1][:, rounds - early])

    def indices(self, until: int, since: int = 0) -> dict[str, float]:
        """The LNI so far, by column name; NaN before the first round."""
        before, after = self.totals(np.array([since, until]), until).T
        counts = after - before
        return {k: float(v) for k, v in percentages(counts[self._marks], counts[-1]).items()}

    @cached_property
    def turning_points(self) -> Array:
        """The rounds, from 1, in which a pattern starts or breaks."""
        inside = np.diff(self._totals[self._marks][TURNS:], axis=1)
        return np.flatnonzero(np.diff(inside, axis=1, prepend=0).any(axis=0)) + 1
