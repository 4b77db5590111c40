"""Ways to step into a game: a person in a seat, and the changes that make a fork."""

from dataclasses import dataclass

from vod_engine.errors import InputError
from vod_engine.setting import Setting


@dataclass(frozen=True)
class Person:
    """Someone who takes a learner's seat. Players count from 1, as rounds do."""

    player: int
    choices: str = ""
    """A C or a D for each round played so far."""

    def __post_init__(self) -> None:
        if not isinstance(self.choices, str) or set(self.choices) - set("CD"):
            raise InputError('choices must be text with only C and D in it, such as "DDC".')


@dataclass(frozen=True)
class Force:
    """Overrules a player for one round. Its learner still learns from what happens."""

    round: int
    player: int
    action: str

    def __post_init__(self) -> None:
        if self.action not in ("C", "D"):
            raise InputError(f'action is {self.action!r}, but must be "C" or "D".')

    def __str__(self) -> str:
        did = "volunteers" if self.action == "C" else "holds back"
        return f"Player {self.player} {did} in round {self.round}"


@dataclass(frozen=True)
class NewCosts:
    round: int
    costs: tuple[float, ...]

    def __str__(self) -> str:
        return f"Costs become {', '.join(f'{cost:g}' for cost in self.costs)} in round {self.round}"


@dataclass(frozen=True)
class Newcomer:
    """Replaces a player with one who has learned nothing yet."""

    round: int
    player: int
    setting: Setting

    def __str__(self) -> str:
        return f"A newcomer replaces player {self.player} in round {self.round}"


Change = Force | NewCosts | Newcomer


@dataclass(frozen=True)
class Fork:
    """The same game, with the same dice, but for these changes."""

    changes: tuple[Change, ...]

    def __post_init__(self) -> None:
        if not self.changes:
            raise InputError("A fork has no changes. Add one, or remove the fork.")

    def __str__(self) -> str:
        return "; ".join(map(str, self.changes))

    @property
    def round(self) -> int:
        return min(change.round for change in self.changes)
