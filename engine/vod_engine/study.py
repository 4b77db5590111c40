"""A study fixes a result: the form edits it, a file stores it and the engine runs it."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from vod_engine.changes import Fork, Newcomer, NewCosts, Person
from vod_engine.errors import InputError, unknown
from vod_engine.game import PLAYERS, Condition, Dataset, thesis_conditions
from vod_engine.parameters import Parameter
from vod_engine.presets import describe, find_preset, preset_of
from vod_engine.setting import Setting
from vod_engine.target import Target, find_target

THESIS_ROUNDS = 150
MAX_CONDITIONS = 64

ROUNDS = Parameter("rounds", "Rounds", THESIS_ROUNDS, "How long a game lasts.", low=1, high=10**6)
GAMES = Parameter(
    "games", "Games", 1000, "Games in each condition. Ten are too few to trust.",
    low=1, high=10**7,
)  # fmt: skip
SEED = Parameter(
    "seed", "Seed", 0, "Fixes all the dice, so a game can be replayed.", high=2**63 - 1
)
STREAM = Parameter(
    "stream", "Stream", 0, "Each row of a sweep has its own dice; this picks that row's.",
    high=2**31 - 1,
)  # fmt: skip
GAME = Parameter("game", "Game", 1, "Which of the seed's games to play.", low=1, high=GAMES.high)
PROTOCOL = Parameter(
    "protocol", "Protocol", "thesis",
    "Thesis: the median over games of 150 rounds. Experiment: the mean over games as long as the "
    "humans', counting only the strong player's solitary volunteering.",
    choices=("thesis", "experiment"),
)  # fmt: skip
SCALARS = (SEED, STREAM, PROTOCOL, ROUNDS, GAMES, GAME)


def new_seed() -> int:
    """Short enough to read out in class."""
    return secrets.randbelow(1_000_000)


@dataclass(frozen=True)
class Study:
    seats: tuple[Setting, ...]
    conditions: tuple[Condition, ...] = field(default_factory=thesis_conditions)
    seed: int = field(default_factory=new_seed)
    stream: int = 0
    protocol: str = "thesis"
    rounds: int | None = None
    """None leaves the length of games to the protocol."""
    games: int = 1000
    data: Dataset | None = None
    """Games to compare with, in place of the 2016 figures."""

    # The game on screen.
    condition: str = ""
    """Its condition's name; the first condition's if left empty."""
    game: int = 1
    people: tuple[Person, ...] = ()
    forks: tuple[Fork, ...] = ()

    pinned: tuple[Setting, ...] = ()
    """Other settings kept for comparison."""

    # Plain tables, each checked by the module that uses it.
    sweep: Mapping[str, Any] = field(default_factory=dict)
    fit: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for each in SCALARS:
            if each is not ROUNDS or self.rounds is not None:
                object.__setattr__(self, each.name, each.check(getattr(self, each.name)))
        PLAYERS.check(self.players)
        for setting in self.seats:
            setting.rows(self.players)
        self._check_conditions()
        self._check_interventions()

    def _check_conditions(self) -> None:
        names = [condition.name for condition in self.conditions]
        if not 1 <= len(names) <= MAX_CONDITIONS or len(set(names)) < len(names):
            raise InputError(f"conditions must be 1 to {MAX_CONDITIONS}, each with its own name.")
        for condition in self.conditions:
            if condition.players != self.players:
                raise InputError(
                    f"costs of '{condition.name}' has {condition.players} values for "
                    f"{self.players} players. Give one cost a player."
                )
        wanted = str(self.condition).strip() or names[0]
        matches = [name for name in names if name.strip().lower() == wanted.lower()]
        if not matches:
            raise unknown("condition", self.condition, names)
        object.__setattr__(self, "condition", wanted if wanted in names else matches[0])

    def _check_interventions(self) -> None:
        player = replace(PLAYERS, name="player", low=1, high=self.players)
        seated = [player.check(person.player) for person in self.people]
        if len(set(seated)) < len(seated):
            raise InputError("Two people have the same player number. Give each their own.")
        for change in (change for fork in self.forks for change in fork.changes):
            if int(replace(ROUNDS, name="round").check(change.round)) > self.length:
                raise InputError(
                    f"A fork starts in round {change.round}, but the game would have only "
                    f"{self.length} rounds. Remove the fork, or keep the game longer."
                )
            if not isinstance(change, NewCosts):
                player.check(change.player)
            elif Condition("fork", change.costs).players != self.players:
                raise InputError(f"A fork's costs must have {self.players} values, one a player.")
            if isinstance(change, Newcomer):
                if change.player in seated:
                    raise InputError(
                        f"A person has seat {change.player}. Replace a learner instead."
                    )
                change.setting.rows(self.players)

    @classmethod
    def of(cls, setting: Setting | str, players: int | None = None, **fields: Any) -> "Study":
        """The same setting, or preset by name, in every seat."""
        if isinstance(setting, str):
            preset = find_preset(setting)
            setting = preset.setting
            if PROTOCOL.check(fields.get("protocol", "thesis")) == "thesis":
                fields.setdefault("rounds", preset.rounds)
        if fields.get("data"):
            fields.setdefault("conditions", fields["data"].conditions)
        conditions = tuple(fields.pop("conditions", ())) or thesis_conditions(players or 3)
        return cls((setting,) * (players or conditions[0].players), conditions, **fields)

    def replace(self, **changes: Any) -> "Study":
        return replace(self, **changes)

    def with_setting(self, setting: Setting) -> "Study":
        return self.replace(seats=(setting,) * self.players)

    def with_protocol(self, protocol: str, **changes: Any) -> "Study":
        """Games take that protocol's length."""
        preset = preset_of(self.setting) if self.setting else None
        thesis = PROTOCOL.check(protocol) == "thesis"
        rounds = preset.rounds if preset and thesis else None
        return self.replace(protocol=protocol, rounds=rounds, **changes)

    def with_conditions(self, conditions: tuple[Condition, ...], **changes: Any) -> "Study":
        """Seats are dropped, or the last one repeated, to match the conditions' group size."""
        players = conditions[0].players
        seats = (self.seats + self.seats[-1:] * players)[:players]
        if players != self.players:
            changes = {"people": (), "forks": ()} | changes
        if self.condition not in [condition.name for condition in conditions]:
            changes.setdefault("condition", "")
        return self.replace(seats=seats, conditions=conditions, **changes)

    def with_players(self, players: int) -> "Study":
        """Added players are like the last one, and pay what it does."""
        resized = (
            replace(each, costs=(each.costs + each.costs[-1:] * players)[:players])
            for each in self.conditions
        )
        return self.with_conditions(tuple(resized))

    def with_data(self, data: Dataset | None) -> "Study":
        """Compare with these games, played as they were. None restores the 2016 figures."""
        conditions = data.conditions if data else thesis_conditions()
        return self.with_conditions(
            conditions, data=data, protocol="experiment", rounds=None, people=(), forks=()
        )

    @property
    def players(self) -> int:
        return len(self.seats)

    @property
    def setting(self) -> Setting | None:
        """The setting in every seat, unless they differ."""
        return self.seats[0] if len(set(self.seats)) == 1 else None

    @property
    def title(self) -> str:
        return describe(self.setting) if self.setting else "Mixed seats"

    @property
    def target(self) -> Target:
        return find_target(self.data, self.protocol)

    @property
    def lengths(self) -> tuple[tuple[int, ...], ...]:
        """For each condition, the rounds of its games, taken in turn."""
        if self.rounds or self.protocol == "thesis":
            return ((self.rounds or THESIS_ROUNDS,),) * len(self.conditions)
        return tuple(self.target.lengths_of(condition.name) for condition in self.conditions)

    @property
    def caveats(self) -> list[str]:
        """Ways in which the fit compares unlike games."""
        played = self.data.conditions if self.data else thesis_conditions()
        usual = {each.name: each for each in played if each.players == self.players}
        notes = [
            f"The humans played '{each.name}' for other payoffs."
            for each in self.conditions
            if usual.get(each.name, each) != each
        ]
        if self.lengths != self.with_protocol(self.protocol, forks=()).lengths:
            notes.append(f"Games last {self.rounds:,} rounds, which is not this protocol's length.")
        return notes

    @property
    def condition_index(self) -> int:
        return [condition.name for condition in self.conditions].index(self.condition)

    @property
    def payoffs(self) -> Condition:
        """The condition of the game on screen."""
        return self.conditions[self.condition_index]

    @property
    def length(self) -> int:
        """The rounds of the game on screen."""
        lengths = self.lengths[self.condition_index]
        return lengths[(self.game - 1) % len(lengths)]
