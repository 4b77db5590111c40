"""The size, length and payoffs of a game, as users give them."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np
import numpy.typing as npt

from vod_engine.base.errors import InputError
from vod_engine.base.numbers import split_numbers
from vod_engine.base.parameters import Parameter

Item = TypeVar("Item")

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


def resized(seats: Sequence[Item], players: int) -> tuple[Item, ...]:
    """Seats are dropped from the end, or the last one is repeated."""
    return (*seats, *[seats[-1]] * players)[:players]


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


def strong_seat(costs: npt.NDArray[np.floating]) -> npt.NDArray[np.intp]:
    """Along the last axis, the seat with the uniquely lowest cost, or -1."""
    unique = (costs == costs.min(axis=-1, keepdims=True)).sum(axis=-1) == 1
    return np.where(unique, costs.argmin(axis=-1), -1)
