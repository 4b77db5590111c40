"""What each column stands for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from vod_engine.base.errors import InputError

SINGLE = ("game", "round", "player", "decision", "condition", "strong")
SEVERAL = ("session", "players")
SPLIT = "split"
HELP = {
    "game": "The column that tells one group's repeated game from another's.",
    "round": "The column of round numbers. With none, rows are taken in order.",
    "player": "The column that says who chose.",
    "decision": "The column that says what they chose.",
    "condition": "The column that names the treatment.",
    "strong": "The column that marks, or names, the player with the lowest cost.",
    "session": "The columns, such as a session or a part, in which group numbers start again.",
    "players": "In a table with one column a player: those columns.",
    "volunteer": "The value that means 'volunteer'.",
    "regrouped": f"'{SPLIT}' makes each set of members a game of its own, where groups change.",
}


@dataclass(frozen=True)
class Roles:
    """See `HELP`. None leaves a role to be recognised, and "" or () says that no column has it."""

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
        return replace(self, **changes)

    def over(self, defaults: "Roles") -> "Roles":
        return defaults.replace(**{k: v for k, v in vars(self).items() if v is not None})

    def columns_of(self, role: str) -> tuple[str, ...]:
        value = getattr(self, role) or ()
        return (value,) if isinstance(value, str) else value

    @property
    def columns(self) -> list[str]:
        return [name for role in (*SINGLE, *SEVERAL) for name in self.columns_of(role)]


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:59]}…")


def listed(names: Sequence[str], most: int = 8) -> str:
    shown = [quoted(name) for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
