"""A set of games that people played: imported, at the keyboard or in a class."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from vod_engine.base.names import free_name
from vod_engine.games.dynamics import Dynamics, find_dynamics
from vod_engine.games.game import Condition, Game
from vod_engine.games.measures import count_marks
from vod_engine.games.protocols import Protocol
from vod_engine.games.target import Humans, Target


@dataclass(frozen=True, eq=False)
class Dataset:
    """A set of games from a lab, a class or the keyboard, with the payoffs of its conditions.

    Args:
        name: What tables and legends call the set.
        games: Each names one of `conditions`.
        conditions: The payoffs that the games were played for.
        assumed: The names of conditions whose payoffs nobody stated. They are never matched with
            another set's by their payoffs.
    """

    name: str
    games: tuple[Game, ...]
    conditions: tuple[Condition, ...]
    assumed: tuple[str, ...] = ()

    @cached_property
    def by_condition(self) -> dict[Condition, list[Game]]:
        """The games of each condition."""
        found: dict[tuple[str, int], list[Game]] = {}
        for game in self.games:
            found.setdefault((game.condition, game.players), []).append(game)
        return {each: found.get((each.name, each.players), []) for each in self.conditions}

    @cached_property
    def group_sizes(self) -> list[int]:
        """The sizes of its groups, the commonest first."""
        return [size for size, _ in Counter(game.players for game in self.games).most_common()]

    @cached_property
    def _targets(self) -> dict[Protocol, Target]:
        targets = {protocol: Target(self.name, {}) for protocol in Protocol}
        for number, (condition, games) in enumerate(self.by_condition.items()):
            counts, rounds = count_marks(games)
            marks = counts[:, rounds > 0], rounds[rounds > 0]
            assumed = condition.name in self.assumed
            focal = condition.strong is None and any(game.strong is not None for game in games)
            for protocol, target in targets.items() if rounds.any() else ():
                humans = Humans.of(condition, marks, protocol, number)
                target.conditions[condition.name] = replace(humans, assumed=assumed, focal=focal)
        return targets

    def target(self, protocol: str) -> Target:
        """Each condition's means and intervals under `protocol`. They are worked out once."""
        return self._targets[Protocol.named(protocol)]

    @cached_property
    def dynamics(self) -> dict[str, Dynamics]:
        """By condition: the spread over games, the patterns by round and the norms."""
        played = self.by_condition.items()
        return {each.name: find_dynamics(games, each) for each, games in played if games}

    def with_game(self, game: Game, condition: Condition) -> "Dataset":
        """A copy that also holds `game`, which was played in `condition`."""
        same = (each for each in self.conditions if replace(each, name=condition.name) == condition)
        name = free_name(condition.name, {each.name for each in self.conditions}.__contains__)
        own = next(same, replace(condition, name=name))
        conditions = tuple(dict.fromkeys((*self.conditions, own)))
        games = (*self.games, replace(game, condition=own.name))
        return replace(self, games=games, conditions=conditions)

    def only(self, game: Game, condition: Condition) -> "Dataset":
        """A set of just this one of its games: `game`, which was played in `condition`."""
        return replace(self, games=(game,), conditions=(condition,))
