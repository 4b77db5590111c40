"""What a model declares, and how it explains one of its decisions."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.parameters import Parameter, Value
from vod_engine.rules.lanes import Lanes

Values = Mapping[str, Value]


@dataclass(frozen=True)
class Moment:
    """The record of one player at one round."""

    values: Values
    """The player's parameters."""
    options: tuple[str, ...]
    history: Mapping[str, Array]
    """Each note by round, from the round in which the player joined up to this one."""
    volunteered: bool
    payoff: float
    seat: int
    players: int

    def __getitem__(self, note: str) -> Any:
        """A note's value in this round: NaN if the rules did not write it."""
        return self.history[note][-1]

    def has(self, note: str) -> bool:
        return note in self.history and not np.isnan(self[note]).all()

    @property
    def verb(self) -> str:
        """What the learner meant to do."""
        return "volunteers" if self["intended"] else "holds back"


@dataclass(frozen=True)
class Explanation:
    """One decision, ready to show."""

    why: str
    """One plain sentence."""
    mode: str = ""
    """A word or two, such as explored, exploited or broke a tie."""
    facts: tuple[str, ...] = ()
    """Short phrases: the state, the place in the plan, the dice."""
    weights: Sequence[float] = ()
    """What each option was worth before the choice."""
    felt: Sequence[float] = ()
    """The same after noise, if there was any."""
    chosen: int | None = None
    rule: str = ""
    """The update in symbols."""
    update: str = ""
    """The update in numbers."""


def explain_plainly(moment: Moment) -> Explanation:
    """For a learner without its own explanation: show whatever it noted."""
    noted = [name for name in moment.history if name != "intended" and moment.has(name)]
    return Explanation(
        why=f"It {moment.verb}.",
        facts=tuple(f"{name} {moment[name]:.3g}" for name in noted if np.ndim(moment[name]) == 0),
        weights=moment["weights"] if "weights" in noted else (),
        chosen=int(moment["choice"]) if "choice" in noted else None,
    )


def _start_empty(me: Any) -> None:
    """Every field is already zero."""


def _learn_nothing(me: Any, volunteers: Lanes) -> None:
    """The round changes nothing."""


@dataclass(frozen=True, eq=False)
class Learner:
    """A model class. See docs/adding-a-learner.md."""

    name: str
    title: str
    summary: str
    parameters: tuple[Parameter, ...]
    memory: type
    """A subclass of `Seat`."""
    choose: Callable[[Any], Lanes]
    """Whether to volunteer in this round."""
    learn: Callable[[Any, Lanes], None] = _learn_nothing
    """Takes in the round's volunteers, one bit a seat."""
    start: Callable[[Any], None] = _start_empty
    options: Callable[[Values, int], Sequence[str]] = lambda values, players: ("D", "C")
    """The names of what it chooses between, given its parameters and the number of players."""
    rows: Callable[[Values, int], int] | None = None
    """The rows in each of its tables, if not one an option."""
    explain: Callable[[Moment], Explanation] = explain_plainly
    table: Callable[[Moment], tuple[Sequence[str], Array]] | None = None
    """For a learner with states: those seen so far, and each option's worth in each."""
    source: str = field(default="", repr=False)
    """The text of a user's own file, so that an edit is compiled again."""

    @property
    def digest(self) -> str:
        """Tells one version of a user's own learner from another. Empty for a built-in one."""
        return self.source and hashlib.sha256(self.source.encode()).hexdigest()[:16]
