"""What a model declares, and how it explains one of its decisions."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.folders import compiled_folder
from vod_engine.base.parameters import Parameter, Value
from vod_engine.rules.lanes import Lanes
from vod_engine.rules.layout import PLACES, Fixed
from vod_engine.rules.source import LearnerError

Values = Mapping[str, Value]
UPDATE_NOTES = ("reward", "expected", "q_before", "q_after")


@dataclass(frozen=True)
class Moment:
    """The record of one player at one round."""

    values: Values
    """The player's parameters."""
    options: tuple[str, ...]
    """The names of what it chooses between."""
    history: Mapping[str, Array]
    """Each note by round, from the round in which the player joined up to this one."""
    volunteered: bool
    """What it did, which a fork may have forced."""
    payoff: float
    """What it earned."""
    seat: int
    """From 0."""
    players: int
    """The size of the group."""

    def __getitem__(self, note: str) -> Any:
        """A note's value in this round: NaN if the rules did not write it."""
        return self.history[note][-1]

    def has(self, note: str) -> bool:
        """Whether the rules wrote this `note` in this round."""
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
    """The place of the option that it took."""
    rule: str = ""
    """The update in symbols."""
    update: str = ""
    """The update in numbers."""


def dice_sentence(moment: Moment) -> str:
    """How the chance that `choose` returned fell out."""
    dice, chance = moment["own_dice"], moment["own_chance"]
    side = "below" if moment["intended"] else "not below"
    return f"The dice showed {dice:.3f}, {side} {chance:.3f}, so it {moment.verb}."


def explain_plainly(moment: Moment) -> Explanation:
    """For a learner without its own explanation: show whatever it noted, or else its chance."""
    noted = [name for name in moment.history if name not in PLACES and moment.has(name)]
    two, chance = len(moment.options) == 2, moment["own_chance"]
    rolled = 0 < chance < 1
    chances = (1 - chance, chance) if two else ()
    intended = int(moment["intended"]) if two else None
    return Explanation(
        why=dice_sentence(moment) if rolled else f"It {moment.verb}.",
        mode="rolled the dice" if rolled else "",
        facts=tuple(f"{name} {moment[name]:.3g}" for name in noted if np.ndim(moment[name]) == 0),
        weights=moment["weights"] if "weights" in noted else chances,
        chosen=int(moment["choice"]) if "choice" in noted else intended,
    )


def _start_empty(me: Any) -> None:
    """Every field is already zero."""


def _learn_nothing(me: Any, volunteers: Lanes) -> None:
    """The round changes nothing."""


@dataclass(frozen=True, eq=False)
class Learner:
    """A model class. See docs/adding-a-learner.md."""

    name: str
    """What commands and studies call it."""
    title: str
    """What the window calls it."""
    summary: str
    """Its idea, in a sentence."""
    parameters: tuple[Parameter, ...]
    """What a user can set. Each has a field of its name in `memory`."""
    memory: type
    """A subclass of `Seat`."""
    choose: Callable[[Any], Lanes]
    """Whether to volunteer in this round, or the chance of doing so."""
    learn: Callable[[Any, Lanes], None] = _learn_nothing
    """Takes in the round's volunteers, one bit a seat."""
    start: Callable[[Any], None] = _start_empty
    """Runs as the player takes its seat."""
    options: Callable[[Values, int], Sequence[str]] = lambda values, players: ("D", "C")
    """The names of what it chooses between, given its parameters and the number of players."""
    rows: Callable[[Values, int], int] | int | None = None
    """The rows in each field of the type `Table`, if not one an option."""
    explain: Callable[[Moment], Explanation] = explain_plainly
    """Puts one recorded decision into words."""
    table: Callable[[Moment], tuple[Sequence[str], Array]] | None = None
    """For a learner with states: those seen so far, and each option's worth in each."""
    die: int | None = None
    """The die that settles a chance from `choose`. By default, one that the rules cannot roll."""
    source: str = field(default="", repr=False)
    """Set on loading: the text of a user's own file and of the helper modules that it imports."""
    files: tuple[Path, ...] = field(default=(), repr=False)
    """Set on loading: that file, and then those modules."""
    fingerprint: str = field(default="", repr=False)
    """Set on loading: changes with anything that the compiled rules depend on."""
    problem: str = field(default="", repr=False)
    """Why it cannot play, if its file has broken or gone since it was loaded."""

    @cached_property
    def digest(self) -> str:
        """Tells one version of a user's own learner from another. Empty for a built-in one."""
        return self.source and hashlib.sha256(self.source.encode()).hexdigest()[:16]

    @property
    def path(self) -> Path:
        """Its file. For a built-in one, only that file's name."""
        return self.files[0] if self.files else Path(f"{self.name}.py")

    @property
    def version(self) -> str:
        """Changes whenever it may play differently. Empty for a built-in one."""
        return f"{self.digest}{self.fingerprint}{self.problem}"

    def folder(self, fixed: Fixed = ()) -> Path:
        """Where its compiled code is kept, with the `fixed` sizes compiled in."""
        return compiled_folder(self.name, f"{self.version}{fixed or ''}")

    def check_playable(self) -> None:
        """Raise its `problem`, if it has one."""
        if self.problem:
            raise LearnerError(self.problem)
