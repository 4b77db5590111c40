"""A range of rounds, over which a measure is taken."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from vod_engine.base.errors import InputError
from vod_engine.games.condition import Condition
from vod_engine.games.payoffs import ROUNDS

END = int(ROUNDS.high)


@dataclass(frozen=True, order=True)
class Span:
    """The rounds from `first` to `last`, counted from 1. A shorter game gives what it has."""

    first: int = 1
    last: int = END

    @classmethod
    def of(cls, given: object) -> "Span":
        """From a pair, or from text such as "31-60", "31-" or "all". None is the whole game."""
        if isinstance(given, Span):
            return given
        if given is None or str(given).strip().lower() in ("", "all"):
            return cls()
        ends = re.split(r"-|–|\.\.|:|\bto\b", given.lower()) if isinstance(given, str) else given
        if not isinstance(ends, list | tuple) or len(ends) != 2:
            raise InputError(f"The rounds are {given!r}, but must look like 31-60, 31- or all.")
        first, last = (
            usual
            if str(end).strip() in ("", "end")
            else int(replace(ROUNDS, name="round").check(end))
            for end, usual in zip(ends, (1, END), strict=True)
        )
        if first > last:
            raise InputError(f"The rounds {given} run backwards. Put the earlier one first.")
        return cls(first, last)

    def __str__(self) -> str:
        """Text that `of` reads, and that a spreadsheet does not take for a date."""
        return (
            "all"
            if self == Span()
            else f"{self.first} to {self.last if self.last < END else 'end'}"
        )

    @property
    def phrase(self) -> str:
        if self == Span():
            return "over the whole game"
        return (
            f"from round {self.first} on"
            if self.last == END
            else f"in rounds {self.first}–{self.last}"
        )

    def lengths(self, rounds: Iterable[int], condition: str) -> tuple[int, ...]:
        """How many of these rounds lie in games of a `condition` that are so many `rounds` long."""
        inside = tuple(max(min(each, self.last) - self.first + 1, 0) for each in rounds)
        if not any(inside):
            raise InputError(
                f"No game of '{condition}' reaches round {self.first}. Measure earlier rounds, or "
                "make the games longer."
            )
        return inside


def around_changes(conditions: Iterable[Condition]) -> list[Span]:
    """The whole game, and the rounds before and after the first change if there is one."""
    first = min((c.round for each in conditions for c in each.changes if c.round > 1), default=0)
    return [Span(), Span(1, first - 1), Span(first)] if first else [Span()]
