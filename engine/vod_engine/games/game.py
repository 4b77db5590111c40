"""A game of the Volunteer's Dilemma that has been played."""

from dataclasses import dataclass, replace

import numpy as np
import numpy.typing as npt

from vod_engine.base.arrays import Array

DEFECT, VOLUNTEER, MISSING = 0, 1, -1
PERSON, TIMEOUT, BOT = range(3)
CHOOSERS = ("person", "timeout", "bot")
Actions = npt.NDArray[np.int8]


@dataclass(frozen=True, eq=False)
class Game:
    """Who did what in one repeated game, simulated or human.

    Args:
        actions: A row a round and a column a seat: 1 volunteered, 0 held back, -1 is missing.
        condition: The name of the condition that it was played in.
        label: What the game is called in its source.
        strong: The strong player's seat, from 0.
        names: What to call each seat's player.
        session: The lab session or class that it was played in, if that is known.
        part: Which game of that session it was for its players, from 1.
        people: An anonymous number for each seat's person, which is the same in all their games.
        by: Like `actions`, who made each choice: 0 the person, 1 a stand-in after a timeout, 2 a
            learner that had the seat. None if its source does not mix these.
        strong_by_round: The strong seat, or -1, in each round, if the costs move.
    """

    actions: Actions
    condition: str
    label: str = ""
    strong: int | None = None
    names: tuple[str, ...] = ()
    session: str = ""
    part: int | None = None
    people: tuple[int, ...] = ()
    by: Actions | None = None
    strong_by_round: Array | None = None

    @property
    def rounds(self) -> int:
        """Its length."""
        return len(self.actions)

    @property
    def players(self) -> int:
        """The group size."""
        return int(self.actions.shape[1])

    @property
    def strong_seats(self) -> Array:
        """The strong seat, or -1, in each round."""
        if self.strong_by_round is not None:
            return self.strong_by_round
        return np.full(self.rounds, -1 if self.strong is None else self.strong, np.int8)

    def strong_in(self, round: int) -> int | None:
        """The strong seat in `round`, counted from 0. Before the game, it is the first round's."""
        if self.strong_by_round is None or not self.rounds:
            return self.strong
        seat = int(self.strong_by_round[np.clip(round, 0, self.rounds - 1)])
        return None if seat < 0 else seat

    def during(self, first: int, last: int | None = None) -> "Game":
        """Only its rounds from `first` to `last`, counted from 1."""
        rounds = slice(first - 1, last)
        by, strong = (a if a is None else a[rounds] for a in (self.by, self.strong_by_round))
        return replace(self, actions=self.actions[rounds], by=by, strong_by_round=strong)

    def player_name(self, seat: int) -> str:
        """What to call the player in `seat`, counted from 0."""
        return self.names[seat] if self.names else f"Player {seat + 1}"
