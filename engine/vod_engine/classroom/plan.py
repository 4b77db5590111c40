"""What a class plays, and the limits on it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from vod_engine.base.errors import InputError
from vod_engine.base.parameters import Parameter
from vod_engine.base.toml import Table, check_keys, plain, read_each
from vod_engine.games import payoffs
from vod_engine.games.condition import Condition
from vod_engine.studies.stored_conditions import condition_table, read_condition

MAX_STUDENTS = 2000
ROUNDS = replace(payoffs.ROUNDS, default=24, high=200)
SECONDS = Parameter(
    "seconds", "Seconds a round", 20,
    "How long a round waits before a learner stands in. The first round waits twice as long.",
    low=1, high=600,
)  # fmt: skip
PARTS = Parameter(
    "parts", "Parts", 1, "How many games each student plays, each in a new group.", low=1, high=6
)
STUDENTS = Parameter(
    "students", "Students", 1, "Start once so many have joined, and end with the last game.",
    low=1, high=MAX_STUDENTS,
)  # fmt: skip
HIDDEN_SPREAD = 0.2


def usual_rounds(conditions: Sequence[Condition]) -> int:
    """Long enough to see as much after the last change as before it."""
    last = max((change.round for each in conditions for change in each.changes), default=1)
    return int(min(max(2 * (last - 1), int(ROUNDS.default)), ROUNDS.high))


@dataclass(frozen=True)
class Plan:
    """The teacher's choices. The group size is that of the conditions."""

    conditions: tuple[Condition, ...]
    rounds: int = int(ROUNDS.default)
    seconds: int = int(SECONDS.default)
    parts: int = int(PARTS.default)
    hidden_end: bool = False

    def __post_init__(self) -> None:
        for each in (ROUNDS, SECONDS, PARTS):
            object.__setattr__(self, each.name, each.check(getattr(self, each.name)))
        if not self.conditions:
            raise InputError("The class has no condition to play. Choose at least one.")
        shortest = self.rounds - self._spread * (self.parts > 1)
        for condition in (each for each in self.conditions if each.changes):
            if (last := condition.changes[-1].round) > shortest:
                raise InputError(
                    f"'{condition.name}' has a change in round {last}, but a game of the class may "
                    f"have only {shortest} rounds. Raise rounds, or leave that condition out."
                )

    @property
    def _spread(self) -> int:
        return round(self.rounds * HIDDEN_SPREAD) if self.hidden_end else 0

    @property
    def players(self) -> int:
        return self.conditions[0].players

    def length(self, part: int, seed: int) -> int:
        """With a hidden end the later parts vary, or the first would give their length away."""
        spread = self._spread * (part > 1)
        return self.rounds + random.Random(f"{seed} length {part}").randint(-spread, spread)

    def table(self) -> Table:
        return dict(plain(vars(self) | {"conditions": list(map(condition_table, self.conditions))}))

    @classmethod
    def read(cls, table: object) -> "Plan":
        entry = check_keys(table, "the plan", "conditions rounds seconds parts hidden_end")
        return cls(**{**entry, "conditions": read_each(entry, "conditions", read_condition)})
