"""Ways to step into a game: a person in a seat, a newcomer, and a fork."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from vod_engine.base.errors import InputError
from vod_engine.base.parameters import settle_fields
from vod_engine.games.changes import PLAYER, Arrival, Change
from vod_engine.games.condition import Condition
from vod_engine.studies.presets import as_setting
from vod_engine.studies.setting import Setting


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
        settle_fields(self, PLAYER)
        if not isinstance(self.choices, str) or set(self.choices) - set("CD"):
            raise InputError('choices must be text with only C and D in it, such as "DDC".')


@dataclass(frozen=True)
class Newcomer(Arrival):
    """Replaces a player with one who has learned nothing yet.

    Args:
        round: The newcomer's first round, from 1.
        player: The seat, from 1.
        setting: The newcomer's setting, or a preset's name. By default it is the one that the
            study has in that seat, and so follows a sweep or a fit.
    """

    setting: Setting | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.setting is not None:
            object.__setattr__(self, "setting", as_setting(self.setting))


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

    def applied_to(self, condition: Condition) -> Condition:
        """The `condition` with these changes made in every game."""
        return replace(condition, changes=(*condition.changes, *self.changes))

    @property
    def round(self) -> int:
        """The round of its earliest change."""
        return min(change.round for change in self.changes)


def newcomer_settings(changes: Iterable[Change]) -> list[Setting]:
    """Of those newcomers among `changes` who bring their own."""
    return [each.setting for each in changes if isinstance(each, Newcomer) and each.setting]
