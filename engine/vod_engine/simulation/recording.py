"""The record of one game: every action, payoff and note, and the explanations built on them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.games.condition import Condition
from vod_engine.games.game import VOLUNTEER, Game
from vod_engine.games.tables import rounds_table
from vod_engine.learners.learner import UPDATE_NOTES, Explanation, Learner, Moment, Values
from vod_engine.rules.source import LearnerError, located
from vod_engine.studies.changes import Fork
from vod_engine.studies.setting import Setting
from vod_engine.studies.study import Study

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Stint:
    """One learner's time in a seat. Rounds and seats count from 0 throughout this module."""

    setting: Setting
    joined: int
    notes: dict[str, Array]
    """Each note by round since joining."""
    learner: Learner
    values: Values
    options: tuple[str, ...]
    """These three are as in the game: with the player's own draws, and before any later edit."""


@dataclass(frozen=True, eq=False)
class Recording:
    """What `play` returns: one game, and all that its learners noted.

    Its methods count seats and rounds from 0.
    """

    study: Study
    """The study that was played."""
    fork: Fork | None
    """The changes that were made, if any."""
    game: Game
    """Who did what."""
    costs: Array
    """By round and seat."""
    forced: Array
    """By round and seat: the action imposed by a fork or a person, or -1."""
    stints: tuple[tuple[Stint, ...], ...]
    """By seat. A person's seat has none."""

    @property
    def condition(self) -> Condition:
        """What it was played under, with the fork's changes."""
        return self.fork.applied_to(self.study.payoffs) if self.fork else self.study.payoffs

    @cached_property
    def payoffs(self) -> Array:
        """By round and seat."""
        return self.condition.earnings(self.game.actions, self.costs)

    def stint(self, seat: int, round: int) -> Stint | None:
        """The time of the learner that had this `seat` in this `round`. None for a person."""
        return next((s for s in reversed(self.stints[seat]) if s.joined <= round), None)

    def moment(self, seat: int, round: int) -> Moment | None:
        """What the learner in `seat` had noted by `round`. None for a person."""
        stint = self.stint(seat, round)
        if stint is None:
            return None
        return Moment(
            stint.values,
            stint.options,
            {name: rows[: round - stint.joined + 1] for name, rows in stint.notes.items()},
            bool(self.game.actions[round, seat]),
            float(self.payoffs[round, seat]),
            seat,
            self.game.players,
        )

    def explain(self, seat: int, round: int) -> Explanation:
        """Why the player in `seat` chose as it did in `round`. Its `why` is one sentence."""
        moment, stint = self.moment(seat, round), self.stint(seat, round)
        verb = "volunteer" if self.game.actions[round, seat] == VOLUNTEER else "hold back"
        if moment is None or stint is None:
            return Explanation(f"A person chose to {verb}.", "person")
        try:
            told = stint.learner.explain(moment)
        except LearnerError as error:
            return Explanation(str(error), "mistake")
        if not isinstance(told, Explanation) or len(told.weights) > len(stint.options):
            wanted = "explain must return a kit.Explanation, with at most one weight an option."
            return Explanation(located(stint.learner.path, None, wanted), "mistake")
        if moment.volunteered != bool(moment["intended"]):
            meant = "hold back" if moment.volunteered else "volunteer"
            return replace(told, why=f"It meant to {meant}, but was made to {verb}.", mode="forced")
        return told

    def note(self, seat: int, name: str) -> Array:
        """The single-valued note `name` of this `seat` by round, NaN where it was not written."""
        values = np.full(self.game.rounds, np.nan, np.float32)
        for stint in self.stints[seat]:
            written = stint.notes.get(name)
            values[stint.joined :] = (
                np.nan if written is None else written[: max(len(values) - stint.joined, 0)]
            )
        return values

    def _plans(self, seat: int) -> Array:
        plans = np.full(self.game.rounds, None, object)
        choices = np.nan_to_num(self.note(seat, "choice"), nan=-1).astype(int)
        for stint in self.stints[seat]:
            names = np.array([*stint.options, None], object)
            plans[stint.joined :] = names[np.clip(choices[stint.joined :], -1, len(names) - 1)]
        return plans

    @cached_property
    def rounds(self) -> "pd.DataFrame":
        """A row for each round and player, as in rounds.csv."""
        seats = range(self.game.players)
        columns: dict[str, Any] = {"payoff": self.payoffs.ravel()}
        columns["plan"] = np.column_stack([self._plans(seat) for seat in seats]).ravel()
        for name in UPDATE_NOTES:
            columns[name] = np.column_stack([self.note(seat, name) for seat in seats]).ravel()
        columns["cost"] = self.costs.ravel()
        columns["strong"] = (self.game.strong_seats[:, None] == seats).astype(int).ravel()
        return rounds_table(self.game).assign(**columns, condition=self.game.condition)
