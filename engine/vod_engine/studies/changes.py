"""Ways to step into a game: a person in a seat, and the changes that make a fork."""

from dataclasses import dataclass, replace

from vod_engine.base.errors import InputError
from vod_engine.base.parameters import Parameter
from vod_engine.games.game import PLAYERS, ROUNDS, checked_costs, costs_text
from vod_engine.studies.presets import as_setting
from vod_engine.studies.setting import Setting

PLAYER = replace(PLAYERS, name="player", low=1)
ROUND = replace(ROUNDS, name="round")


def _settle(instance: object, *parameters: Parameter) -> None:
    """Check a frozen instance's fields, and hold each as a plain Python value."""
    for each in parameters:
        object.__setattr__(instance, each.name, each.check(getattr(instance, each.name)))


@dataclass(frozen=True)
class Person:
    """Someone who takes a learner's seat.

    Args:
        player: The seat, from 1.
        choices: A C or a D for each round played so far.
    """

    player: int
    choices: str = ""

    def __post_init__(self) -> None:
        _settle(self, PLAYER)
        if not isinstance(self.choices, str) or set(self.choices) - set("CD"):
            raise InputError('choices must be text with only C and D in it, such as "DDC".')


@dataclass(frozen=True)
class Force:
    """Overrules a player for one round. Its learner still learns from what happens.

    Args:
        round: When, from 1.
        player: Who, from 1.
        action: "C" to volunteer, or "D" to hold back.
    """

    round: int
    player: int
    action: str

    def __post_init__(self) -> None:
        _settle(self, ROUND, PLAYER)
        if self.action not in ("C", "D"):
            raise InputError(f'action is {self.action!r}, but must be "C" or "D".')

    def __str__(self) -> str:
        did = "volunteers" if self.action == "C" else "holds back"
        return f"Player {self.player} {did} in round {self.round}"


@dataclass(frozen=True)
class NewCosts:
    """Changes what volunteering costs, for the rest of the game.

    Args:
        round: The first round at these costs, from 1.
        costs: A cost a player.
    """

    round: int
    costs: tuple[float, ...]

    def __post_init__(self) -> None:
        _settle(self, ROUND)
        object.__setattr__(self, "costs", checked_costs(self.costs))

    def __str__(self) -> str:
        return f"Costs become {costs_text(self.costs)} in round {self.round}"


@dataclass(frozen=True)
class Newcomer:
    """Replaces a player with one who has learned nothing yet.

    Args:
        round: The newcomer's first round, from 1.
        player: The seat, from 1.
        setting: The newcomer's setting, or a preset's name.
    """

    round: int
    player: int
    setting: Setting

    def __post_init__(self) -> None:
        _settle(self, ROUND, PLAYER)
        object.__setattr__(self, "setting", as_setting(self.setting))

    def __str__(self) -> str:
        return f"A newcomer replaces player {self.player} in round {self.round}"


Change = Force | NewCosts | Newcomer


@dataclass(frozen=True)
class Fork:
    """The same game, with the same dice, but for some changes.

    Args:
        changes: One or more of `Force`, `NewCosts` and `Newcomer`.
    """

    changes: tuple[Change, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "changes", tuple(self.changes))
        if not self.changes:
            raise InputError("A fork has no changes. Add one, or remove the fork.")

    def __str__(self) -> str:
        return "; ".join(map(str, self.changes))

    @property
    def round(self) -> int:
        """The round of its earliest change."""
        return min(change.round for change in self.changes)
