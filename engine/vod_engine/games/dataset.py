"""A set of games that people played: imported, at the keyboard or in a class."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from vod_engine.base.errors import InputError, unknown
from vod_engine.base.names import free_name
from vod_engine.games.condition import Condition
from vod_engine.games.dynamics import Dynamics, find_dynamics
from vod_engine.games.game import Game
from vod_engine.games.measures import count_marks
from vod_engine.games.protocols import Protocol
from vod_engine.games.target import Humans, Target

KEYS = ("session", "part", "person")
"""What games can be filtered and grouped by."""
MAX_SUBSETS = 2000


def _values(game: Game, key: str) -> list[str]:
    values = game.people if key == "person" else [getattr(game, key)]
    return [str(value) for value in values if value not in (None, "")]


def _moved(game: Game, moving: Mapping[tuple[str, int], Condition]) -> Game:
    """With the strong seat of each round, if its condition's costs move."""
    condition = moving.get((game.condition, game.players))
    if condition is None or game.strong_by_round is not None:
        return game
    strong = condition.schedule(game.rounds).strong(condition.costs_in(game))
    return replace(game, strong_by_round=strong)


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

    def __post_init__(self) -> None:
        # A marked player who pays no less than the others is focal, and a model must know it too.
        marked = {game.condition for game in self.games if game.strong is not None}
        conditions = (
            replace(each, focal=1) if each.strong is None and each.name in marked else each
            for each in self.conditions
        )
        object.__setattr__(self, "conditions", tuple(conditions))
        moving = {(c.name, c.players): c for c in self.conditions if c.costs_move and not c.focal}
        if moving:
            object.__setattr__(self, "games", tuple(_moved(game, moving) for game in self.games))

    def played_under(self, conditions: Collection[Condition]) -> "Dataset":
        """A copy that takes what its file left unsaid from those `conditions` that have its names.

        That is the payoffs where they were assumed, and a treatment where the payoffs agree.
        """
        offered, taken = {(each.name, each.players): each for each in conditions}, {}
        for own in self.conditions:
            other = offered.get((own.name, own.players), own)
            agree = (own.costs, own.benefit, own.treatment) == (other.costs, other.benefit, {})
            if other is not own and (own.name in self.assumed or (agree and other.treatment)):
                taken[own.name] = replace(other, focal=other.focal or own.focal)
        if not taken:
            return self
        games = (
            replace(game, strong=taken[game.condition].strong)
            if game.condition in taken and game.strong is None
            else game
            for game in self.games
        )
        merged = tuple(taken.get(each.name, each) for each in self.conditions)
        return Dataset(
            self.name, tuple(games), merged, tuple(n for n in self.assumed if n not in taken)
        )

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
    def recurring(self) -> tuple[str, ...]:
        """The conditions whose games are linked, since their players met in other games.

        Nobody has met before a session's first part. Without parts, the people tell.
        """
        played = Counter(person for game in self.games for person in game.people)

        def linked(games: list[Game]) -> bool:
            people = [person for game in games for person in game.people]
            return len(set(people)) < len(people) or any(
                game.part > 1 if game.part else any(played[each] > 1 for each in game.people)
                for game in games
            )

        return tuple(each.name for each, games in self.by_condition.items() if linked(games))

    @cached_property
    def _targets(self) -> dict[Protocol, Target]:
        targets = {protocol: Target(self.name, {}) for protocol in Protocol}
        for condition, games in self.by_condition.items():
            counts, rounds = count_marks(games)
            marks = counts[:, rounds > 0], rounds[rounds > 0]
            sessions = [game.session for game, own in zip(games, rounds, strict=True) if own]
            if condition.name not in self.recurring:
                sessions = []
            assumed = condition.name in self.assumed
            for protocol, target in targets.items() if rounds.any() else ():
                humans = Humans.of(condition, marks, protocol, sessions)
                target.conditions[condition.name] = replace(humans, assumed=assumed)
        return targets

    def target(self, protocol: str) -> Target:
        """Each condition's means and intervals under `protocol`. They are worked out once."""
        return self._targets[Protocol.named(protocol)]

    @cached_property
    def dynamics(self) -> dict[str, Dynamics]:
        """By condition: the spread over games, the patterns by round and the norms."""
        played = self.by_condition.items()
        return {each.name: find_dynamics(games, each) for each, games in played if games}

    def _by_value(self, key: str) -> dict[str, list[Game]]:
        if key not in KEYS:
            raise unknown("grouping", key, KEYS)
        found: dict[str, list[Game]] = {}
        for game in self.games:
            for value in _values(game, key):
                found.setdefault(value, []).append(game)
        if all(value.isdecimal() for value in found):
            return {value: found[value] for value in sorted(found, key=lambda v: (len(v), v))}
        return found

    def values_of(self, key: str) -> list[str]:
        """The values of `key`, which is "session", "part" or "person", that its games have."""
        return list(self._by_value(key))

    def _subset(self, name: str, games: list[Game]) -> "Dataset":
        played = {game.condition for game in games}
        conditions = tuple(each for each in self.conditions if each.name in played)
        return Dataset(
            name, tuple(games), conditions, tuple(n for n in self.assumed if n in played)
        )

    def where(self, key: str, values: Collection[object]) -> "Dataset":
        """The games whose `key` is among `values`, as in `where("part", [2, 3])`."""
        known = {value.casefold(): games for value, games in self._known(key).items()}
        wanted = [str(value).strip() for value in values]
        for value in wanted or [""]:
            if value.casefold() not in known:
                some = ", ".join(self.values_of(key)[:12]) + ", …" * (len(known) > 12)
                raise InputError(f"No game of {self.name} has {key} {value!r}. Choose from {some}.")
        kept = {game for value in wanted for game in known[value.casefold()]}
        name = f"{self.name} ({key} {', '.join(wanted)})"
        return self._subset(name, [game for game in self.games if game in kept])

    def split(self, key: str) -> dict[str, "Dataset"]:
        """A set for each value of `key`. By "person", a game is in each of its people's sets."""
        if len(found := self._known(key)) > MAX_SUBSETS:
            raise InputError(
                f"Grouping by {key} makes {len(found):,} groups, past the limit of "
                f"{MAX_SUBSETS:,}. Filter the games first."
            )
        return {value: self._subset(f"{key} {value}", games) for value, games in found.items()}

    def _known(self, key: str) -> dict[str, list[Game]]:
        if found := self._by_value(key):
            return found
        raise InputError(f"No {key} is known in {self.name}. Read it again with its {key} column.")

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
