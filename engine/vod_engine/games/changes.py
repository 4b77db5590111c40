"""What can change in the course of a game, and the costs that follow in each round."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.base.parameters import settle_fields
from vod_engine.games.payoffs import PLAYERS, ROUNDS, checked_costs, costs_text, strong_seat

PLAYER = replace(PLAYERS, name="player", low=1)
ROUND = replace(ROUNDS, name="round")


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
        settle_fields(self, ROUND, PLAYER)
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
        settle_fields(self, ROUND)
        object.__setattr__(self, "costs", checked_costs(self.costs))

    def __str__(self) -> str:
        return f"Costs become {costs_text(self.costs)} in round {self.round}"


@dataclass(frozen=True)
class Arrival:
    """A player is replaced. A `Newcomer` says by whom."""

    round: int
    player: int

    def __post_init__(self) -> None:
        settle_fields(self, ROUND, PLAYER)

    def __str__(self) -> str:
        return f"A newcomer replaces player {self.player} in round {self.round}"


Change = Force | NewCosts | Arrival


def checked_changes(changes: object, players: int) -> tuple[Change, ...]:
    """In the order of their rounds, once they are known to fit a group of this size."""
    if not isinstance(changes, list | tuple) or not all(isinstance(c, Change) for c in changes):
        raise InputError("changes must be a list of Force, NewCosts and Newcomer.")
    for change in changes:
        if not isinstance(change, NewCosts):
            if change.player > players:
                raise InputError(
                    f"The change in round {change.round} is to player {change.player}, but there "
                    f"are only {players} players. Remove it, or pick another player."
                )
        elif len(change.costs) != players:
            raise InputError(
                f"The costs from round {change.round} must have {players} values, one a player."
            )
    return tuple(sorted(changes, key=lambda change: change.round))


def forced_actions(changes: Sequence[Change], players: int, rounds: int) -> Array:
    """By round and seat, the action that is imposed, or -1."""
    forced = np.full((rounds, players), -1, np.int8)
    for change in changes:
        if isinstance(change, Force) and change.round <= rounds:
            forced[change.round - 1, change.player - 1] = change.action == "C"
    return forced


@dataclass(frozen=True, eq=False)
class Schedule:
    """Which costs hold in each round, and how far they have rotated."""

    new_costs: Array
    """A row for each change of costs."""
    version: Array
    """By round, how many of those changes have been made."""
    shift: Array
    """By round, the seats by which the costs have moved on since they were set."""

    @classmethod
    def of(cls, changes: Sequence[Change], rotate: int, players: int, rounds: int) -> "Schedule":
        new = [change for change in changes if isinstance(change, NewCosts)]
        since, now = np.array([0, *(change.round - 1 for change in new)]), np.arange(rounds)
        version = np.searchsorted(since, now, side="right") - 1
        shift = (now // rotate - since[version] // rotate) % players if rotate else 0 * now
        return cls(np.reshape([change.costs for change in new], (-1, players)), version, shift)

    def costs(self, first: Sequence[float]) -> Array:
        """By round and seat, in a game that starts with the costs `first`."""
        seats = (np.arange(len(first)) - self.shift[:, None]) % len(first)
        return np.vstack([first, self.new_costs])[self.version[:, None], seats]

    def strong(self, first: Sequence[float]) -> Array:
        """By round, the seat with the uniquely lowest cost, or -1."""
        seats = strong_seat(np.vstack([first, self.new_costs]))[self.version]
        return np.where(seats < 0, -1, (seats + self.shift) % len(first)).astype(np.int8)
