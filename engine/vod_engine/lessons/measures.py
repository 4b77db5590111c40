"""What a step can measure in a game, and how to say it in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.games.condition import Condition
from vod_engine.games.game import VOLUNTEER, Game
from vod_engine.games.measures import count_marks, percentages
from vod_engine.rules.patterns import pattern_names

EVENTS = {
    "efficiency": "exactly one player volunteers",
    "nobody": "there is no volunteer",
    "volunteers": "{who} volunteers",
    "solitary": "one player keeps volunteering alone",
    "solitary_strong": "the strong player keeps volunteering alone",
    "turns_2": "two players take turns",
    "turns_3": "three players take turns",
    "other": "there is no pattern",
}
PAYOFF = "payoff"
NAMES = {
    "efficiency": "Exactly one volunteers",
    "nobody": "Nobody volunteers",
    "volunteers": "A player volunteers",
    "solitary": "The same one each time",
    "solitary_strong": "The strong one each time",
    "turns_2": "Two take turns",
    "turns_3": "Three take turns",
    "other": "No pattern",
    PAYOFF: "Points per round",
}


def index_names(players: int) -> list[str]:
    return list(dict.fromkeys([*EVENTS, *pattern_names(players), PAYOFF]))


@dataclass(frozen=True)
class Measure:
    index: str
    player: int | None = None
    """Whose volunteering or payoff, from 1. None for the mean over players."""
    from_round: int = 1

    @property
    def _who(self) -> str:
        return f"player {self.player}" if self.player else "a typical player"

    @property
    def name(self) -> str:
        return NAMES.get(self.index) or f"{self.index.removeprefix('turns_')} take turns"

    @property
    def event(self) -> str:
        turns = f"{self.index.removeprefix('turns_')} players take turns"
        return EVENTS.get(self.index, turns).format(who=self._who)

    @property
    def unit(self) -> str:
        return "" if self.index == PAYOFF else "%"

    @property
    def title(self) -> str:
        since = f", from round {self.from_round:,}" if self.from_round > 1 else ""
        if self.index == PAYOFF:
            return f"Points that {self._who} earns per round{since}"
        return f"Rounds in which {self.event}{since}"

    def amount(self, value: float) -> str:
        return f"{value:,.0f}{self.unit}"

    def clause(self, value: float) -> str:
        if self.index == PAYOFF:
            return f"{self._who} earns {self.amount(value)} points per round"
        return f"{self.event} in {self.amount(value)} of rounds"

    def _mean(self, by_round_and_seat: Array) -> float:
        seats = slice(self.player - 1, self.player) if self.player else slice(None)
        return float(by_round_and_seat[self.from_round - 1 :, seats].mean())

    def of_games(self, games: Sequence[Game], condition: Condition) -> Array:
        """A value a game."""
        if self.index == PAYOFF:
            earned = (condition.earnings(g.actions, condition.costs_by_round(g)) for g in games)
            return np.array([self._mean(each) for each in earned])
        if self.index == "volunteers":
            return np.array([100 * self._mean(game.actions == VOLUNTEER) for game in games])
        late = [game.during(self.from_round) for game in games]
        if self.index == "nobody":
            return np.array([100 * (game.actions != VOLUNTEER).all(1).mean() for game in late])
        return percentages(*count_marks(late)).get(self.index, np.zeros(len(games)))
