"""The Volunteer's Dilemma: its payoffs, and games of it that have been played."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import numpy.typing as npt

from vod_engine.base.errors import InputError
from vod_engine.base.numbers import split_numbers
from vod_engine.base.parameters import Parameter

PLAYERS = Parameter("players", "Players", 3, "How many play in a group.", "n", 2, 12)
BENEFIT = Parameter(
    "benefit", "Benefit", 80.0, "What everyone gains when somebody volunteers.", "U",
    high=1_000_000, above_low=True, usual=(10, 200),
)  # fmt: skip
COST = Parameter(
    "cost", "Cost", 50.0, "What a player pays for volunteering.", "K",
    high=1_000_000, usual=(0, 100),
)  # fmt: skip

ROUNDS = Parameter("rounds", "Rounds", 150, "How long a game lasts.", low=1, high=10**6)

DEFECT, VOLUNTEER, MISSING = 0, 1, -1
PERSON, TIMEOUT, BOT = range(3)
CHOOSERS = ("person", "timeout", "bot")
Actions = npt.NDArray[np.int8]
Terms = tuple[float, tuple[float, ...]]
"""A benefit and the costs in rising order: what makes two conditions the same game."""


def checked_costs(costs: object) -> tuple[float, ...]:
    """A cost a player, from any list or array of numbers."""
    given = costs.tolist() if isinstance(costs, np.ndarray) else costs
    if isinstance(given, str) or not isinstance(given, Sequence):
        raise InputError(f"costs is {costs!r}, but must be a list such as [30, 50, 50].")
    PLAYERS.check(len(given))
    return tuple(float(COST.check(cost)) for cost in given)


def costs_text(costs: Sequence[float]) -> str:
    return ", ".join(map(COST.typed, costs))


def read_costs(text: str) -> tuple[float, ...]:
    """A cost a player, as typed."""
    return checked_costs(split_numbers("costs", text))


def read_named_costs(texts: Iterable[str]) -> list[tuple[str, tuple[float, ...]]]:
    """From texts such as "20, 50" or "cheap = 10, 50; dear = 30, 50". A name may be empty."""
    parts = (part for text in texts for part in re.split(r";(?=[^;=]*=)", text) if part.strip())
    pairs = (part.rpartition("=") for part in parts)
    return [(name.strip(), read_costs(costs)) for name, _, costs in pairs]


@dataclass(frozen=True)
class Condition:
    """Named payoffs.

    Args:
        name: What tables call it. A fit compares it with the humans' condition of this name.
        costs: What volunteering costs each player.
        benefit: What everyone gains when somebody volunteers.
    """

    name: str
    costs: tuple[float, ...]
    benefit: float = 80.0

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip() or self.name == "combined":
            raise InputError(f"A condition cannot be named {self.name!r}. Give it another name.")
        object.__setattr__(self, "name", str(self.name))
        object.__setattr__(self, "costs", checked_costs(self.costs))
        object.__setattr__(self, "benefit", BENEFIT.check(self.benefit))

    @property
    def players(self) -> int:
        """The group size."""
        return len(self.costs)

    @cached_property
    def strong(self) -> int | None:
        """The seat, from 0, with the uniquely lowest cost."""
        seat = int(strong_seat(np.array(self.costs)))
        return None if seat < 0 else seat

    @property
    def terms(self) -> Terms:
        """The benefit and the sorted costs. Conditions with equal terms are the same game."""
        return self.benefit, tuple(sorted(self.costs))

    def costs_in(self, game: "Game") -> list[float]:
        """Each seat's cost in `game`. Its strong player has the lowest; the rest keep order."""
        costs = list(self.costs)
        if self.strong is not None and game.strong is not None:
            costs.insert(game.strong, costs.pop(self.strong))
        return costs


def strong_seat(costs: npt.NDArray[np.floating]) -> npt.NDArray[np.intp]:
    """Along the last axis, the seat with the uniquely lowest cost, or -1."""
    unique = (costs == costs.min(axis=-1, keepdims=True)).sum(axis=-1) == 1
    return np.where(unique, costs.argmin(axis=-1), -1)


def thesis_conditions(players: int = 3) -> tuple[Condition, ...]:
    """The experiment's three conditions. In other group sizes the added players pay 50."""
    others = (50.0,) * (int(PLAYERS.check(players)) - 1)
    first_costs = {"symmetric": 50.0, "asymmetric-1": 30.0, "asymmetric-2": 10.0}
    return tuple(Condition(name, (cost, *others)) for name, cost in first_costs.items())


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

    @property
    def rounds(self) -> int:
        """Its length."""
        return len(self.actions)

    @property
    def players(self) -> int:
        """The group size."""
        return int(self.actions.shape[1])

    def player_name(self, seat: int) -> str:
        """What to call the player in `seat`, counted from 0."""
        return self.names[seat] if self.names else f"Player {seat + 1}"
