"""What each column stands for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from vod_engine.base.errors import InputError

SINGLE = ("game", "round", "player", "decision", "condition", "strong", "part", "person", "partner")
SEVERAL = ("session", "players", "rounds")
SPLIT = "split"
PLACEHOLDERS = {
    "session": "COLUMN,...",
    "players": "COLUMN,COLUMN,...",
    "rounds": "FIRST..LAST",
    "volunteer": "VALUE",
    "regrouped": SPLIT,
}
HELP = {
    "game": "The column that tells one group's repeated game from another's.",
    "round": "The column of round numbers. With none, rows are taken in order.",
    "player": "The column that says who chose.",
    "decision": "The column that says what they chose.",
    "condition": "The column that names the treatment.",
    "strong": "The column that marks, or names, the player with the lowest cost.",
    "session": "The columns, such as the lab session, in which group numbers start again.",
    "part": "The column that says which of a session's games this was for its players.",
    "person": "The column that follows a person from game to game, where the player is a seat.",
    "partner": "In two-player games: the column that says who the partner was.",
    "players": "In a table with one column a player: those columns, or FIRST..LAST.",
    "rounds": "In a table with one column a round: those columns, or FIRST..LAST.",
    "volunteer": "The value that means 'volunteer'.",
    "regrouped": f"'{SPLIT}' makes each set of members a game of its own, where groups change.",
}
"""A sentence of help for each field of `Roles`."""


@dataclass(frozen=True)
class Roles:
    """What each column stands for. None leaves a role to be recognised; "" says that none has it.

    Args:
        game: The column that tells one group's repeated game from another's.
        round: The column of round numbers.
        player: The column that says who chose.
        decision: The column that says what they chose.
        condition: The column that names the treatment.
        strong: The column that marks or names the player with the lowest cost.
        session: The columns in which group numbers start again.
        players: The columns that each hold a player's choices. Two of them together with `player`
            are that player's and the partner's.
        volunteer: The value that means volunteering.
        regrouped: "split" makes each set of members a game of its own.
        part: The column that says which of a session's games this was.
        person: The column that follows a person from game to game.
        partner: The column that names the partner in a two-player game.
        rounds: The columns that each hold a round's choices.
    """

    game: str | None = None
    round: str | None = None
    player: str | None = None
    decision: str | None = None
    condition: str | None = None
    strong: str | None = None
    session: tuple[str, ...] | None = None
    players: tuple[str, ...] | None = None
    volunteer: str | None = None
    regrouped: str | None = None
    part: str | None = None
    person: str | None = None
    partner: str | None = None
    rounds: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        for role, value in vars(self).items():
            if value is not None and role in SEVERAL:
                names = [value] if isinstance(value, str) else value
                object.__setattr__(self, role, tuple(str(name) for name in names if name != ""))
            elif value is not None:
                object.__setattr__(self, role, str(value))
        if self.regrouped and self.regrouped != SPLIT:
            raise InputError(f"regrouped is {self.regrouped!r}, but can only be '{SPLIT}'.")

    def replace(self, **changes: Any) -> "Roles":
        """A copy with these `changes`."""
        return replace(self, **changes)

    def over(self, defaults: "Roles") -> "Roles":
        """A copy in which `defaults` settles the roles that are still open."""
        return defaults.replace(**{k: v for k, v in vars(self).items() if v is not None})

    def columns_of(self, role: str) -> tuple[str, ...]:
        """The columns that have this `role`."""
        value = getattr(self, role) or ()
        return (value,) if isinstance(value, str) else value

    @property
    def columns(self) -> list[str]:
        """Every column that has a role."""
        return [name for role in (*SINGLE, *SEVERAL) for name in self.columns_of(role)]

    @property
    def scope(self) -> tuple[str, ...]:
        """The columns in which group numbers start again."""
        return self.columns_of("session") + self.columns_of("part")

    @property
    def group(self) -> tuple[str, ...]:
        """The columns that together tell one game from another."""
        return self.scope + self.columns_of("game") + self.columns_of("condition")

    @property
    def choices(self) -> tuple[str, ...]:
        """The columns that hold the decisions."""
        return self.players or self.columns_of("decision")

    @property
    def in_pairs(self) -> bool:
        """Whether each row is one person's, and names the partner or holds the partner's choice."""
        return bool(self.player and (self.partner or self.players))


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:59]}…")


def listed(names: Sequence[str], most: int = 8) -> str:
    shown = [quoted(name) for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
