"""One game on the timeline, with what the pictures need of it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.games.condition import Condition
from vod_engine.games.game import Game
from vod_engine.games.payoffs import strong_seat
from vod_engine.games.timeline import Timeline, running_totals
from vod_engine.simulation.recording import Recording

LETTERS = "AB"
"""What two games side by side are called."""


@dataclass(frozen=True, eq=False)
class Track:
    """A game on the timeline."""

    title: str
    timeline: Timeline
    costs: Array
    payoffs: Array
    scores: Array
    """Payoffs summed over the first 0, 1, 2… rounds."""
    condition: Condition
    recording: Recording | None = None

    @classmethod
    def of(cls, title: str, game: Game, condition: Condition, costs: Array) -> "Track":
        payoffs = condition.earnings(game.actions, costs)
        scores = running_totals(np.nan_to_num(payoffs.T), np.float64).T
        return cls(title, Timeline(game), costs, payoffs, scores, condition)

    @classmethod
    def recorded(cls, title: str, recording: Recording) -> "Track":
        track = cls.of(title, recording.game, recording.study.payoffs, recording.costs)
        return replace(track, recording=recording)

    @property
    def game(self) -> Game:
        return self.timeline.game

    @cached_property
    def lit(self) -> Array:
        """How many of the first 0, 1, 2… rounds had light."""
        return np.asarray(running_totals(self.light(slice(None))[None])[0])

    @cached_property
    def crowded(self) -> Array:
        """How many of them had several volunteers."""
        return np.asarray(running_totals(((self.game.actions > 0).sum(1) > 1)[None])[0])

    def is_you(self, seat: int) -> bool:
        people = self.recording.study.people if self.recording else ()
        return [person.player - 1 for person in people] == [seat]

    def light(self, rounds: slice) -> Array:
        """Whether the group got its benefit in each of these rounds."""
        return np.asarray(self.condition.earnings(self.game.actions[rounds], 0)[:, 0] > 0)

    def strong_in(self, round: int) -> int | None:
        """The strong seat in the round on show, after any change of costs that a fork made."""
        if self.condition.focal or not len(self.costs):
            return self.game.strong
        seat = int(strong_seat(self.costs[max(min(round, len(self.costs)) - 1, 0)]))
        return seat if seat >= 0 else None if self.recording else self.game.strong

    def name_of(self, seat: int, round: int) -> str:
        name = "You" if self.is_you(seat) else self.game.player_name(seat)
        if seat != self.strong_in(round):
            return name
        return f"{name} (focal)" if self.condition.focal else f"★ {name}"
