"""A study fixes a result: the form edits it, a file stores it and the engine runs it."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from vod_engine.base.errors import InputError
from vod_engine.base.names import free_name
from vod_engine.base.parameters import Parameter
from vod_engine.base.toml import plain
from vod_engine.games.changes import Change
from vod_engine.games.condition import Condition, thesis_conditions
from vod_engine.games.dataset import Dataset
from vod_engine.games.experiment import experiment_target
from vod_engine.games.payoffs import PLAYERS, ROUNDS, resized
from vod_engine.games.protocols import PROTOCOL, Protocol
from vod_engine.games.target import Target
from vod_engine.learners import learners
from vod_engine.studies.caveats import fit_caveats
from vod_engine.studies.changes import Fork, Person, newcomer_settings
from vod_engine.studies.checks import (
    check_changes,
    check_conditions,
    check_reached,
    find_condition,
)
from vod_engine.studies.presets import Preset, as_setting, describe, find_preset, preset_of
from vod_engine.studies.setting import Setting, digests_of

THESIS_MODELS = ("random", "classicq", "coordinatex")
USUAL: Any = None
"""Stands for `usual_protocol` until a study has its seats."""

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
COLOUR = Parameter("colours", "Colour", 1, "A place in the palette.", low=1, high=10**6)
SCALARS = (SEED, STREAM, PROTOCOL, ROUNDS, GAMES, GAME)


def new_seed() -> int:
    """Short enough to read out in class."""
    return secrets.randbelow(1_000_000)


def usual_protocol(seats: Iterable[Setting], data: Dataset | None = None) -> Protocol:
    """The thesis's for its own three models against 2016, and otherwise the experiment's.

    Medians mislead for a model whose games, like people's, either lock in or never do.
    """
    of_the_thesis = all(seat.model in THESIS_MODELS for seat in seats)
    return Protocol.THESIS if of_the_thesis and not data else Protocol.EXPERIMENT


@dataclass(frozen=True)
class Study:
    """Everything that fixes a result. It is immutable, and has the keys of a study file.

    Args:
        seats: A setting, or a preset's name, for each player.
        conditions: The payoffs to play for; the experiment's three by default.
        seed: Fixes all the dice. One is drawn by default.
        stream: The row of a sweep whose dice to use.
        protocol: "thesis" or "experiment". The default is "thesis" for the thesis's three models,
            and "experiment" for any other model or with `data`.
        rounds: The length of every game. None leaves it to the protocol.
        games: How many games a run plays in each condition.
        data: The games that fits compare with, in place of the 2016 figures.
        condition: The name of the condition that `play` plays; the first by default.
        game: Which of the seed's games `play` plays, from 1.
        people: Those who take a learner's seat in that game.
        forks: Changed copies of that game.
        pinned: Other settings, or presets' names, kept for comparison.
        sweep: The axes or the grid of a sweep.
        fit: The options of a fit.
        sets: Other sets of games, kept for comparison.
        colours: A place in the palette for each of `pinned`, `data` and `sets`, in that order.
        design: What to measure and contrast, for `vod contrast`, `vod power` and sweeps.
        learners: For a study from a file, the digests that the user's own learners had then.
    """

    seats: tuple[Setting, ...]
    conditions: tuple[Condition, ...] = field(default_factory=thesis_conditions)
    seed: int = field(default_factory=new_seed)
    stream: int = 0
    protocol: Protocol = USUAL
    rounds: int | None = None
    games: int = 1000
    data: Dataset | None = None
    condition: str = ""
    game: int = 1
    people: tuple[Person, ...] = ()
    forks: tuple[Fork, ...] = ()
    pinned: tuple[Setting, ...] = ()
    # These two and `design` are plain tables, each checked by the module that uses it.
    sweep: Mapping[str, Any] = field(default_factory=dict)
    fit: Mapping[str, Any] = field(default_factory=dict)
    sets: tuple[Dataset, ...] = ()
    colours: tuple[int, ...] = ()
    learners: Mapping[str, str] = field(default_factory=dict, compare=False)
    design: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, value in self._settled().items():
            object.__setattr__(self, name, value)
        PLAYERS.check(self.players)
        for setting in self.seats:
            setting.rows(self.players)
        check_conditions(self.conditions, self.players)
        object.__setattr__(self, "condition", find_condition(self.conditions, self.condition))
        check_changes(self.conditions, self.forks, self.people, self.payoffs, self.length)
        if len({each.name for each in self.all_sets}) < len(self.all_sets):
            raise InputError("Two sets of games have the same name. Rename one.")

    def _settled(self) -> dict[str, Any]:
        """The fields in their own types, from names, lists and numpy's numbers."""
        fields: dict[str, Any] = {}
        for name in ("conditions", "people", "forks", "sets"):
            fields[name] = tuple(getattr(self, name))
        for name in ("seats", "pinned"):
            fields[name] = tuple(map(as_setting, getattr(self, name)))
        for each in SCALARS:
            if (value := getattr(self, each.name)) is not None or each not in (ROUNDS, PROTOCOL):
                fields[each.name] = each.check(value)
        protocol = Protocol(fields.get("protocol") or usual_protocol(fields["seats"], self.data))
        fields["protocol"] = protocol
        given: set[object] = set(self.seats)
        if self.rounds is None and len(given) == 1 and isinstance(preset := given.pop(), str):
            fields["rounds"] = find_preset(preset).rounds_under(protocol)
        colours = tuple(int(COLOUR.check(colour)) for colour in self.colours)
        shown = len(self.pinned) + (self.data is not None) + len(self.sets)
        fields["colours"] = colours if len(colours) == shown else tuple(range(1, shown + 1))
        return fields | {name: plain(getattr(self, name)) for name in ("sweep", "fit", "design")}

    @classmethod
    def of(cls, setting: Setting | str, players: int | None = None, **fields: Any) -> "Study":
        """A study with the same setting in every seat.

        Args:
            setting: A setting, or a preset's name.
            players: The group size; by default that of the conditions, or 3.
            **fields: Any other arguments of `Study`.
        """
        if fields.get("data"):
            fields.setdefault("conditions", fields["data"].conditions)
        conditions = tuple(fields.pop("conditions", ())) or thesis_conditions(players or 3)
        seats: Any = (setting,) * int(PLAYERS.check(players or conditions[0].players))
        return cls(seats, conditions, **fields)

    def replace(self, **changes: Any) -> "Study":
        """A copy with `changes` to its fields. Pins and sets that stay keep their colours."""
        changed = replace(self, **changes)
        same = "colours" in changes or changes.keys().isdisjoint(("pinned", "data", "sets"))
        return changed if same else changed._coloured_like(self)

    def _coloured_like(self, other: "Study") -> "Study":
        held = [other.colour_of.get(key) for key in self._shown]
        free = (place for place in count(1) if place not in held)
        return replace(self, colours=tuple(place or next(free) for place in held))

    def playable(self) -> "Study":
        """Itself, once every condition's games are known to be long enough for its changes."""
        if any(each.changes for each in self.conditions):
            check_reached(self.conditions, self.lengths)
        return self

    def with_setting(self, setting: Setting | str) -> "Study":
        """A copy with `setting`, or the preset of that name, in every seat."""
        return self.replace(seats=(as_setting(setting),) * self.players)

    def with_seats(self, seats: Sequence[Setting]) -> "Study":
        """A copy with other `seats`, as a user picks them.

        The protocol and the length that came with the old learners go with them. Those that the
        user chose stay.
        """
        changed, protocol, rounds = self.replace(seats=seats), self.protocol, self.rounds
        if protocol is usual_protocol(self.seats, self.data):
            protocol = usual_protocol(seats, self.data)
        if changed.preset and rounds == (self.preset and self.preset.rounds_under(self.protocol)):
            rounds = changed.preset.rounds_under(protocol)
        if rounds is None and any(self._changes) and protocol is not self.protocol:
            rounds = self.length  # or a change might lie past the game's end
        return changed.replace(protocol=protocol, rounds=rounds)

    def with_protocol(self, protocol: str, **changes: Any) -> "Study":
        """A copy whose games take the length that goes with `protocol`, with other `changes`."""
        rounds = self.preset and self.preset.rounds_under(Protocol.named(protocol))
        return self.replace(protocol=protocol, rounds=rounds, **changes)

    def with_conditions(self, conditions: Sequence[Condition], **changes: Any) -> "Study":
        """A copy that plays `conditions` with as many seats as they have, and other `changes`."""
        players = conditions[0].players
        if players != self.players:
            changes = {"people": (), "forks": ()} | changes
        if self.condition not in [condition.name for condition in conditions]:
            changes.setdefault("condition", "")
        return self.replace(seats=resized(self.seats, players), conditions=conditions, **changes)

    def with_players(self, players: int) -> "Study":
        """A copy for so many `players`. Added ones are like the last one, and pay what it does."""
        size = int(PLAYERS.check(players))
        return self.with_conditions([each.with_players(size) for each in self.conditions])

    def with_payoffs(self, payoffs: Condition) -> "Study":
        """A copy whose game on screen is played for `payoffs`.

        The experiment's conditions keep their payoffs, or their human figures would not apply. A
        change to one of them therefore adds a condition named `custom`.
        """
        study = self.with_players(payoffs.players)
        if payoffs == study.payoffs:
            return study
        by_name = {condition.name: condition for condition in study.conditions}
        if study.payoffs in thesis_conditions(study.players) and not study.data:
            payoffs = replace(payoffs, name=free_name("custom", by_name.__contains__))
        by_name[payoffs.name] = payoffs
        return study.with_conditions(list(by_name.values()), condition=payoffs.name)

    def with_fork_as_condition(self, fork: Fork) -> "Study":
        """A copy with a new condition on screen, which makes the `fork` in every game."""
        taken = [each.name for each in self.conditions]
        name = free_name(f"{self.condition} changed", taken.__contains__)
        changed = replace(fork.applied_to(self.payoffs), name=name)
        forks = [each for each in self.forks if each != fork]
        return self.replace(conditions=(*self.conditions, changed), condition=name, forks=forks)

    def with_data(self, data: Dataset | None, players: int | None = None) -> "Study":
        """A copy that plays as these people did, and is fitted to them.

        Args:
            data: The new target, or None for the 2016 figures. The old one joins `sets`.
            players: Which of the set's group sizes to play; by default the commonest.
        """
        conditions = thesis_conditions()
        if data:
            # The experiment's conditions are in every new study, and so say nothing of these games.
            data = data.played_under(
                [c for c in self.conditions if c not in thesis_conditions(c.players)]
            )
            size = players or data.group_sizes[0]
            conditions = tuple(each for each in data.conditions if each.players == size)
            if not conditions:
                sizes = data.group_sizes
                raise InputError(f"{data.name} has no groups of {size}. Choose from {sizes}.")
        others = [each for each in self.all_sets if not data or each.name != data.name]
        changes = {"protocol": Protocol.EXPERIMENT, "rounds": None, "people": (), "forks": ()}
        return self.with_conditions(conditions, data=data, sets=others, **changes)

    def with_set(self, data: Dataset) -> "Study":
        """A copy that keeps `data`, in place of any set with its name."""
        if self.data and self.data.name == data.name:
            same = data.conditions == self.data.conditions
            return self.replace(data=data) if same else self.with_data(data)
        by_name = {each.name: each for each in (*self.sets, data)}
        return self.replace(sets=list(by_name.values()))

    def keeping(self, other: "Study") -> "Study":
        """A copy that takes over the pins and the sets of games of `other`, with their colours."""
        sets = [each for each in other.all_sets if not self.data or each.name != self.data.name]
        pinned = tuple(dict.fromkeys((*self.pinned, *other.pinned)))
        return self.replace(pinned=pinned, sets=sets)._coloured_like(other)

    def without_set(self, name: str) -> "Study":
        """A copy without the set of games that has this `name`, even if it is the target."""
        study = self.with_data(None) if self.data and self.data.name == name else self
        return study.replace(sets=[each for each in study.sets if each.name != name])

    @property
    def all_sets(self) -> tuple[Dataset, ...]:
        """Its sets of games, the target first."""
        return (self.data, *self.sets) if self.data else self.sets

    @property
    def colour_of(self) -> dict[Setting | str, int]:
        """The place in the palette of each pinned setting, and of each set by its name."""
        return dict(zip(self._shown, self.colours, strict=True))

    @property
    def _shown(self) -> tuple[Setting | str, ...]:
        return (*self.pinned, *(each.name for each in self.all_sets))

    @property
    def players(self) -> int:
        """The group size."""
        return len(self.seats)

    @property
    def setting(self) -> Setting | None:
        """The setting in every seat, or None if they differ."""
        return self.seats[0] if len(set(self.seats)) == 1 else None

    @property
    def preset(self) -> Preset | None:
        """The preset in every seat, if there is one."""
        return preset_of(self.setting) if self.setting else None

    @property
    def title(self) -> str:
        """A short name for its learners: the preset's, or the model's."""
        return describe(self.setting) if self.setting else "Mixed seats"

    @property
    def models(self) -> str:
        """The model's name, or each seat's if they differ."""
        names = [seat.model for seat in self.seats]
        return ", ".join(names) if len(set(names)) > 1 else names[0]

    @property
    def target(self) -> Target:
        """The human figures that fits compare with."""
        return self.data.target(self.protocol) if self.data else experiment_target(self.protocol)

    @property
    def lengths(self) -> tuple[tuple[int, ...], ...]:
        """For each condition, the rounds of its games, taken in turn."""
        return self._lengths(self.rounds)

    def _lengths(self, rounds: int | None) -> tuple[tuple[int, ...], ...]:
        if rounds := rounds or self.protocol.rounds:
            return ((rounds,),) * len(self.conditions)
        return tuple(self.target.lengths_of(condition.name) for condition in self.conditions)

    @property
    def _changes(self) -> list[tuple[Change, ...]]:
        return [each.changes for each in self.forks] + [each.changes for each in self.conditions]

    @property
    def settings(self) -> tuple[Setting, ...]:
        """Those of its seats, its pins and its newcomers."""
        changes = (change for own in self._changes for change in own)
        return (*self.seats, *self.pinned, *newcomer_settings(changes))

    @property
    def digests(self) -> dict[str, str]:
        """By name, the present digest of each of the user's own learners that it uses."""
        listed = {name: learners()[name].digest for name in self.learners if name in learners()}
        return listed | digests_of(self.settings)

    @property
    def edits(self) -> list[str]:
        """A sentence for each learner whose file has changed since this study was saved."""
        return [
            f"The learner '{name}' has been edited since this study was saved, so its games and "
            "scores may differ from the saved ones. Restore the old file to get those."
            for name, digest in self.learners.items()
            if name in learners() and learners()[name].digest != digest
        ]

    @property
    def caveats(self) -> list[str]:
        """Sentences on the ways in which its fit compares unlike games."""
        usual = self._lengths(self.preset.rounds_under(self.protocol) if self.preset else None)
        notes = fit_caveats(self.conditions, self.lengths, self.target)
        if self.lengths != usual:
            notes.append(f"Games last {self.length:,} rounds, which is not this protocol's length.")
        return notes

    @property
    def condition_index(self) -> int:
        """The place of `condition` among the conditions, from 0."""
        return [condition.name for condition in self.conditions].index(self.condition)

    @property
    def payoffs(self) -> Condition:
        """The condition of the game that `play` plays."""
        return self.conditions[self.condition_index]

    @property
    def length(self) -> int:
        """The rounds of the game that `play` plays."""
        lengths = self.lengths[self.condition_index]
        return lengths[(self.game - 1) % len(lengths)]
