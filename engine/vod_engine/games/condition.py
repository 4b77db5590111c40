"""What a game is played for: its payoffs, and its treatment."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import numpy.typing as npt

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError, counted
from vod_engine.base.parameters import Parameter, settle_fields
from vod_engine.games.changes import (
    Arrival,
    Change,
    NewCosts,
    Schedule,
    checked_changes,
    forced_actions,
)
from vod_engine.games.game import Actions, Game
from vod_engine.games.payoffs import (
    BENEFIT,
    PLAYERS,
    ROUNDS,
    checked_costs,
    resized,
    strong_seat,
)
from vod_engine.rules.seat import payoff_rule

ROTATE = Parameter(
    "rotate", "Rotate every", 0,
    "After every so many rounds each cost moves on one seat. 0 is never.",
    high=ROUNDS.high, usual=(1, 20),
)  # fmt: skip
SEVERAL = Parameter(
    "several", "If several go", "all-pay",
    "With several volunteers, all pay in full, or they share the cost, or they spoil the round so "
    "that nobody gains or pays.",
    choices=("all-pay", "share", "spoil"),
)  # fmt: skip
FOCAL = Parameter(
    "focal", "Focal player", 0,
    "The player who is singled out but pays the same, and is scored as strong. 0 is nobody.",
    high=PLAYERS.high, usual=(0, 2),
)  # fmt: skip
PART = Parameter(
    "part", "Part", 0,
    "Which game of their lab session this is for the players. 0 leaves it to the protocol.",
    high=10**6, usual=(1, 3),
)  # fmt: skip
TREATMENT = (ROTATE, SEVERAL, FOCAL, PART)
RULES = {
    "all-pay": "If anyone volunteers, everyone gains {}, and each volunteer pays their cost. If "
    "nobody does, all get nothing.",
    "share": "If anyone volunteers, everyone gains {}, and the volunteers share the cost. If "
    "nobody does, all get nothing.",
    "spoil": "If exactly one volunteers, everyone gains {}, and that one pays their cost. "
    "Otherwise all get nothing.",
}

Terms = tuple[object, ...]


@dataclass(frozen=True)
class Condition:
    """Named payoffs, and the treatment that they are played under.

    Args:
        name: What tables call it. A fit compares it with the humans' condition of this name.
        costs: What volunteering costs each player.
        benefit: What everyone gains when somebody volunteers.
        changes: Any of `Force`, `NewCosts` and `Newcomer`, made in every game.
        rotate: After every so many rounds each cost moves on one seat. 0 is never.
        several: If several volunteer: "all-pay", "share" the cost, or "spoil" the round.
        focal: The player, from 1, who is singled out and scored as the strong one. 0 is nobody.
        part: Which game of their lab session this is for the players, from 1. 0 leaves it to the
            protocol: 1, 2 and 3 in turn under "experiment", and otherwise 1.
    """

    name: str
    costs: tuple[float, ...]
    benefit: float = 80.0
    changes: tuple[Change, ...] = ()
    rotate: int = 0
    several: str = "all-pay"
    focal: int = 0
    part: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip() or self.name == "combined":
            raise InputError(f"A condition cannot be named {self.name!r}. Give it another name.")
        object.__setattr__(self, "name", str(self.name))
        object.__setattr__(self, "costs", checked_costs(self.costs))
        object.__setattr__(self, "changes", checked_changes(self.changes, self.players))
        settle_fields(self, BENEFIT, ROTATE, SEVERAL, PART)
        settle_fields(self, replace(FOCAL, high=self.players) if self.focal != 0 else FOCAL)

    @property
    def players(self) -> int:
        """The group size."""
        return len(self.costs)

    @cached_property
    def strong(self) -> int | None:
        """The seat, from 0, that is focal or else starts with the uniquely lowest cost."""
        seat = self.focal - 1 if self.focal else int(strong_seat(np.array(self.costs)))
        return None if seat < 0 else seat

    @property
    def treatment(self) -> dict[str, Any]:
        """Those of `changes`, `rotate`, `several`, `focal` and `part` that are in use."""
        given = {each.name: getattr(self, each.name) for each in TREATMENT}
        used = {
            each.name: given[each.name] for each in TREATMENT if given[each.name] != each.default
        }
        return used | ({"changes": self.changes} if self.changes else {})

    @property
    def rules(self) -> str:
        """What a player is told about the payoffs."""
        return RULES[self.several].format(f"{self.benefit:g}")

    @property
    def sentences(self) -> list[str]:
        """Its treatment in words, without full stops."""
        rules = {
            "share": "Volunteers share the cost",
            "spoil": "Several volunteers spoil the round",
        }
        said = [
            self.rotate
            and f"The costs move on one seat after every {counted(self.rotate, 'round')}",
            rules.get(self.several),
            self.focal and f"Player {self.focal} is singled out",
            self.part and f"It is part {self.part} for the players",
            *self.changes,
        ]
        return [str(each) for each in said if each]

    @property
    def terms(self) -> Terms:
        """Conditions with equal terms are the same game, whatever their names and seating."""
        costs = self.costs if self.changes else tuple(sorted(self.costs))
        return self.benefit, costs, self.changes, self.rotate, self.several, bool(self.focal)

    @property
    def costs_move(self) -> bool:
        """Whether the costs rotate or change in the course of a game."""
        return bool(self.rotate) or any(isinstance(each, NewCosts) for each in self.changes)

    def with_players(self, players: int) -> "Condition":
        """A copy for so many `players`. Added ones pay what the last one does."""
        changes = tuple(
            replace(each, costs=resized(each.costs, players))
            if isinstance(each, NewCosts)
            else each
            for each in self.changes
        )
        return replace(self, costs=resized(self.costs, players), changes=changes)

    def schedule(self, rounds: int) -> Schedule:
        """How its costs move in a game of so many `rounds`."""
        return Schedule.of(self.changes, self.rotate, self.players, rounds)

    def costs_in(self, game: Game) -> list[float]:
        """Each seat's first cost in `game`: its strong player's is lowest, the rest keep order."""
        costs = list(self.costs)
        if self.strong is not None and game.strong is not None and not self.focal:
            costs.insert(game.strong, costs.pop(self.strong))
        return costs

    def costs_by_round(self, game: Game) -> Array:
        """By round and seat of `game`."""
        if self.costs_move:
            return self.schedule(game.rounds).costs(self.costs_in(game))
        return np.broadcast_to(self.costs_in(game), game.actions.shape)

    def earnings(self, actions: Actions, costs: npt.ArrayLike) -> Array:
        """The payoffs of `actions` at `costs`, by round and seat; NaN if a choice is missing."""
        paid, rule = actions > 0, SEVERAL.choices.index(self.several)
        volunteers = (paid @ (1 << np.arange(self.players, dtype=np.int16)))[..., None]
        earned = payoff_rule(rule, volunteers, paid, self.benefit, np.asarray(costs))
        return np.where(actions.min(axis=-1, keepdims=True) < 0, np.nan, earned)

    def strong_by_round(self, rounds: int) -> Array | None:
        """The strong seat, or -1, in each of so many `rounds`. None if it cannot move."""
        if self.focal or not self.costs_move:
            return None
        return self.schedule(rounds).strong(self.costs)

    def scheduled(self, rounds: int) -> Array:
        """Flags the choices that its changes impose in so many `rounds`, by round and seat."""
        flags = forced_actions(self.changes, self.players, rounds) >= 0
        for change in (each for each in self.changes if isinstance(each, Arrival)):
            flags[change.round - 1 :, change.player - 1] = True
        return flags

    def game(self, actions: Actions, label: str = "", **details: Any) -> Game:
        """The game in which `actions` were played here, with a `label` and other `details`."""
        moving = self.strong_by_round(len(actions))
        return Game(actions, self.name, label, self.strong, strong_by_round=moving, **details)


def thesis_conditions(players: int = 3) -> tuple[Condition, ...]:
    """The experiment's three conditions. In other group sizes the added players pay 50."""
    others = (50.0,) * (int(PLAYERS.check(players)) - 1)
    first_costs = {"symmetric": 50.0, "asymmetric-1": 30.0, "asymmetric-2": 10.0}
    return tuple(Condition(name, (cost, *others)) for name, cost in first_costs.items())
